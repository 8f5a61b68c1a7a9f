"""One thing that differs between the two builds at one moment."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from playgoblin.protocol.differences import DifferenceKind
from playgoblin.protocol.messages import Fact

STATE_KINDS: frozenset[DifferenceKind] = frozenset({"ending", "scene", "variable", "position"})
"""Those that may change what happens next. The others only show."""

_NUMBERING = re.compile(r"#\d+|(?<=@)\d+")
_INDEX = re.compile(r"\[\d+\]")


class Subject(NamedTuple):
    kind: DifferenceKind
    owner: str = ""
    """A holder, the path of a thing, or a sound's file."""
    aspect: str = ""
    """A path within the holder, or one of the thing's facts."""

    @property
    def sort(self) -> "Subject":
        """What it shares with the same subject of every copy, such as each enemy's health."""
        return Subject(self.kind, unnumbered(self.owner), _INDEX.sub("[]", self.aspect))

    @property
    def is_the_course(self) -> bool:
        """Whether it says where the play has got to. Nothing else can be compared where that is unsteady."""
        return self.kind in ("scene", "ending") or self == PLAYER


PLAYER = Subject("position", "the player", "position")


@dataclass(frozen=True)
class Mismatch:
    subject: Subject
    old: Fact
    new: Fact
    before: Fact = None
    """At the reading before, where that is known."""
    is_initial: bool = False
    """Its owner has just come, and differed from the first."""
    holder: str = ""
    """The one that its owner is or belongs to."""
    names: tuple[str, ...] = ()
    """That holder's roots, and a thing's class."""
    files: tuple[str, ...] = ()
    text: str = ""
    """What a thing that only one build shows has written on it."""
    has_a_place: bool = True

    @property
    def outcome(self) -> tuple[Subject, Fact, Fact]:
        return self.subject, self.old, self.new


def unnumbered(name: str) -> str:
    """Drops the numbers by which engines and writers keep copies apart. Any added node shifts those."""
    return _NUMBERING.sub("", name)
