"""Rosters and results in, reports out."""
