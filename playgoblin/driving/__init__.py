"""Drives a game from Python: for tests, and for coding agents."""
