"""Scenarios, bots and simulation."""
