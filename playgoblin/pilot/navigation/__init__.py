"""Takes the player about its level."""
