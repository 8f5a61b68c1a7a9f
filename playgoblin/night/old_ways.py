"""Plays the tapes that led the last night to what tonight's runs did not meet."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec.structs import replace as with_fields

from playgoblin.analysis.derived.behaviours import behaviours_shown, earliest
from playgoblin.analysis.derived.features import Feature
from playgoblin.analysis.derived.game_events import is_fresh
from playgoblin.engines.ending import append_event
from playgoblin.engines.launch import RunPlan
from playgoblin.errors import GoblinError
from playgoblin.night.archive import Archive, Way
from playgoblin.night.losses import REACHED, Losses, Tonight, label_of
from playgoblin.night.playing import play_run
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import TAPE_FPS, Run
from playgoblin.protocol.start import Start

MAX_TRIED = 6
FRESH_TRY_S = 30.0
"""After the tape, the pilot plays on from there."""
ABOUT_THEN_S = 3.0


@dataclass(frozen=True)
class OldWays:
    losses: Losses
    ways: dict[Feature, Way]
    """As the last night left them."""

    def try_lost(
        self, like: RunPlan, folders: Sequence[Path], archive: Archive, should_stop: Callable[[], bool]
    ) -> Iterator[Path]:
        """Yields the runs that it played. What has no tape is noted in the first of `folders`."""
        tonight = Tonight()
        for folder in folders:
            with suppress(GoblinError):
                if is_fresh(run := read_run(folder)):
                    tonight.add(run)
        for number, (lost, facts) in enumerate(self.losses.suspects(tonight).items(), 1):
            if lost in tonight.met or should_stop():
                continue
            if not (feature := self._nearest_goal(lost)) or number > MAX_TRIED:
                append_event(folders[0], with_fields(facts, tried=False), lost.key, None)
                continue
            folder, start = like.beside(f"old{number}"), self.ways[feature].start
            play_run(replace(like, folder=folder, seconds=FRESH_TRY_S, start=start), should_stop)
            tonight.add(run := read_run(folder))
            if lost not in tonight.met and not should_stop():
                doubt = facts.doubt or self._led_elsewhere(lost, run, start)
                append_event(folder, with_fields(facts, doubt=doubt), lost.key, None)
                archive.ways[feature] = Way(Start.from_tape(run, start.tape_frames))  # For tomorrow's try.
            yield folder

    def _nearest_goal(self, lost: Feature) -> Feature | None:
        """Finds what a kept way leads to. The archive knows a function only by its blocks."""
        wanted = ("code" if lost.kind == "function" else lost.kind), lost.file, lost.name
        goals = (goal for goal in self.ways if (goal.kind, goal.file, goal.name) == wanted)
        return min(goals, key=lambda goal: self.ways[goal].start.tape_frames or 0, default=None)

    def _led_elsewhere(self, lost: Feature, run: Run, start: Start) -> str:
        """A level that has been moved, or put behind a new one, is not lost."""
        end, known = (start.tape_frames or 0) / TAPE_FPS, self.losses.last.project.files
        for other, t in sorted(earliest(behaviours_shown(run)).items()):
            are_scenes = lost.kind == other.kind == "scene"
            is_new = other.kind in REACHED and other.name not in known
            if is_new or (are_scenes and abs(t - end) <= ABOUT_THEN_S):
                return f"The tape now leads to {label_of(other)}, which may be meant."
        return ""
