"""Asks the sources of starts where each run of a wave begins, and tells them what came of it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from playgoblin.errors import GoblinError
from playgoblin.night.planning import NightPlan
from playgoblin.night.playing import Hand, Launched
from playgoblin.night.starts.source import Deal, StartSource, Wave
from playgoblin.night.survey import Survey
from playgoblin.pilot.skill import classes_in
from playgoblin.protocol.reader import read_run


class Dealer:
    def __init__(self, plan: NightPlan, survey: Survey | None) -> None:
        self._plan = plan
        kinds = sorted(classes_in("playgoblin.night.starts", "SOURCE").values(), key=lambda kind: kind.TURN)
        self._sources: list[StartSource] = [kind(plan, survey) for kind in kinds]

    def before_waves(self, should_stop: Callable[[], bool]) -> None:
        for source in self._sources:
            source.before_waves(should_stop)

    def deal(self, seeds: Sequence[int]) -> list[Hand]:
        """Deals the wave of these seeds."""
        plan = self._plan
        wave = Wave(len(seeds), is_first=seeds[0] == plan.seeds[0])
        ordinary: list[Deal] = []
        aimed: list[Deal] = []
        for source in self._sources:
            deals = source.deal(wave)
            wave.deals += deals
            if source.IS_AIMED:
                aimed = deals + aimed
            else:
                ordinary += deals
        room = wave.runs - len(aimed)
        spares = (deal.starts[0] for deal in ordinary[room:])
        return [
            Hand(
                plan.run_with(seed),
                deal.starts,
                spare=next(spares, None) if deal.may_end_early else None,
                memory=plan.archive.memory,
                saves=plan.saves,
                launches_again=plan.finds_starts,
            )
            for seed, deal in zip(seeds, ordinary[:room] + aimed, strict=True)
        ]

    def learn(self, launches: Sequence[Launched]) -> None:
        for launch in launches:
            with suppress(GoblinError):
                run = read_run(launch.folder)
                self._plan.archive.learn(run, launch.start)
                for source in self._sources:
                    source.learn(run, launch.start)

    def after_waves(self, folders: Sequence[Path], should_stop: Callable[[], bool]) -> list[Path]:
        """Returns the folders of the launches that the sources add."""
        return [folder for source in self._sources for folder in source.after_waves(folders, should_stop)]
