"""What the rules need of a writer. The launcher leaves it as the JSON file that the `watched` flag names."""

from msgspec import Struct


class Watched(Struct):
    names: list[str] = []
    """Variables to read at every frame, with all within them."""
    actions: dict[str, str] = {}
    """By a trigger's words, the action whose press it is."""
    blocks: dict[str, list[int]] = {}
    """By a trigger's words, the blocks of code whose running it is."""
