"""Reads from a project's model what each error of a run spoilt, and what it may have come from."""
