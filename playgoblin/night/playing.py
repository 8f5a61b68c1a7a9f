"""Plays one run of a night: its launches, each with the pilot unless the plan leaves that to the writer."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from playgoblin.analysis.derived.game_events import CONTINUED_START, LAW_START, LEVEL_START
from playgoblin.engines.box.saves import note_last_launch
from playgoblin.engines.launch import RunPlan, never, run_alone
from playgoblin.engines.starts import with_steps_of
from playgoblin.errors import GoblinError
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.mission import Mission, play
from playgoblin.pilot.world.rescue import WORTH_A_LAUNCH_S
from playgoblin.protocol.files import last_launch_of
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import TAPE_FPS
from playgoblin.protocol.start import Start
from playgoblin.session.launching import open_session

DEAD_ENDS = ("trapped", "game_over", "fell", "stalled", "quit")
LEAST_PLAYED_S = 10.0
"""A run that meets a dead end is launched again, if it has had so much time."""
RELAUNCH_S = 15.0
"""For a title screen, and a load."""
MAX_LAUNCHES = 4
"""Of a run that keeps meeting dead ends, since each launch costs a start-up."""


@dataclass(frozen=True)
class Hand:
    """What one run plays."""

    plan: RunPlan
    starts: Sequence[Start]
    """They share its time."""
    _: KW_ONLY
    spare: Start | None
    """For the time that they leave."""
    memory: Memory
    saves: Path | None
    """Where to keep what the game saves."""
    launches_again: bool
    """After a dead end."""


class Launched(NamedTuple):
    folder: Path
    start: Start
    ending: str


class HandPlayer:
    """Plays the launches of one hand. `progress` is told the game-seconds that they have had in all."""

    def __init__(
        self, hand: Hand, should_stop: Callable[[], bool], progress: Callable[[float], None]
    ) -> None:
        self._hand = hand
        self._should_stop = should_stop
        self._progress = progress
        self._launches: list[Launched] = []
        self._played_s = 0.0

    def play(self) -> list[Launched]:
        hand, whole_s = self._hand, self._hand.plan.seconds
        for start in hand.starts:
            self._play_from(start, whole_s / len(hand.starts))
        if hand.spare and whole_s - self._played_s >= WORTH_A_LAUNCH_S:
            self._play_from(hand.spare, whole_s - self._played_s)
        self._progress(whole_s)
        return self._launches

    def _play_from(self, start: Start, seconds: float) -> None:
        """After a dead end, a new launch that knows of it has the time that is left."""
        hand, is_level_start = self._hand, start.name.startswith(LEVEL_START)
        # After a restart, each button is worth a new test.
        memory = replace(hand.memory, clicks=Counter()) if start.name == CONTINUED_START else hand.memory
        for relaunches in count():
            if self._should_stop() or any(launch.ending == "stopped" for launch in self._launches):
                return
            folder = hand.plan.beside(str(len(self._launches) + 1)) if self._launches else hand.plan.folder
            saves = hand.saves / folder.name if hand.saves and not (is_level_start or relaunches) else None
            plan = replace(hand.plan, folder=folder, start=start, seconds=seconds, keeps_saves_in=saves)
            ending = self._launch(plan, memory, relaunches)
            if start.name == LAW_START and saves and saves.is_dir() and ending in ("completed", *DEAD_ENDS):
                self._load_in_a_new_launch(plan, saves)
            may_go_on = hand.launches_again and not is_level_start and len(self._launches) < MAX_LAUNCHES
            if not may_go_on or ending not in DEAD_ENDS:
                return
            try:
                run = read_run(folder)
            except GoblinError:
                return
            played_s = run.seconds - (start.tape_frames or 0) / TAPE_FPS
            seconds -= played_s
            if played_s < LEAST_PLAYED_S or seconds < WORTH_A_LAUNCH_S:
                return
            memory.learn(run)

    def _load_in_a_new_launch(self, last: RunPlan, saves: Path) -> None:
        note_last_launch(saves, last.folder)
        start = replace(last.start, save=saves)
        plan = replace(
            last, folder=last.beside("loaded"), start=start, seconds=RELAUNCH_S, keeps_saves_in=None
        )
        self._launches.append(Launched(plan.folder, start, play_run(plan, self._should_stop)))

    def _launch(self, plan: RunPlan, memory: Memory, relaunches: int) -> str:
        before_s = self._played_s

        def progress(seconds: float) -> None:
            self._played_s = before_s + seconds
            self._progress(min(self._played_s, self._hand.plan.seconds))

        ending = play_run(plan, self._should_stop, progress, memory=memory, relaunches=relaunches)
        self._launches.append(Launched(plan.folder, plan.start, ending))
        return ending


def play_run(
    plan: RunPlan,
    should_stop: Callable[[], bool] = never,
    progress: Callable[[float], None] = lambda seconds: None,
    *,
    memory: Memory | None = None,
    relaunches: int = 0,
    glance: bool = False,
) -> str:
    """Plays one launch, and returns why it ended. `progress` is told the pilot's game-seconds."""
    if not plan.has_link:
        return run_alone(plan, should_stop)
    with open_session(plan, should_stop, supervised=True) as game:
        only_loads = plan.start.name == LAW_START and bool(last_launch_of(plan.folder))
        mission = Mission(
            plan.seed,
            plan.seconds,
            with_steps_of(plan.start.name, plan.config, plan.game.source),
            memory or Memory(),
            is_boxed=game.is_boxed,
            is_level_start=plan.start.name.startswith(LEVEL_START),
            has_a_save=plan.start.save is not None,
            tests_laws=plan.start.name == LAW_START and not only_loads,
            only_loads=only_loads,
            launch=relaunches,
            glance=glance,
        )
        play(game, mission, progress)
    return game.ending
