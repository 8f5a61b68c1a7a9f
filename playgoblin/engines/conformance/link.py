"""The third step of a writer: obeying the link, and what a kill leaves behind."""

import json
import threading
import time
from dataclasses import replace
from typing import Any

from playgoblin.engines.conformance.bench import Bench, BreachError, require
from playgoblin.engines.conformance.folder import require_the_same_play
from playgoblin.engines.conformance.variables import VariablesTrial
from playgoblin.engines.link import Listener
from playgoblin.protocol.events import SAMPLE_S, Frames, Input, Learned, PlayerFound, RunEnd
from playgoblin.protocol.messages import (
    CastRays,
    Done,
    End,
    Follow,
    GetBindings,
    GetBodies,
    GetBounds,
    GetContacts,
    GetScreen,
    GetWalls,
    LogEvent,
    Pose,
    Request,
    Step,
    Steps,
    TakePicture,
)
from playgoblin.protocol.run import TAPE_FPS
from playgoblin.protocol.start import Start
from playgoblin.protocol.tape import to_frame

PILOT_RUN, PILOT_S = "pilot", 30
"""The name and length of the run that the pilot must have played on the bench, before the `link` trial."""
WAIT_S = 2.0
STEP_FRAMES = round(SAMPLE_S * TAPE_FPS)
"""No step may run past a moment at which the writer logs a position."""
AWKWARD = 'a "quote", a \\, a\ttab, a\nline, Größe, \u2028, 日本 and 🧌'
NUMBERS = {"whole": 12345678, "part": -1234.5, "small": 1e-7, "list": [True, None, ""]}
_QUESTIONS: list[Request[Any]] = [
    GetBindings(),
    GetBodies(),
    GetScreen(False),
    GetContacts(),
    GetBounds(),
    GetWalls(),
    TakePicture(),
]


class _Unknown(Request[Done], tag="fly"): ...


def link(bench: Bench) -> None:
    """Plays the tape of the pilot's run, and takes over from it where there is a player."""
    flown = bench.valid_run(PILOT_RUN)
    require(flown.of(Learned), "the pilot found no player; `goblin check` says more")
    require_the_same_play(bench, flown, "pilot-tape")
    learned = flown.of(Learned)[0]
    frame = to_frame(learned.t)
    variables = VariablesTrial(flown)
    plan = bench.plan("link", PILOT_S, start=Start.from_tape(flown, frame))
    with bench.linked(replace(plan, flags=variables.flags(bench.out))) as game:
        _question(game, frame, learned.detail, variables)
    run = bench.valid_run("link")
    variables.judge(run)
    echoes = [(event.detail, event.pos, event.data) for event in run.events if event.type == "echo"]
    require(echoes in ([], [(AWKWARD, (-1.5, 2, 1000.25), NUMBERS)]), f"an event came back as {echoes}")
    later = [ms for batch in run.of(Frames) if batch.t > learned.t for ms in batch.data.ms]
    require(max(later, default=0) < 1000 * WAIT_S, "the wait for the pilot is counted in a frame's time")
    require(
        [end.detail for end in run.of(RunEnd)] == ["as asked"], "run_end does not give the pilot's reason"
    )


def _question(link: Listener, frame: int, player: str, variables: VariablesTrial) -> None:
    state = link.first_state()
    if not link.has_started:
        return
    require(state.frame == frame, f"the pilot was to take over at frame {frame}, not {state.frame}")
    require(state.player, "the tape's player is not followed")
    time.sleep(WAIT_S)
    for frames in (1, 7):
        frame += frames
        state = link.ask(Step(frames, []))
        require(state.frame == frame, f"a step of {frames} ended at frame {state.frame}, not {frame}")
        require(abs(state.t - frame / TAPE_FPS) < 1e-3, f"frame {frame} has the time {state.t}")
    if "steps" in link.supports:
        frame += 5
        state = link.ask(Steps([Step(2, []), Step(3, [])]))
        require(state.frame == frame, f"steps of 2 and 3 ended at frame {state.frame}, not {frame}")
    require(link.ask(_Unknown()).error, "an unknown request is not answered with an error")
    if "event" in link.supports:
        link.ask(LogEvent("echo", AWKWARD, [-1.5, 2, 1000.25], json.dumps(NUMBERS)))
    require(
        link.ask(Follow("no such body", True, False)).body is None, "it follows a body that does not exist"
    )
    followed = link.ask(Follow(player, True, False))
    if not (followed.body and followed.state and (pose := followed.state.player)):
        raise BreachError("it does not follow the player again")
    if "rays" in link.supports and pose.grounded:
        _cast_rays(link, followed.body, pose)
    for request in _QUESTIONS:
        if request.name in link.supports:
            link.ask(request)
    variables.question(link)
    link.ask(End("as asked"))


def _cast_rays(link: Listener, body: PlayerFound, pose: Pose) -> None:
    """From half a metre above the player's feet: one into the ground, and one a little way up."""
    x, feet, z = (origin + offset for origin, offset in zip(pose.pos, body.feet, strict=True))
    above = [x, feet + 0.5, z]
    hits = link.ask(CastRays([*above, x, feet - 1, z, *above, x, feet + 0.6, z], True))
    require(len(hits.distance) == len(hits.up) == 2, "it does not answer for each ray")
    require(abs(hits.distance[0] - 0.5) < 0.2 and hits.up[0] > 0.5, "a ray does not find the ground")
    require(hits.distance[1] == -1, "a ray hits the player, or a volume around it")


def hang_up(bench: Bench) -> None:
    with bench.linked(bench.plan("hang-up", 1)) as game:
        game.ask(Step(STEP_FRAMES, []))
        game.hang_up()
    run = bench.valid_run("hang-up")
    require([end.detail for end in run.of(RunEnd)] == ["stopped"], "it does not end as stopped")


def kill(bench: Bench) -> None:
    """Kills the game twice: with an input as the last thing done, and amid a flood of long lines."""
    flood = LogEvent("flood", "", [], f'"{"ü" * 9001}"')
    for name, floods in (("kill", False), ("kill-writing", True)):
        is_time = threading.Event()
        with bench.linked(bench.plan(name, 2), is_time.is_set) as game:
            game.ask(Step(STEP_FRAMES, []))
            game.ask(Step(6, []))  # So that the input does not fall on a regular flush.
            game.ask(Step(1, ["key:J"]))
            is_time.set()
            while True:  # Until the link breaks.
                game.ask(flood if floods and flood.name in game.supports else _Unknown())
        run = bench.valid_run(name)
        require([event.data.hold for event in run.of(Input)] == [["key:J"]], "the last input was lost")
