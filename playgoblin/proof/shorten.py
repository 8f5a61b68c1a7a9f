"""Finds a way to a finding, by a direct route if there is one, and cuts stretches of time out of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from playgoblin.proof.attempt import Replayer, ReplayResult
from playgoblin.proof.case import Case
from playgoblin.protocol.tape import Tape, to_frame

SHORT_ENOUGH_S = 2.0
SHORT_ROUTE_S = 10.0
LEAST_CUT_S = 1.0
CUTS_OF_A_ROUTE = 4
CUTS_OF_A_TAPE = 24


@dataclass(frozen=True)
class ProvenWay:
    outcome: ReplayResult
    case: Case


def first_way(replayer: Replayer, case: Case) -> ProvenWay | None:
    """The direct route or the run's own, whichever was seen to show the finding sooner."""
    if case.is_of_the_whole_run:
        return way_of(case, replayer.attempt(case, case.tape))
    direct = _direct_route(replayer, case) if case.moment > SHORT_ENOUGH_S else None
    best = direct if direct and direct.case.moment < case.moment else None
    return best or way_of(case, replayer.attempt(case, case.tape, may_steer=False)) or direct


def with_cuts(
    replayer: Replayer, best: ProvenWay, has_time: Callable[[], bool], *, is_direct: bool
) -> ProvenWay:
    """Shortens the walks and waits that are needed."""
    tries, failed = _cuts_to_try(best, is_direct=is_direct), set[tuple[int, int]]()
    while tries and has_time() and (cut := next((c for c in _cuts(best.case) if c not in failed), None)):
        tries -= 1
        tape = best.case.tape.without(*cut)
        shorter = way_of(best.case, replayer.attempt(best.case, tape, may_steer=False))
        if shorter and shorter.case.moment < best.case.moment:
            best, failed = shorter, {earlier for earlier in failed if earlier[1] <= cut[0]}
        else:
            failed.add(cut)
    return best


def verbatim_way(replayer: Replayer, case: Case) -> ProvenWay | None:
    """For a fault that a fresh pilot does not find again: the first test, input for input."""
    whole = Case.of(case.identity, case.run, replayer.config, verbatim=True)
    return (
        way_of(case, replayer.attempt(whole, whole.tape, may_steer=False))
        if whole and whole.verbatim
        else None
    )


def _cuts_to_try(way: ProvenWay, *, is_direct: bool) -> int:
    """A short walk to a place has little to spare, and each try is a launch."""
    if way.case.policy.shorten == "by route" or (is_direct and way.case.moment < SHORT_ROUTE_S):
        return 0
    return CUTS_OF_A_ROUTE if is_direct else CUTS_OF_A_TAPE


def _direct_route(replayer: Replayer, case: Case) -> ProvenWay | None:
    from_start = way_of(case, replayer.attempt(case, None))
    if from_start or case.entered_frame < to_frame(SHORT_ENOUGH_S):
        return from_start
    way = way_of(case, replayer.attempt(case, case.tape.until(case.entered_frame), then_steer=True))
    # Steering alone has just failed, so this way is only of use if its own tape repeats it.
    return way and way_of(case, replayer.attempt(way.case, way.case.tape, may_steer=False)) and way


def way_of(case: Case, outcome: ReplayResult) -> ProvenWay | None:
    shown = outcome.shown
    return ProvenWay(outcome, shown) if shown and (shown.proven or not case.proven) else None


def _cuts(case: Case) -> Iterator[tuple[int, int]]:
    """Stretches to leave out, the longest first. Each begins and ends where the input changes."""
    end = min(to_frame(case.moment), case.tape.frames) - 1
    if (case.entered_frame + to_frame(2 * SHORT_ENOUGH_S)) < end:
        yield case.entered_frame, end - to_frame(SHORT_ENOUGH_S)
    edges = _edges(case.tape, end)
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
