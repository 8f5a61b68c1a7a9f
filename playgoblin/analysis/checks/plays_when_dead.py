"""The law that the dead do nothing: input works after a defeat, or a beaten enemy chases or hurts."""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from playgoblin.analysis.checks._laws import by_probe, was_tested
from playgoblin.analysis.checks.base import Check, Sighting
from playgoblin.analysis.derived.laws.courses import Number
from playgoblin.analysis.derived.laws.provisions import if_meant, is_meant
from playgoblin.analysis.derived.laws.readings import (
    MOVED_M,
    PRESSED,
    RAN_OUT,
    STOOD_APART,
    TOUCHED,
    WAITED,
    is_health,
    steered_m,
    steps_called,
    tests_of,
    thing_name,
    variables_in,
)
from playgoblin.analysis.derived.words import one_line
from playgoblin.config import Config
from playgoblin.protocol.events import Event, LawTested, Vec
from playgoblin.protocol.run import Run

LAW = "plays_when_dead"
LEAST_SHOTS = LEAST_HURTS = 2
ALIKE = 0.8
"""The cosine between two directions that count as one."""


def find(run: Run, config: Config) -> Iterator[Sighting]:
    for event in tests_of(run, LAW):
        if event.data.subject:
            yield from _beaten(event, config)
        elif act := next((one for one in _acts(event.data) if not is_meant(config, one[0])), None):
            (name, told), label = act, one_line(event.data.label, 40)
            when = f"With no `{label}` left" if RAN_OUT in event.data.steps else f"After “{label}”"
            yield Sighting(
                severity="medium",
                title=f"{when}, input still {told}",
                detail=f"Without input, nothing of the kind happens. {if_meant(name)}",
                events=[event],
                key=name,
                cause=LAW,
                proven=True,
            )


def _beaten(event: Event[LawTested], config: Config) -> Iterator[Sighting]:
    test = event.data
    name = test.label.partition(".")[0] or thing_name(test.subject)
    deed = "chases the player" if _chases(test) else _hurt(test)
    if deed and not is_meant(config, name):
        yield Sighting(
            severity="medium",
            title=f"A beaten `{name}` still {deed}",
            detail=f"`{test.label}` had run out some seconds before, and did not come back. {if_meant(name)}",
            events=[event],
            key=f"beaten|{name}",
            proven=True,
        )


def _chases(test: LawTested) -> bool:
    """Whether it came at the player in two directions. A slide goes one way."""
    places, ways = test.places.get(test.subject, []), []
    for start, end, player in zip(places, places[1:], test.player[1:], strict=False):
        if start and end and player and math.dist(start, end) > MOVED_M:
            way = _direction(start, end)
            if np.dot(way, _direction(start, player)) > ALIKE:
                ways.append(way)
    return any(np.dot(one, other) < ALIKE for one, other in combinations(ways, 2))


def _direction(start: Vec, end: Vec) -> list[float]:
    length = math.dist(start, end) or 1
    return [(after - before) / length for before, after in zip(start, end, strict=True)]


def _hurt(test: LawTested) -> str:
    """Tells of a health that falls when the player touches it, and not while the player stands apart."""
    for name, values in variables_in(test):

        def falls(step: str, values: list[Number | None] = values) -> list[tuple[Number, Number]]:
            pairs = ((values[index - 1], values[index]) for index in steps_called(test, step))
            return [(was, now) for was, now in pairs if was is not None and now is not None and now < was]

        is_the_players = is_health(name) and name != test.label
        if is_the_players and len(hurts := falls(TOUCHED)) >= LEAST_HURTS and not falls(STOOD_APART):
            return f"hurts: a touch takes `{name}` from {hurts[0][0]} to {hurts[0][1]}"
    return ""


def _acts(test: LawTested) -> Iterator[tuple[str, str]]:
    if steered_m(test):
        yield "player", "moves the player"
    for kind, counts in test.counts.items():

        def rises(step: str, counts: list[int] = counts) -> int:
            return sum(counts[index] > counts[index - 1] for index in steps_called(test, step) if index)

        if kind and rises(PRESSED) >= LEAST_SHOTS and not rises(WAITED):
            yield kind, f"makes a new `{kind}`"


CHECK = Check(
    LAW,
    "Law: the dead do nothing",
    find,
    (was_tested(LAW, "a game over that leaves the game running, or a beaten enemy that stays"),),
    is_a_law=True,
    replay=by_probe(lambda test: "beaten_enemy" if test.subject else LAW, may_stray=True),
)
