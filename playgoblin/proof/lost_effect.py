"""Verifies an input that has lost its effect, by playing its tape with the press and without it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from playgoblin.analysis.findings.model import Result
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.starts import unscrubbed_args
from playgoblin.protocol.events import LostEffect
from playgoblin.protocol.messages import LinkClosedError
from playgoblin.protocol.run import TAPE_FPS, Run
from playgoblin.protocol.start import Start
from playgoblin.protocol.tape import Cue, Tape
from playgoblin.session.launching import open_session
from playgoblin.variables.names import split_name
from playgoblin.variables.scalars import Scalar

GAP_FRAMES = 3


class _Play(NamedTuple):
    readings: dict[int, list[Scalar]]
    """By frame, the variable of each holder that has it."""
    kept_to_the_tape: bool


def retest(lost: LostEffect, run: Run, plan: RunPlan, should_stop: Callable[[], bool]) -> tuple[Result, str]:
    name, start = split_name(lost.variable), Start.from_tape(run).without_tape()
    start = replace(start, args=unscrubbed_args(start.args, plan.config, start.name))
    plan = replace(plan, seed=run.start.seed, start=start)
    tape = Tape.of(run, run.seconds, lost.frame / TAPE_FPS)
    frames = {*range(lost.frame, tape.frames, GAP_FRAMES), lost.effect_frame}

    def play(folder: str, played: Tape) -> _Play:
        readings: dict[int, list[Scalar]] = {}
        beside = replace(plan, folder=plan.folder / folder)
        with suppress(LinkClosedError), open_session(beside, should_stop) as game:

            def read() -> None:
                if game.state.frame in frames:
                    values = game.values([name])
                    held = (values.held[holder] for holder in values.holders(name.root))
                    readings[game.state.frame] = [one[name.path] for one in held if name.path in one]

            game.observers.append(read)
            stops = dict.fromkeys(frames, Cue()) | played.cues
            return _Play(readings, game.play(replace(played, cues=stops)))
        return _Play(readings, kept_to_the_tape=False)

    pressed, twin = play("with", tape), play("without", tape.without_input(lost.input, lost.frame))
    both = pressed.readings.keys() & twin.readings.keys()
    differing = {frame for frame in both if pressed.readings[frame] != twin.readings[frame]}
    if lost.frame in differing:
        return "not_reached", f"{name} is not the same in two plays of its tape"
    if differing:
        return "fixed", f"it changes {name} again, by its tape"
    if not (pressed.kept_to_the_tape and twin.kept_to_the_tape):
        return "not_reached", "its tape no longer fits"
    if not any(pressed.readings.values()):
        return "not_reached", f"the game no longer has {name} there"
    return "still_there", f"{name} is the same with the press as without it"
