"""What can run in a game, and what leads to it."""
