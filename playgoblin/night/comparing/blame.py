"""Chooses the edit that explains a reading's mismatches best, and the mismatch that tells it best."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePosixPath

from playgoblin.night.comparing.edits import Edit
from playgoblin.night.comparing.mismatch import Mismatch
from playgoblin.protocol.differences import DifferenceKind
from playgoblin.protocol.messages import Fact

# Points for an edit, by what speaks for it.
NAMES_IT, HAS_ITS_VALUE, IS_ITS_FILE, IS_OF_ITS_OWNER, NAMES_ITS_OWNER = 4.0, 3.0, 6.0, 2.0, 1.5
RAN_FIRST_NOW, RAN_NOW, RAN_EARLIER = 5.0, 3.0, 1.0
DATA_AT_ARRIVAL, DATA_LATER = 2.0, 0.5
UNLIKELY, OF_ANOTHER_SCENE = 0.02, 0.3
"""A new name, or an asset that has nothing to do with the mismatch, is blamed for want of another edit."""
SURE = 6.0
"""An edit with so many points is a cause of its own, though the plays differed already."""
TELLS: dict[DifferenceKind, float] = {
    "ending": 9,
    "scene": 8,
    "variable": 2,
    "text": 1.5,
    "sound": 1.5,
    "presence": 1,
    "look": 0.5,
    "position": 0,
    "picture": 0,
}
"""Points for a mismatch, by how much its kind says to a person."""
A_STEP_DEEPER = 0.1
"""What a mismatch loses for each step of its name."""
NO_PLACE = 1.0
"""What it loses if its thing is seen only through others, as a player of animations is."""
MAX_WEIGHED = 200

_WORD = re.compile(r"[^\W\d]\w*|\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Blame:
    mismatch: Mismatch
    edit: Edit | None
    points: float = 0
    is_tied: bool = False
    """The edit's own text or file has to do with the mismatch."""


@dataclass(frozen=True)
class Suspects:
    """The edits that may be the cause at one reading."""

    data: Sequence[Edit]
    """Those outside any function, which count from the start."""
    ran_first_now: Sequence[Edit]
    ran_now: Sequence[Edit]
    ran_earlier: Sequence[Edit]


def blame(mismatches: Sequence[Mismatch], suspects: Suspects) -> list[Blame]:
    """Gives each mismatch with its likeliest cause. The best to tell comes first."""
    weighed = sorted(mismatches, key=lambda mismatch: -_telling(mismatch))[:MAX_WEIGHED]
    blames = [_likeliest(mismatch, suspects) for mismatch in weighed]
    return sorted(blames, key=lambda one: -one.points - _telling(one.mismatch))


def has_value(text: str, value: Fact) -> bool:
    """Whether the source spells that value out. Flags, 0 and 1 are too common to say anything."""
    if isinstance(value, str):
        return len(value) > 1 and value in text
    if isinstance(value, tuple):
        return any(has_value(text, part) for part in value)
    return value is not None and abs(value) not in (0, 1) and f"{abs(value):g}" in words_of(text)


def _telling(mismatch: Mismatch) -> float:
    kind, owner, aspect = mismatch.subject
    depth = aspect.count(".") + aspect.count("[") + owner.count("/")
    return TELLS[kind] - A_STEP_DEEPER * depth - (0 if mismatch.has_a_place else NO_PLACE)


def _likeliest(mismatch: Mismatch, suspects: Suspects) -> Blame:
    groups: list[tuple[float, Collection[Edit]]] = [
        (RAN_FIRST_NOW, suspects.ran_first_now),
        (RAN_NOW, suspects.ran_now),
        (RAN_EARLIER, suspects.ran_earlier),
        (DATA_AT_ARRIVAL if mismatch.is_initial else DATA_LATER, suspects.data),
    ]
    best = Blame(mismatch, None)
    for timing, edits in groups:
        for edit in edits:
            ties = _ties(mismatch, edit)
            points = (timing + ties) * _likelihood(mismatch, edit, is_tied=ties > 0)
            if points > best.points:
                best = Blame(mismatch, edit, points, is_tied=ties > 0)
    return best


def _likelihood(mismatch: Mismatch, edit: Edit, *, is_tied: bool) -> float:
    """The share of its points that the edit keeps."""
    if edit.is_only_renamed or (edit.line is None and not is_tied):
        return UNLIKELY
    # Nodes of all scenes have the same properties, so a shared word says little.
    is_of_a_thing = mismatch.files and mismatch.subject.kind not in ("sound", "scene")
    if is_of_a_thing and edit.node and edit.file not in mismatch.files:
        return OF_ANOTHER_SCENE
    return 1


def _ties(mismatch: Mismatch, edit: Edit) -> float:
    """Points for what the edit's text and file share with the mismatch."""
    subject, words = mismatch.subject, words_of(f"{edit.old_text} {edit.new_text} {edit.node}")
    points = 0.0
    if not words.isdisjoint(_last_words(subject.aspect)):
        points += NAMES_IT
    if has_value(edit.old_text, mismatch.old) or has_value(edit.new_text, mismatch.new):
        points += HAS_ITS_VALUE
    if edit.file in (mismatch.old, mismatch.new, subject.owner):
        points += IS_ITS_FILE
    if edit.file in mismatch.files or _squeezed(PurePosixPath(edit.file).stem) in map(
        _squeezed, mismatch.names
    ):
        points += IS_OF_ITS_OWNER
    if not words.isdisjoint(_last_words(PurePosixPath(subject.owner).stem)):
        points += NAMES_ITS_OWNER
    return points


@lru_cache(4096)
def _last_words(name: str) -> frozenset[str]:
    """The end of a name, without an index, an axis or `size()`."""
    words = [
        word for word in _WORD.findall(name.removesuffix("size()")) if len(word) > 1 and word[0].isalpha()
    ]
    return frozenset(map(_squeezed, words[-1:]))


@lru_cache(4096)
def words_of(text: str) -> frozenset[str]:
    words = _WORD.findall(text)
    return frozenset(f"{float(word):g}" if word[0].isdigit() else _squeezed(word) for word in words)


def _squeezed(word: str) -> str:
    """`HealthBar` and `health_bar` are the same thing."""
    return word.replace("_", "").casefold()
