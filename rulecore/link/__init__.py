"""Includes, tables and variants, joined into one flat program."""
