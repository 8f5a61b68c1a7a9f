"""What a writer that answers `changes` must do, so that two builds can be compared."""

from dataclasses import replace
from typing import NamedTuple

from playgoblin.engines.conformance.bench import Bench, NotSupportedError, require
from playgoblin.engines.conformance.link import PILOT_RUN, PILOT_S, STEP_FRAMES
from playgoblin.engines.link import Listener
from playgoblin.protocol.events import Learned, Variables
from playgoblin.protocol.messages import Changes, End, GetChanges, GetVariables, Pose, Scenery, Step
from playgoblin.protocol.start import Start
from playgoblin.protocol.tape import to_frame
from playgoblin.variables.values import Values, holders_in


class _Play(NamedTuple):
    poses: list[Pose | None]
    answers: list[Changes]


def changes(bench: Bench) -> None:
    first, second = (_play(bench, name, is_compared=True) for name in ("compared", "compared-again"))
    require(first.answers == second.answers, "two plays of one tape give different answers")
    plain = _play(bench, "uncompared", is_compared=False)
    require(first.poses == plain.poses, "the player goes another way when the game is compared")
    in_view: set[int] = set()
    for scenery in (answer.scenery or Scenery() for answer in first.answers):
        require(in_view.issuperset(scenery.gone), "a thing is gone that never came")
        in_view = in_view.difference(scenery.gone).union(scenery.came)
        require(in_view.issuperset(scenery.set), "it gives facts of a thing that is not in view")


def _play(bench: Bench, name: str, *, is_compared: bool) -> _Play:
    """Takes over from the pilot's tape, and makes each move that the pilot had learned."""
    flown = bench.valid_run(PILOT_RUN)
    require(flown.of(Learned), "the pilot found no player; `goblin check` says more")
    learned = flown.of(Learned)[0]
    plan = bench.plan(name, PILOT_S, start=Start.from_tape(flown, to_frame(learned.t)))
    holds = [[], *([move] for move in learned.data.moves.values()), []]
    play, told = _Play([], []), Values()
    with bench.linked(replace(plan, flags={"compared": "true"} if is_compared else {})) as link:
        link.first_state()
        if is_compared and link.has_started and "changes" not in link.supports:
            link.ask(End("completed"))
            raise NotSupportedError("`changes` is not among its requests")
        for hold in holds:
            state = link.ask(Step(STEP_FRAMES, hold))
            play.poses.append(state.player)
            if is_compared:
                play.answers.append(_answer(link, state.frame, told))
        link.ask(End("completed"))
    bench.valid_run(name)
    require(len(play.poses) == len(holds), "the game ended before it was asked to")
    return play


def _answer(link: Listener, frame: int, told: Values) -> Changes:
    answer, again = link.ask(GetChanges()), link.ask(GetChanges())
    if variables := answer.variables:
        require(variables.frame == frame, f"the changes of frame {frame} say frame {variables.frame}")
        told.apply(variables)
    scenery = again.scenery or Scenery()
    has_more = holders_in(again.variables or Variables(frame)) or scenery.gone or scenery.came or scenery.set
    require(not (has_more or again.sounds or again.ran), "asked twice in one frame, it tells of more changes")
    require(again.draws == answer.draws, "answering draws random numbers")
    if "variables" in link.supports and (whole := link.ask(GetVariables([])).variables):
        given = dict(Values(whole).items())
        require(not given or told.held, "its changes have none of the game's variables")
        for name, value in told.items():
            require(
                given.get(name, value) == value,
                f"{name} is {given.get(name)!r}, and by its changes {value!r}",
            )
    return answer
