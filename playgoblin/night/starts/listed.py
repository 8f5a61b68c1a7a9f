"""Begins a wave's first run at the game's own start, or from its save. Named scenarios take all runs."""

import shutil
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import msgspec

from playgoblin.analysis.derived.first_seen import first_seen
from playgoblin.analysis.derived.game_events import CONTINUED_START
from playgoblin.analysis.derived.options import LEFT_OPTIONS, options_left_by
from playgoblin.engines.box.save_clock import date_next_launch
from playgoblin.night.planning import NightPlan
from playgoblin.night.starts.source import Deal, StartSource, Wave
from playgoblin.night.survey import Survey
from playgoblin.protocol.events import ProcessExit
from playgoblin.protocol.run import Run
from playgoblin.protocol.start import Start


class ListedStarts(StartSource):
    TURN = 30
    IS_AIMED = False

    def __init__(self, plan: NightPlan, survey: Survey | None) -> None:
        super().__init__(plan, survey)
        self._features: dict[Path, int] = {}
        """For each save of the last wave, how many its run met."""
        self._began_from_a_save = False
        self._turns = cycle(plan.archive.listed)

    def deal(self, wave: Wave) -> list[Deal]:
        if self.plan.takes_turns:
            return [Deal([start]) for start in islice(self._turns, wave.free)]
        usual, save = self.plan.archive.listed[0], self._choose_save()
        return [Deal([replace(usual, name=CONTINUED_START, save=save) if save else usual])]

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

    def _choose_save(self) -> Path | None:
        """Keeps the save of the run that got furthest. Every other wave begins afresh."""
        best = None
        if self._features and not self._began_from_a_save:
            best = max(self._features, key=self._features.__getitem__)
        self._began_from_a_save, self._features = best is not None, {}
        if self.plan.saves:
            for save in set(self.plan.saves.glob("*")) - {best}:
                shutil.rmtree(save, ignore_errors=True)
        return best


SOURCE = ListedStarts
