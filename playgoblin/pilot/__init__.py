"""The explorer. It knows the link, and no engine."""
