"""differences.json: what this build does differently from another. One run of a night holds it."""

from pathlib import Path
from typing import Literal, get_args

import msgspec
from msgspec import Struct

from playgoblin.protocol.files import DIFFERENCES, PROOF, read_own_json, write_whole
from playgoblin.protocol.messages import Fact

MAX_DIFFERENCES = 20

DifferenceKind = Literal[
    "ending", "scene", "variable", "text", "sound", "presence", "look", "position", "picture"
]
Surprise = Literal["reversed", "vanished", "far", "near", "plain"]
"""From the most surprising to the least."""
SURPRISES: tuple[Surprise, ...] = get_args(Surprise)


class Cause(Struct, frozen=True):
    file: str
    line: int | None = None
    """In the new build. None for a file that has no lines, or is gone."""
    function: str = ""


class RulesToCopy(Struct, frozen=True):
    """Each is a whole [[expect]], as TOML."""

    old: str
    new: str


class Difference(Struct, kw_only=True):
    id: str
    """The same for the same cause and name."""
    sentence: str
    """What the old build did and what the new one does, without the steps and the cause."""
    steps: list[str]
    kind: DifferenceKind
    name: str
    """Of the variable, the thing or the sound."""
    before: Fact
    """What it was just before, in both builds."""
    old: Fact
    new: Fact
    surprise: Surprise
    cause: Cause | None
    """None where the builds' sources cannot be compared."""
    scene: str
    t: float
    then: list[str] = []
    """What a player goes on to see or hear of it."""
    rules: RulesToCopy | None = None
    folder: str = ""
    """The run that shows it on the new build, relative to the report. Its tape serves both builds."""
    clip: str = ""
    """Both builds side by side, relative to the report."""
    picture: str = ""
    """Both builds and what differs between them, likewise."""


class Compared(Struct, kw_only=True):
    against: str
    """The old build, in the user's words: a commit, "the last night" or a folder's name."""
    differences: list[Difference] = []
    """The most surprising first."""
    left_out: int = 0
    """How many more causes were found than are kept."""
    not_compared: str = ""
    """Why nothing could be compared, if that is so."""
    tapes: int = 0
    seconds: float = 0
    """Of game time, for which both builds were held against each other."""
    unrepeated: int = 0
    """How many tapes did not play the same twice on one build."""
    lines_not_run: list[tuple[str, int]] = []
    """The changed lines that never ran while the builds were in step."""


def kept_run_name(difference_id: str) -> str:
    """Where in a report's folder the run of that difference lies."""
    return f"{PROOF}/difference-{difference_id}"


def read_differences(folder: Path) -> Compared | None:
    return read_own_json(folder, DIFFERENCES, Compared)


def write_differences(folder: Path, compared: Compared) -> None:
    write_whole(folder / DIFFERENCES, msgspec.json.encode(compared))
