"""Begins one run of each wave where the game itself does, or all runs at the scenarios that were named."""

from itertools import cycle, islice

from playgoblin.analysis.derived.game_events import SAVED_START
from playgoblin.night.planning import NightPlan
from playgoblin.night.starts.source import Deal, StartSource, Wave
from playgoblin.night.survey import Survey


class ListedStarts(StartSource):
    TURN = 40
    IS_AIMED = False

    def __init__(self, plan: NightPlan, survey: Survey | None) -> None:
        super().__init__(plan, survey)
        self._turns = cycle(plan.archive.listed)

    def deal(self, wave: Wave) -> list[Deal]:
        if self.plan.takes_turns:
            return [Deal([start]) for start in islice(self._turns, wave.free)]
        first_starts = (deal.starts[0] for deal in wave.deals)
        if any(start.name == SAVED_START and not start.tape for start in first_starts):
            return []
        return [Deal([self.plan.archive.listed[0]])]


SOURCE = ListedStarts
