"""The commands. Data goes to stdout and everything else to stderr."""
