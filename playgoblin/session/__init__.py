"""One running game, held by its caller."""
