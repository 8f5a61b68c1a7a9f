"""A part of project.json: which blocks of code.json cannot run, and what leads to each of the others."""

from typing import Literal

from msgspec import Struct

Obstacle = Literal["editor", "unused_script", "never_called", "overridden", "switched_off"]
"""Why a block cannot run. One that is switched off lies behind a constant, or after a return."""
HurdleKind = Literal["true", "false", "branch", "loop", "wait", "exit", "lambda"]
"""What a block needs: a test that is true or false, a branch that is taken, a loop with something to go
through, a wait that ends, a statement that does not leave, or a call of the function within a statement."""

NO_BLOCK = -1


class Hurdle(Struct, frozen=True, array_like=True, gc=False):
    """The statement that decides whether a block runs."""

    kind: HurdleKind
    line: int
    text: str
    """As the maker wrote it, without secrets."""


class Entrance(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """One way into a function or a scene."""

    kind: Literal["call", "signal", "name"]
    """With `name`, it is only named: handed on to be called later, loaded, or listed in a file."""
    block: int = NO_BLOCK
    """The one that calls, connects or names it."""
    source: str = ""
    """What gives the signal, or else the file that names it outside any block."""
    signal: str = ""


class CodeMap(Struct, frozen=True, omit_defaults=True):
    sources: str
    """Those of the outline whose blocks it numbers."""
    cannot_run: dict[Obstacle, list[int]] = {}
    hurdles: dict[int, Hurdle] = {}
    entrances: dict[int, list[Entrance]] = {}
    """By a function's first block."""
    scene_entrances: dict[str, list[Entrance]] = {}
    emitters: dict[str, list[int]] = {}
    """The blocks that emit each of the game's own signals."""
    accessors: dict[int, str] = {}
    """The variable of each setter and getter, by its first block."""
