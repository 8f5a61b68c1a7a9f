"""Plays the tapes that led the last night to what tonight's runs did not meet."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from msgspec.structs import replace as with_fields

from playgoblin.analysis.derived.behaviours import behaviours_shown, earliest
from playgoblin.analysis.derived.features import Feature
from playgoblin.analysis.derived.game_events import is_fresh
from playgoblin.engines.ending import append_event
from playgoblin.errors import GoblinError
from playgoblin.night.archive import Way
from playgoblin.night.losses import REACHED, Losses, Tonight, label_of
from playgoblin.night.playing import play_run
from playgoblin.night.starts.source import StartSource
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import TAPE_FPS, Run
from playgoblin.protocol.start import Start

MAX_TRIED = 6
"""A night. Each costs a launch, and the earliest losses mostly explain the later ones."""
FRESH_TRY_S = 30.0
"""After the tape, the pilot plays on from there."""
ABOUT_THEN_S = 3.0
"""A scene that comes up this close to the end of a tape has taken the place of the one that it led to."""


class OldWays(StartSource):
    TURN = 50

    def after_waves(self, folders: Sequence[Path], should_stop: Callable[[], bool]) -> Iterator[Path]:
        """What has no tape is noted in the first of `folders`."""
        if self.survey is None or (losses := self.survey.losses) is None:
            return
        like, ways = self.plan.like, self.survey.last_archive.ways
        tonight = Tonight()
        for folder in folders:
            with suppress(GoblinError):
                if is_fresh(run := read_run(folder)):
                    tonight.add(run)
        for number, (lost, facts) in enumerate(losses.suspects(tonight).items(), 1):
            if lost in tonight.met or should_stop():
                continue
            if not (feature := _nearest_goal(lost, ways)) or number > MAX_TRIED:
                append_event(folders[0], with_fields(facts, tried=False), lost.key, None)
                continue
            folder, start = like.beside(f"old{number}"), ways[feature].start
            play_run(replace(like, folder=folder, seconds=FRESH_TRY_S, start=start), should_stop)
            tonight.add(run := read_run(folder))
            if lost not in tonight.met and not should_stop():
                doubt = facts.doubt or _led_elsewhere(lost, run, start, losses)
                append_event(folder, with_fields(facts, doubt=doubt), lost.key, None)
                # For tomorrow's try.
                self.plan.archive.ways[feature] = Way(Start.from_tape(run, start.tape_frames))
            yield folder


def _nearest_goal(lost: Feature, ways: dict[Feature, Way]) -> Feature | None:
    """Finds what a kept way leads to. The archive knows a function only by its blocks."""
    wanted = ("code" if lost.kind == "function" else lost.kind), lost.file, lost.name
    goals = (goal for goal in ways if (goal.kind, goal.file, goal.name) == wanted)
    return min(goals, key=lambda goal: ways[goal].start.tape_frames or 0, default=None)


def _led_elsewhere(lost: Feature, run: Run, start: Start, losses: Losses) -> str:
    """A level that has been moved, or put behind a new one, is not lost."""
    end = (start.tape_frames or 0) / TAPE_FPS
    for other, t in sorted(earliest(behaviours_shown(run)).items()):
        may_replace = lost.kind == other.kind == "scene" and not losses.came_before(other, lost)
        is_new = other.kind in REACHED and losses.is_new(other)
        if is_new or (may_replace and abs(t - end) <= ABOUT_THEN_S):
            return f"The tape now leads to {label_of(other)}, which may be meant."
    return ""


SOURCE = OldWays
