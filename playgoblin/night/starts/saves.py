"""Begins every other wave's first run from what the game saved in the run that got furthest."""

import shutil
from dataclasses import replace
from pathlib import Path

import msgspec

from playgoblin.analysis.derived.first_seen import first_seen
from playgoblin.analysis.derived.game_events import SAVED_START
from playgoblin.analysis.derived.options import LEFT_OPTIONS, options_left_by
from playgoblin.engines.box.save_clock import date_next_launch
from playgoblin.night.planning import NightPlan
from playgoblin.night.starts.source import Deal, StartSource, Wave
from playgoblin.night.survey import Survey
from playgoblin.protocol.events import ProcessExit
from playgoblin.protocol.run import Run
from playgoblin.protocol.start import Start


class SavedStarts(StartSource):
    TURN = 30
    IS_AIMED = False

    def __init__(self, plan: NightPlan, survey: Survey | None) -> None:
        super().__init__(plan, survey)
        self._features: dict[Path, int] = {}
        """For each save of the last wave, how many its run met."""
        self._was_dealt = False

    def deal(self, wave: Wave) -> list[Deal]:
        """A wave that began from a save is followed by one that begins afresh."""
        best = None if self._was_dealt else max(self._features, key=self._features.__getitem__, default=None)
        self._was_dealt, self._features = best is not None, {}
        if self.plan.saves:
            for save in set(self.plan.saves.glob("*")) - {best}:
                shutil.rmtree(save, ignore_errors=True)
        if best is None:
            return []
        return [Deal([replace(self.plan.archive.listed[0], name=SAVED_START, save=best)])]

    def learn(self, run: Run, start: Start) -> None:
        if not self.plan.saves or not (save := self.plan.saves / run.folder.name).is_dir():
            return
        was_killed = any(end.data.cause not in ("completed", "quit") for end in run.of(ProcessExit))
        if was_killed or not start.has_the_args_of(self.plan.archive.listed[0]):
            return
        self._features[save] = len(first_seen(run))
        date_next_launch(save, run.folder)
        if options := options_left_by(run):
            (save / LEFT_OPTIONS).write_bytes(msgspec.json.encode(options))


SOURCE = SavedStarts
