"""Seeded edits of a game, at places chosen from its files: silent slips, and edits that keep behaviour."""
