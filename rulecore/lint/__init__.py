"""Finds what is legal but cannot be what the author meant. It needs a ruleset with no errors."""
