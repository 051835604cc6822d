"""Frozen values and the errors: the words that every other layer uses."""
