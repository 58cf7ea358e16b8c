"""Checks declarations: makes their symbols, and has their code checked."""
