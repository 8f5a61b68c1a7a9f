"""What a game's files say. Nothing outside this package interprets source text."""
