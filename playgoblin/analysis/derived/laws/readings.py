"""Reads the table that a law's test has logged."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playgoblin.analysis.derived.laws.courses import Number, is_number
from playgoblin.analysis.derived.vocabulary import HEALTH, words
from playgoblin.protocol.events import Event, LawTested, Vec
from playgoblin.protocol.run import Run
from playgoblin.variables.names import SCREEN, joined, root_of

STILL_M, MOVED_M = 0.02, 0.25
WAITED, WALKED, PRESSED = "wait", "walk", "press"
OPENED, CLOSED, PAUSED, RESUMED = "open", "close", "paused", "resumed"
PASSED, STOPPED, FELL = "passed", "stopped", "fell"
TOUCHED, STOOD_APART = "touch", "apart"
SETTLED, RAN_OUT = "settled", "ran out"
SAVED, LOADED = "saved", "loaded"
"""The steps of a test, each named for what was done just before its reading."""
WAIT_WITH_A_KEY = 1
"""In a pause, a key that moves is held in the wait of this index."""
LEFT_PAUSED = "softlock"
"""The law of the test for a pause that outlasts its menu."""


class Row(NamedTuple):
    name: str
    """As a rule would name it."""
    values: list[Number | None]


def tests_of(run: Run, law: str) -> list[Event[LawTested]]:
    return [event for event in run.of(LawTested) if event.detail == law]


def thing_name(path: str) -> str:
    """The last part of its path that the game has chosen, without the number of a copy."""
    parts = path.split("/")
    chosen = next((part for part in reversed(parts[3:]) if not part.startswith("@")), parts[-1])
    return re.sub(r"^@|@?\d+$", "", chosen)


def is_health(name: str) -> bool:
    """By its last word, so that `health_timer` is none."""
    said = words(name.rpartition(".")[2])
    return bool(said) and "max" not in said and (said[-1] in HEALTH or said[-2:] == ("hit", "points"))


def is_a_button(subject: str) -> bool:
    """Whether a test's subject is a path, and not an input such as key:I."""
    return not subject.startswith(("key:", "mouse:", "pad:", "axis:"))


def steps_called(test: LawTested, step: str) -> list[int]:
    return [index for index, name in enumerate(test.steps) if name == step]


def variables_in(test: LawTested) -> list[Row]:
    """Those with the shortest names come first."""
    rows = (row for holder in test.values if holder != SCREEN for row in _rows(test, holder))
    return sorted(rows, key=lambda row: (row.name.count(".") + row.name.count("["), row.name))


def shown_in(test: LawTested) -> list[Row]:
    return list(_rows(test, SCREEN))


def _rows(test: LawTested, holder: str) -> Iterator[Row]:
    for path, values in test.values.get(holder, {}).items():
        yield Row(joined(root_of(holder), path), [value if is_number(value) else None for value in values])


def way_at(places: Sequence[Vec | None], step: int) -> Vec:
    """Gives how something moved during a step. One that came or went did not."""
    start, end = (places[step - 1], places[step]) if places and step else (None, None)
    if start is None or end is None:
        return 0, 0, 0
    return end[0] - start[0], end[1] - start[1], end[2] - start[2]


def steered_m(test: LawTested) -> float:
    """Measures how far the keys moved a player that stood still without them."""
    if any(math.hypot(*way_at(test.player, step)) > STILL_M for step in steps_called(test, WAITED)):
        return 0
    ways = [way_at(test.player, step) for step in steps_called(test, WALKED)]
    # Only steering brings it back. What the game does by itself, such as a fall, goes one way.
    is_back = any(sum(a * b for a, b in zip(one, other, strict=True)) < 0 for one in ways for other in ways)
    lengths = sorted(math.hypot(*way) for way in ways)
    return lengths[-1] if is_back and lengths[-2] > MOVED_M else 0
