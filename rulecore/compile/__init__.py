"""A checked ruleset to resumable Python code, and that code to a program for the engine."""
