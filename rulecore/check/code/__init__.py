"""Checks code: the expressions and statements of one routine at a time."""
