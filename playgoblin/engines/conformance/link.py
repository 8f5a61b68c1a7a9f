"""The third step of a writer: obeying the link, and what a kill leaves behind."""

import json
import threading
import time
from typing import Any

import msgspec

from playgoblin.engines.conformance.bench import Bench, BreachError, require
from playgoblin.engines.conformance.folder import require_the_same_play
from playgoblin.engines.link import Listener
from playgoblin.protocol.events import Frames, Input, Learned, RunEnd
from playgoblin.protocol.messages import (
    Done,
    End,
    Follow,
    GetBindings,
    GetBodies,
    GetBounds,
    GetContacts,
    GetScreen,
    Link,
    LogEvent,
    Request,
    Step,
    TakePicture,
)
from playgoblin.protocol.run import TAPE_FPS
from playgoblin.protocol.start import Start
from playgoblin.protocol.tape import to_frame
from playgoblin.session.session import Session

PILOT_S = 30
WAIT_S = 2.0
AWKWARD = 'a "quote", a \\, a\ttab, a\nline, Größe, \u2028, 日本 and 🧌'
NUMBERS = {"whole": 12345678, "part": -1234.5, "small": 1e-7, "list": [True, None, ""]}
_QUESTIONS: list[Request[Any]] = [
    GetBindings(),
    GetBodies(),
    GetScreen(False),
    GetContacts(),
    GetBounds(),
    TakePicture(),
]


class _Unknown(Request[Done], tag="fly"): ...


def link(bench: Bench) -> None:
    """The pilot plays; then a script takes over from its tape, where there is a player."""
    flown = bench.play("pilot", PILOT_S)
    require(flown.of(Learned), "the pilot found no player; `goblin check` says more")
    require_the_same_play(bench, flown, "pilot-tape")
    learned = flown.of(Learned)[0]
    frame = to_frame(learned.t)

    def question(link: Link) -> None:
        try:
            _question(link, frame, learned.detail)
        except msgspec.DecodeError as error:
            raise BreachError(f"an answer has the wrong shape: {error}") from None

    run = bench.play("link", PILOT_S, start=Start.from_tape(flown, frame), pilot=question)
    echoes = [(event.detail, event.pos, event.data) for event in run.events if event.type == "echo"]
    require(echoes in ([], [(AWKWARD, (-1.5, 2, 1000.25), NUMBERS)]), f"an event came back as {echoes}")
    later = [ms for batch in run.of(Frames) if batch.t > learned.t for ms in batch.data.ms]
    require(max(later, default=0) < 1000 * WAIT_S, "the wait for the pilot is counted in a frame's time")
    require(
        [end.detail for end in run.of(RunEnd)] == ["as asked"], "run_end does not give the pilot's reason"
    )


def _question(link: Link, frame: int, player: str) -> None:
    game = Session(link, PILOT_S)
    require(game.state.frame == frame, f"the pilot was to take over at frame {frame}, not {game.state.frame}")
    require(game.state.player, "the tape's player is not followed")
    time.sleep(WAIT_S)
    for frames in (1, 7):
        frame += frames
        state = link.ask(Step(frames, []))
        require(state.frame == frame, f"a step of {frames} ended at frame {state.frame}, not {frame}")
        require(abs(state.t - frame / TAPE_FPS) < 1e-3, f"frame {frame} has the time {state.t}")
    require(link.ask(_Unknown()).error, "an unknown request is not answered with an error")
    game.ask(LogEvent("echo", AWKWARD, [-1.5, 2, 1000.25], json.dumps(NUMBERS)))
    require(not game.follow(Follow("no such body", True, False)), "it follows a body that does not exist")
    require(game.follow(Follow(player, True, False)), "it does not follow the player again")
    if game.supports("rays") and game.grounded:
        u, v, feet = game.pos
        rays = [((u, v, feet + 0.5), (u, v, feet - 1)), ((u, v, feet + 0.5), (u, v, feet + 0.6))]
        hits = game.rays(rays, from_inside=True)
        require(abs(hits.distance[0] - 0.5) < 0.2 and hits.up[0] > 0.5, "a ray does not find the ground")
        require(hits.distance[1] == -1, "a ray hits the player, or a volume around it")
    for request in _QUESTIONS:
        game.ask(request)
    link.ask(End("as asked"))


def hang_up(bench: Bench) -> None:
    def leave(link: Link) -> None:
        assert isinstance(link, Listener)
        Session(link, 1).wait(0.5)
        link.hang_up()

    run = bench.play("hang-up", 1, pilot=leave)
    require([end.detail for end in run.of(RunEnd)] == ["stopped"], "it does not end as stopped")


def kill(bench: Bench) -> None:
    """Twice: with an input as the last thing done, and in the middle of a flood of long lines."""
    for name, floods in (("kill", False), ("kill-writing", True)):
        is_time = threading.Event()

        def press(link: Link, floods: bool = floods, is_time: threading.Event = is_time) -> None:
            game = Session(link, 2)
            game.wait(0.6)
            game.hold(["key:J"], 1 / TAPE_FPS)
            is_time.set()
            flood = LogEvent("flood", "", [], f'"{"ü" * 9001}"')
            while True:  # Until the link breaks.
                link.ask(flood if floods and game.supports("event") else _Unknown())

        run = bench.play(name, 2, pilot=press, should_stop=is_time.is_set)
        require([event.data.hold for event in run.of(Input)] == [["key:J"]], "the last input was lost")
