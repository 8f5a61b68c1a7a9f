"""Answers proof's questions about a statement of GDScript: what it does, and what it may have been."""
