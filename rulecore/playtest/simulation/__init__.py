"""Plays many games with bots, and turns what happened into figures with intervals."""
