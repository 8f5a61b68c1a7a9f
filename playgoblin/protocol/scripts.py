"""What a writer is told of the game's scripts."""

from msgspec import Struct

ANY_LAMBDA = "<anonymous lambda>"
"""Godot's name for each lambda that has none of its own."""


class GetterNeeds(Struct, omit_defaults=True):
    """What must hold for a getter not to fail. Each is a path from its object, or `/` and an autoload's."""

    reads: tuple[str, ...] = ()
    """These exist."""
    calls_on: tuple[str, ...] = ()
    """These are lists, dictionaries, texts or vectors."""
    divides_by: tuple[str, ...] = ()
    """These are not zero."""


class ScriptFacts(Struct, omit_defaults=True):
    reads_input: bool = False
    keys: tuple[str, ...] = ()
    """Those that it names itself, with no action."""
    harms: dict[str, str] = {}
    """By function, what a button that calls it would do."""
    getters: dict[str, dict[str, GetterNeeds | None]] = {}
    """By inner class, or "" for the script's own, and then by variable. None is for one that may do harm."""
    has_statics: bool = False
    root_name: str = ""
    """Of a scene, whose facts are kept with the scripts'."""
