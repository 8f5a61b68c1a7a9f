"""Finds a way to a finding, by a direct route if there is one."""

from dataclasses import dataclass

from playgoblin.proof.attempt import Replayer, ReplayResult
from playgoblin.proof.case import Case
from playgoblin.proof.cuts import SHORT_ENOUGH_S
from playgoblin.proof.way import entered_frame
from playgoblin.protocol.run import Run
from playgoblin.protocol.tape import Tape, to_frame

SHORT_ROUTE_S = 10.0
CUTS_OF_A_ROUTE = 4
CUTS_OF_A_TAPE = 24


@dataclass(frozen=True)
class ProvenWay:
    outcome: ReplayResult
    case: Case

    @property
    def run(self) -> Run:
        return self.case.run

    @property
    def tape(self) -> Tape:
        return self.case.tape

    @property
    def moment(self) -> float:
        return self.case.moment

    @property
    def told_until(self) -> float:
        return self.case.told_until


def first_way(replayer: Replayer, case: Case) -> ProvenWay | None:
    """The direct route or the run's own, whichever was seen to show the finding sooner."""
    if case.is_of_the_whole_run:
        return way_of(case, replayer.attempt(case, case.tape))
    direct = _direct_route(replayer, case) if case.moment > SHORT_ENOUGH_S else None
    best = direct if direct and direct.case.moment < case.moment else None
    return best or way_of(case, replayer.attempt(case, case.tape, may_steer=False)) or direct


def replayed(replayer: Replayer, way: ProvenWay, tape: Tape) -> ProvenWay | None:
    """The way that another tape is, if it shows the same finding."""
    return way_of(way.case, replayer.attempt(way.case, tape, may_steer=False))


def verbatim_way(replayer: Replayer, case: Case) -> ProvenWay | None:
    """For a fault that a fresh pilot does not find again: the first test, input for input."""
    whole = Case.of(case.identity, case.run, replayer.config, verbatim=True)
    return (
        way_of(case, replayer.attempt(whole, whole.tape, may_steer=False))
        if whole and whole.verbatim
        else None
    )


def cuts_to_try(way: ProvenWay, *, is_direct: bool) -> int:
    """A short walk to a place has little to spare, and each try is a launch."""
    if way.case.policy.shorten == "by route" or (is_direct and way.case.moment < SHORT_ROUTE_S):
        return 0
    return CUTS_OF_A_ROUTE if is_direct else CUTS_OF_A_TAPE


def _direct_route(replayer: Replayer, case: Case) -> ProvenWay | None:
    from_start = way_of(case, replayer.attempt(case, None))
    if from_start or (entered := entered_frame(case.run, case.moment)) < to_frame(SHORT_ENOUGH_S):
        return from_start
    way = way_of(case, replayer.attempt(case, case.tape.until(entered), then_steer=True))
    # Steering alone has just failed, so this way is only of use if its own tape repeats it.
    return way and way_of(case, replayer.attempt(way.case, way.case.tape, may_steer=False)) and way


def way_of(case: Case, outcome: ReplayResult) -> ProvenWay | None:
    shown = outcome.shown
    return ProvenWay(outcome, shown) if shown and (shown.proven or not case.proven) else None
