class GoblinError(Exception):
    """Wrong usage or unreadable input. The message is written for the user and names the cause."""
