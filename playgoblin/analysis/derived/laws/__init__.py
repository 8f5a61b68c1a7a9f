"""What the checks of the laws work out from a run: how numbers ran, and which of them a player sees."""
