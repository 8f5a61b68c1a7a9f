"""The one interface of all ways of choosing where a run begins."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, NamedTuple

from playgoblin.night.planning import NightPlan
from playgoblin.night.survey import Survey
from playgoblin.protocol.run import Run
from playgoblin.protocol.start import Start


class Deal(NamedTuple):
    """Where one run begins."""

    starts: Sequence[Start]
    """Each gets a launch, and an equal share of the run's time."""
    may_end_early: bool = False
    """Then it gets a spare start, for the time that is left."""


@dataclass
class Wave:
    """Runs that are played together, while they are being dealt."""

    runs: int
    is_first: bool = False
    deals: list[Deal] = field(default_factory=list)

    @property
    def free(self) -> int:
        """How many runs have no start yet."""
        return self.runs - len(self.deals)


class StartSource:
    """One way of choosing starts. To add one, write a module in this package that names it `SOURCE`.

    A source overrides what it needs. It may use only what earlier waves played, and no clock or chance, so
    that a seed gives the same starts however many games play at once.
    """

    TURN: ClassVar[int]
    """Sources are asked in this order, the lowest first. The archive comes last, and takes what is left."""
    IS_AIMED: ClassVar[bool] = True
    """Its runs take the last seeds of a wave, so that the ordinary runs keep theirs whatever it finds."""

    def __init__(self, plan: NightPlan, survey: Survey | None) -> None:
        self.plan = plan
        self.survey = survey
        """None where the project was not swept, or the user has said where the runs begin."""

    def before_waves(self, should_stop: Callable[[], bool]) -> None:
        """Plays what it must to know which starts it has."""

    def deal(self, wave: Wave) -> list[Deal]:
        """Chooses starts for some of the wave's free runs. An aimed source leaves at least one free."""
        return []

    def learn(self, run: Run, start: Start) -> None:
        """Takes in a launch of the last wave, whichever source dealt it. The archive has it already."""

    def after_waves(self, folders: Sequence[Path], should_stop: Callable[[], bool]) -> Iterator[Path]:
        """Plays the launches that can be chosen only once all these runs are known. Yields their folders."""
        yield from ()
