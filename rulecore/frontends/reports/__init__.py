"""Runs `simulate` and `compare`, and presents their figures as text, JSON or a page."""
