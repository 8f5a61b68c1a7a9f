"""The law that a pause stops the game: something goes on while it is paused."""

import math
from collections.abc import Iterator
from itertools import pairwise

from playgoblin.analysis.checks._laws import by_probe, was_tested
from playgoblin.analysis.checks.base import Check, Sighting, Twin
from playgoblin.analysis.derived.laws.courses import Number, reads_as
from playgoblin.analysis.derived.laws.provisions import if_meant, is_meant
from playgoblin.analysis.derived.laws.readings import (
    MOVED_M,
    PAUSED,
    RESUMED,
    WAIT_WITH_A_KEY,
    Row,
    shown_in,
    steps_called,
    tests_of,
    thing_name,
    variables_in,
)
from playgoblin.config import Config
from playgoblin.protocol.events import LawTested
from playgoblin.protocol.run import Run

LAW = "pause_leak"
CLOCK_SLACK_S = 1.5
MINUTE_S = 60
TRAVELLED_M = 1.0
"""A thing that goes less far may only bob or sway."""
LEAST_NEWCOMERS = 2


def find(run: Run, config: Config) -> Iterator[Sighting]:
    for event in tests_of(run, LAW):
        test = event.data
        if len(paused := steps_called(test, PAUSED)) < 2:
            continue
        seconds = test.times[paused[-1]] - test.times[paused[0]]
        leaks = (*_numbers(test, paused, seconds), *_moves(test, paused))
        if leak := next((leak for leak in leaks if not is_meant(config, leak[0])), None):
            name, told = leak
            yield Sighting(
                severity="medium",
                title=f"While the game is paused, {told}",
                detail=f"That is in {seconds:.0f} s, so a long pause changes play. {if_meant(name)}",
                events=[event],
                twin=Twin(test.times[paused[0]], "As the pause began"),
                key=name,
                cause=f"{LAW}|{event.scene}",
                proven=True,
            )


def _numbers(test: LawTested, paused: list[int], seconds: float) -> Iterator[tuple[str, str]]:
    """A label may be paused itself, and show what has happened only after the pause."""
    first, last, shown = paused[0], paused[-1], shown_in(test)
    resumed = [*steps_called(test, RESUMED), last][0]
    clocks = {_label_of(row) for row in shown if _is_a_clock(row.values[first], row.values[resumed], seconds)}
    # The key that is held in one of the waits may move a slider.
    moving = [
        variable
        for variable in variables_in(test)
        if _changes_without_the_key(variable.values[first : last + 1])
        and _goes_one_way(variable.values[first : last + 1])
    ]
    for row in shown:
        was, now, then = row.values[first], row.values[resumed], row.values[-1]
        if was is None or now is None or then is None or was == now or _label_of(row) in clocks:
            continue
        behind = [
            one for one in moving if reads_as(one.values[first], was) and reads_as(one.values[resumed], now)
        ]
        is_a_countdown = (
            seconds > 2 * CLOCK_SLACK_S and _is_a_clock(now, was, seconds) and 0 < now - then <= CLOCK_SLACK_S
        )
        if behind or is_a_countdown:
            name = behind[0].name if behind else row.name
            yield name, f"`{name}` goes from {was:g} to {now:g}"


def _changes_without_the_key(values: list[Number | None]) -> bool:
    return any(was != now for wait, (was, now) in enumerate(pairwise(values)) if wait != WAIT_WITH_A_KEY)


def _label_of(row: Row) -> str:
    return row.name.partition("[")[0]


def _is_a_clock(was: Number | None, now: Number | None, seconds: float) -> bool:
    """Whether it has counted the time up, perhaps past a full minute."""
    if was is None or now is None:
        return False
    gains = (now - was, now - was + MINUTE_S, (now - was) / 1000)
    return any(abs(gain - seconds) <= CLOCK_SLACK_S for gain in gains)


def _goes_one_way(values: list[Number | None]) -> bool:
    numbers = [value for value in values if value is not None]
    signs = {after > before for before, after in pairwise(numbers) if after != before}
    return len(numbers) == len(values) and len(signs) == 1


def _moves(test: LawTested, paused: list[int]) -> Iterator[tuple[str, str]]:
    first, last = paused[0], paused[-1]
    for path, places in [("", test.player), *test.places.items()]:
        start = places[first] if places else None
        ways = [math.dist(start, place) for place in places[first : last + 1] if start and place]
        if max(ways, default=0) > (TRAVELLED_M if path else MOVED_M):
            name = thing_name(path)
            yield (name, f"`{name}` goes on moving") if path else ("player", "the player moves")
    for kind, counts in test.counts.items():
        if kind and counts[last] - counts[first] >= LEAST_NEWCOMERS:
            yield kind, f"the number of `{kind}` goes from {counts[first]} to {counts[last]}"


CHECK = Check(
    LAW,
    "Law: a pause stops the game",
    find,
    (was_tested(LAW, "a key that pauses"),),
    is_a_law=True,
    replay=by_probe(LAW),
)
