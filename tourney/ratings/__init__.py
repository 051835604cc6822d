"""Standings from a log, with no event."""
