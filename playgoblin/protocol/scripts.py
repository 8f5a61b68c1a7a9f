"""What a writer is told of the game's scripts."""

from msgspec import Struct

ANY_LAMBDA = "<anonymous lambda>"
"""Godot's name for each lambda that has none of its own."""


class ScriptFacts(Struct, omit_defaults=True):
    reads_input: bool = False
    keys: tuple[str, ...] = ()
    """Those that it names itself, with no action."""
    harms: dict[str, str] = {}
    """By function, what a button that calls it would do."""
