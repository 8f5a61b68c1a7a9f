"""traces.json: what the game's source says about each error of a run. It holds no source itself.

A statement is named as file:line. Other things that a value may come from have names of other shapes.
"""

import re
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from playgoblin.protocol.files import read_own_json, write_whole

TRACES = "traces.json"

_FRAME = re.compile(r"(.*?) \((res://.*|[^()]*):(\d{1,9})\)")
_OF_A_BROWSER = re.compile(r"at (?:.+? \()?(\S+):(\d{1,9}):\d+\)?")


class Frame(NamedTuple):
    function: str
    file: str
    line: int

    @classmethod
    def parse(cls, text: str) -> "Frame | None":
        """Parses a line of a stack, as Godot or a browser spells it. A built script's names do not last."""
        if found := _OF_A_BROWSER.fullmatch(text[:1000]):
            return cls("", found[1], int(found[2]))
        found = _FRAME.fullmatch(text[:1000])
        return cls(found[1], found[2], int(found[3])) if found else None

    def __str__(self) -> str:
        return f"{self.function} ({self.file}:{self.line})"


class Trace(Struct, omit_defaults=True):
    wrappers: int = 0
    """So many frames at the top of the stack only pass on what their caller tells them."""
    is_report: bool = False
    """The game logged it on purpose."""
    spoils: list[str] = []
    """What gave no value, or a bad one."""
    skips: list[str] = []
    """The statements of its function that did not run because of it."""
    uncalled: list[str] = []
    """Those of the functions that these would have called."""
    needs: list[str] = []
    """Where the value that it failed on came from, within the same call."""
    kept: list[list[str]] = []
    """The same for a value that was stored earlier: a list for each statement that may have stored it."""
    on_network: bool = False
    """It rests on what a network call gave."""
    missing_folder: str = ""
    """It names a file in this folder, which the project does not have."""
    missing_file: str = ""
    """It failed on an exported variable, which a scene sets to this file or to one that needs it."""


def read_traces(folder: Path) -> dict[int, Trace]:
    """Reads the traces, by the `seq` of the first event of each error."""
    return read_own_json(folder, TRACES, dict[int, Trace]) or {}


def write_traces(folder: Path, traces: dict[int, Trace]) -> None:
    write_whole(folder / TRACES, msgspec.json.encode(traces))
