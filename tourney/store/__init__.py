"""The event file. All SQL is in this package."""
