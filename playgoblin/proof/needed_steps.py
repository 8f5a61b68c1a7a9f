"""Leaves steps out of the way to a finding, until the finding needs each of those that remain."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from playgoblin.analysis.derived.steps import LOOK, POINT, Step, steps_of
from playgoblin.proof.attempt import Replayer
from playgoblin.proof.case import Case
from playgoblin.proof.shorten import Way, way_of
from playgoblin.protocol.events import Input
from playgoblin.protocol.tape import Tape, to_frame

MAX_TRIES = 80
FEW_STEPS = 4
SETTLE_S, HOVER_S = 1.0, 0.4
"""What is left of a wait: time for the step before it to work, and for the next to be aimed."""

Omission = tuple[Step, ...]


def only_needed_steps(replayer: Replayer, way: Way, has_time: Callable[[], bool]) -> Way:
    failed: set[Omission] = set()
    most = math.inf
    for _ in range(MAX_TRIES):
        steps = steps_to(way.case)
        # Once so many could go, larger omissions have failed, and would mostly fail again.
        untried = (own for own in _omissions(steps) if own not in failed and len(own) <= most)
        omission = max(untried, key=len, default=None)
        if omission is None or not has_time():
            break
        failed.add(omission)
        shorter = without_steps(replayer, way.case, omission)
        if shorter and _size(steps_to(shorter.case)) < _size(steps):
            # A step that was needed may only have undone one that is now gone.
            way, failed = shorter, {own for own in failed if len(own) > 1}
            most = len(omission)
    return way


def steps_to(case: Case) -> list[Step]:
    return steps_of(case.run, case.told_until)


def without_steps(replayer: Replayer, case: Case, steps: Sequence[Step]) -> Way | None:
    """The way that remains, if it still shows the finding."""
    return way_of(case, replayer.attempt(case, _without(case.tape, steps), may_steer=False))


def _size(steps: list[Step]) -> tuple[int, int]:
    """Where a step is left out, a wait may take its place, and is cut in its turn."""
    return sum(bool(own.inputs) for own in steps), len(steps)


def _omissions(steps: list[Step]) -> Iterator[Omission]:
    """All that was mashed, each kind of press, all waits, stretches of each length, and single steps."""
    presses, waits = (tuple(own for own in steps if bool(own.inputs) == wanted) for wanted in (True, False))
    if len(presses) > FEW_STEPS:
        kinds = Counter(map(_kind, presses))
        for kept in (("button",), ("button", "walk", "drag")):
            others = tuple(own for own in presses[:-1] if _kind(own) not in kept)
            yield from [others] * (len(others) > 1)
        for kind in (kind for kind, count in kinds.most_common() if count > 2):
            yield tuple(own for own in presses if _kind(own) == kind)
    yield from [waits] * (len(waits) > 1)
    size = len(presses) // 2
    while size > 1 and len(presses) > FEW_STEPS:
        yield from (presses[at : at + size] for at in range(0, len(presses) - 1, size))
        size //= 2
    if len(presses) > FEW_STEPS:  # One step often opens a screen that the next closes.
        yield from (presses[at : at + 2] for at in range(1, len(presses) - 2, 2))
    yield from ((own,) for own in (*presses, *waits))


def _kind(step: Step) -> str:
    return step.kind or " ".join(sorted(step.inputs))


def _without(tape: Tape, steps: Sequence[Step]) -> Tape:
    spans = [(to_frame(own.began), to_frame(own.ended), own.inputs) for own in steps if own.inputs]

    def change(given: Input) -> Input:
        gone = {name for began, ended, names in spans if began <= given.frame <= ended for name in names}
        return replace(
            given,
            hold=[name for name in given.hold if name not in gone],
            look=None if LOOK in gone else given.look,
            pointer=None if POINT in gone else given.pointer,
        )

    tape = tape.changed(change)
    for wait in reversed([own for own in steps if not own.inputs]):
        tape = tape.without(to_frame(wait.began + SETTLE_S), to_frame(wait.ended - HOVER_S))
    return Tape(tape.cues, tape.frames, skips_misses=True)
