"""Finds out whether a game answered input, where no player and no button shows it.

Time and chance are the bot's, so a run can be played again with its inputs and without them. Whatever then
differs on screen is the game's answer.
"""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from playgoblin.analysis.derived.game_events import is_level_start
from playgoblin.analysis.derived.played import LOADING, shows_an_answer
from playgoblin.engines.ending import append_event
from playgoblin.engines.launch import AS_REPLAY, RunPlan
from playgoblin.errors import GoblinError
from playgoblin.protocol.events import CodeReached, Input, InputTrial, Text
from playgoblin.protocol.files import PICTURES
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import Run
from playgoblin.protocol.start import Start
from playgoblin.protocol.tape import Cue, Tape, to_frame
from playgoblin.session.launching import open_session
from playgoblin.session.lockstep import TimeUpError
from playgoblin.session.session import Session

LONGEST_S = 300
LOOK_FRAMES = 30
BEFORE_THE_END_FRAMES = 6

_Shown = tuple[str, str, list[str]]
"""The scene, a hash of its look, and its texts."""


@dataclass
class _Replay:
    """Plays inputs, and keeps what the screen shows twice a second."""

    inputs: dict[int, Input]
    frames: int
    unless_it_differs_from: Sequence[_Shown] = ()
    takes_picture: bool = False
    looks: list[_Shown] = field(default_factory=list)

    def play(self, game: Session) -> None:
        game.deadline = game.t + LONGEST_S + 1
        cues = {frame: Cue(given) for frame, given in self.inputs.items()}
        with suppress(TimeUpError):
            game.observers.append(lambda: self._look(game))
            game.play(Tape(cues, self.frames))
        if self.takes_picture:
            game.picture()

    def _look(self, game: Session) -> None:
        if game.state.frame % LOOK_FRAMES == 0:
            screen = game.screen(with_look=True)
            self.looks.append((game.state.scene, screen.look, screen.texts))
            if self.has_parted:
                raise TimeUpError

    @property
    def has_parted(self) -> bool:
        last = min(len(self.looks), len(self.unless_it_differs_from)) - 1
        return last >= 0 and self.looks[last] != self.unless_it_differs_from[last]


def try_input(like: RunPlan, folders: Sequence[Path], should_stop: Callable[[], bool]) -> None:
    """Appends the result to the run that pressed most, unless one of the runs shows an answer already."""
    busiest = None
    for folder in folders:
        with suppress(GoblinError):
            if is_level_start(run := read_run(folder)):
                continue
            if shows_an_answer(run) or run.start.source == "game":
                return
            if run.has_tape and (busiest is None or len(run.of(Input)) > len(busiest.of(Input))):
                busiest = run
    if busiest and busiest.seconds:
        answered = _answers(like, busiest, should_stop)
        if not should_stop():
            append_event(busiest.folder, InputTrial(answered), "", None)


def _answers(like: RunPlan, run: Run, should_stop: Callable[[], bool]) -> bool:
    def play(name: str, replay: _Replay) -> Run:
        plan = replace(
            like,
            folder=like.game.scratch / f"trial-{run.folder.name}-{name}",
            seed=run.start.seed,
            start=replace(Start.from_tape(run), tape=None),
            wander=False,
            flags=AS_REPLAY,
        )
        with open_session(plan, should_stop, supervised=True) as game:
            replay.play(game)
        return read_run(plan.folder)

    frames = max(1, to_frame(min(run.seconds, LONGEST_S)) - BEFORE_THE_END_FRAMES)
    pressed = _Replay({e.data.frame: e.data for e in run.of(Input)}, frames, takes_picture=not run.pictures)
    with_input = play("pressed", pressed)
    if with_input.pictures:  # A game that ends at once leaves none of its own to show.
        shutil.copytree(with_input.folder / PICTURES, run.folder / PICTURES, dirs_exist_ok=True)
    if not pressed.looks:
        return False
    play("idle", idle := _Replay({}, frames, pressed.looks))
    if not idle.has_parted:
        return False
    play("idle-again", again := _Replay({}, len(idle.looks) * LOOK_FRAMES, idle.looks))
    if not again.has_parted:
        return True
    # It never looks the same twice, so only its code can tell.
    if run.code is None or not run.code.is_whole:
        return not any(LOADING.search(text.detail) for text in run.of(Text)[-3:])
    ran = {block for event in run.of(CodeReached) for block in event.data.blocks}
    return any(
        "input" in function.uses and function.statements[0].block in ran for function in run.code.functions
    )
