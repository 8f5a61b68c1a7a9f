"""Cuts stretches of time out of a way."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from playgoblin.proof.way import Attempt, SomeWay, Way, entered_frame
from playgoblin.protocol.tape import Tape, to_frame

SHORT_ENOUGH_S = 2.0
LEAST_CUT_S = 1.0


def with_cuts(attempt: Attempt[SomeWay], best: SomeWay, has_time: Callable[[], bool], tries: int) -> SomeWay:
    """Shortens the walks and waits that are needed."""
    failed = set[tuple[int, int]]()
    while tries and has_time() and (cut := next((c for c in _cuts(best) if c not in failed), None)):
        tries -= 1
        shorter = attempt(best, best.tape.without(*cut))
        if shorter and shorter.moment < best.moment:
            best, failed = shorter, {earlier for earlier in failed if earlier[1] <= cut[0]}
        else:
            failed.add(cut)
    return best


def _cuts(way: Way) -> Iterator[tuple[int, int]]:
    """Stretches to leave out, the longest first. Each begins and ends where the input changes."""
    end = min(to_frame(way.moment), way.tape.frames) - 1
    entered = entered_frame(way.run, way.moment)
    if (entered + to_frame(2 * SHORT_ENOUGH_S)) < end:
        yield entered, end - to_frame(SHORT_ENOUGH_S)
    edges = _edges(way.tape, end)
    parts = 2
    while (size := end / parts) >= to_frame(LEAST_CUT_S):
        marks = [min(edges, key=lambda edge: abs(edge - index * size)) for index in range(parts + 1)]
        yield from ((a, b) for a, b in pairwise(marks) if b - a >= to_frame(LEAST_CUT_S))
        parts *= 2


def _edges(tape: Tape, end: int) -> list[int]:
    """Never between a click's hover and its press."""
    return [to_frame(0.5)] + [
        frame
        for frame, cue in tape.cues.items()
        if to_frame(0.5) < frame <= end
        and cue.input
        and "mouse:left" not in cue.input.hold
        and (cue.input.hold or cue.input.pointer)
    ]
