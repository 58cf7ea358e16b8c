"""Finds the mistakes that show only in play."""
