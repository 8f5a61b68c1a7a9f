"""Leaves steps out of a way, until what it shows needs each of those that remain."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from playgoblin.analysis.derived.steps import LOOK, POINT, TesterStep, steps_of
from playgoblin.proof.omissions import Cut, Omission, Omissions
from playgoblin.proof.way import Attempt, SomeWay, Way
from playgoblin.protocol.events import Input
from playgoblin.protocol.tape import Tape, to_frame

USUALLY_NEEDED = 6
"""Of all the presses of a way to a finding, however long it is."""
SETTLE_S, HOVER_S = 1.0, 0.4
"""What is left of a wait: time for the step before it to work, and for the next to be aimed."""


def only_needed_steps(
    attempt: Attempt[SomeWay],
    way: SomeWay,
    has_time: Callable[[], bool],
    usually_needed: float = USUALLY_NEEDED,
) -> SomeWay:
    omissions, steps = Omissions(usually_needed), steps_to(way)
    while has_time() and (omission := omissions.best(steps, way.run)):
        shorter = without_steps(attempt, way, omission)
        if shorter and _size(fewer := steps_to(shorter)) < _size(steps):
            way, steps = shorter, fewer
            omissions.note_success(_cuts(omission))
        else:
            omissions.note_failure(omission)
    return way


def steps_to(way: Way) -> list[TesterStep]:
    return steps_of(way.run, way.told_until)


def without_steps(attempt: Attempt[SomeWay], way: SomeWay, omission: Omission) -> SomeWay | None:
    """The way that remains, if it still shows the same."""
    tape = _without_presses(way.tape, omission.steps)
    for start, end in reversed(_cuts(omission)):
        tape = tape.without(to_frame(start), to_frame(end))
    return attempt(way, Tape(tape.cues, tape.frames, skips_misses=True))


def _size(steps: list[TesterStep]) -> tuple[int, int, int]:
    """Where a step is left out, a wait may take its place, and is cut in its turn."""
    return (
        sum(bool(step.inputs) for step in steps),
        len(steps),
        sum(step.repeated_at is not None for step in steps),
    )


def _cuts(omission: Omission) -> list[Cut]:
    if omission.rejoins_at is None:
        return [(step.began + SETTLE_S, step.ended - HOVER_S) for step in omission.steps if not step.inputs]
    start, end = omission.steps[0].began, omission.rejoins_at - HOVER_S
    return [(start, end)] if start < end else []


def _without_presses(tape: Tape, steps: Sequence[TesterStep]) -> Tape:
    spans = [(to_frame(step.began), to_frame(step.ended), step.inputs) for step in steps if step.inputs]

    def change(given: Input) -> Input:
        gone = {name for began, ended, names in spans if began <= given.frame <= ended for name in names}
        return replace(
            given,
            hold=[name for name in given.hold if name not in gone],
            look=None if LOOK in gone else given.look,
            pointer=None if POINT in gone else given.pointer,
        )

    return tape.changed(change)
