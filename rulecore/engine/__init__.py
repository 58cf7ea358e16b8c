"""Runs a compiled ruleset. It does no I/O and knows no game."""
