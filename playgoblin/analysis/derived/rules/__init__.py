"""Holds the rules on variables against the record of a run."""
