"""A night's comparison with the old build: whether there is one, and how much of the night it gets."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from playgoblin.analysis.derived.words import duration
from playgoblin.analysis.findings.stored import Report
from playgoblin.caller import Caller
from playgoblin.errors import GoblinError, NoOldBuildError
from playgoblin.night.change import LAST_NIGHT
from playgoblin.night.comparing.builds import OpenBuild
from playgoblin.night.comparing.comparer import Comparer
from playgoblin.night.comparing.old_build import KeptBuild, keep_for_next_night, opened_old_build
from playgoblin.night.planning import NightPlan
from playgoblin.protocol.differences import Compared, write_differences
from playgoblin.protocol.events import Variables
from playgoblin.protocol.files import RUNS
from playgoblin.protocol.reader import read_run

SEARCH_SHARE, EVIDENCE_SHARE = 0.12, 0.06
"""Of the processor time that a whole night's play took. Two games run at once, so each counts twice."""
LEAST_SECONDS = 3.0
MAX_EARLIER_RUNS = 64
"""Of the latest in the last report's folder, whose tapes `--changed` may use. Each has to be read."""


class NightComparison:
    """`--changed` compares after each wave, until it has seen enough. A whole night does so once, after play.

    The old build stays open until the stack is closed.
    """

    def __init__(
        self, plan: NightPlan, last_night: Report | None, out: Path, caller: Caller, stack: ExitStack
    ) -> None:
        self._plan, self._last_night, self._out = plan, last_night, out
        self._caller, self._stack = caller, stack
        self._is_wanted = plan.like.config.run.differences and plan.finds_starts and plan.players == 1
        self._against = "the last night" if plan.changed_since in (None, LAST_NIGHT) else plan.changed_since
        self._comparer: Comparer | None = None
        self._without_play: Compared | None = None
        self._kept = KeptBuild()
        self._evidence_s = float("inf")
        self._earlier_runs: list[Path] = []

    def before_waves(self) -> None:
        if self._is_wanted and self._plan.changed_since:
            self._earlier_runs = sorted((self._plan.last_report / RUNS).glob("*/"))[-MAX_EARLIER_RUNS:]
            self._open()
        elif self._is_wanted:
            self._kept = keep_for_next_night(self._plan.target, self._plan.like.game, self._leave_out)

    def after_wave(self, folders: Sequence[Path], is_time_up: Callable[[], bool]) -> bool:
        """Returns whether more play is unlikely to show more."""
        if self._comparer is None:
            return True
        earlier, self._earlier_runs = self._earlier_runs, []
        self._comparer.take(folders, is_time_up, earlier)
        return self._comparer.has_enough

    def after_waves(self, folders: Sequence[Path], played_s: float, is_time_up: Callable[[], bool]) -> None:
        self._kept.was_played_in(folders)
        if self._plan.changed_since or not (self._is_wanted and self._last_night) or is_time_up():
            return
        if self._is_last_nights_build(self._last_night):
            self._without_play = Compared(against=self._against)
        elif _has_variables(folders) and (comparer := self._open()):
            cpu_s = played_s * min(self._plan.jobs, len(folders))
            self._evidence_s = max(LEAST_SECONDS, EVIDENCE_SHARE * cpu_s)
            seconds = max(LEAST_SECONDS, SEARCH_SHARE * cpu_s)
            self._caller.say(f"Comparing with the last night, for up to {duration(seconds)}.")
            comparer.take(folders, _sooner(is_time_up, seconds))

    def record_in(self, folder: Path, evidence_s: float | None, is_time_up: Callable[[], bool]) -> list[Path]:
        """Shortens and films for `evidence_s`, or else for the usual time, and writes what was found.

        Returns the runs that show lost behaviour.
        """
        compared, losses = self._without_play, []
        if self._comparer:
            is_time_up = _sooner(is_time_up, self._evidence_s if evidence_s is None else evidence_s)
            losses = self._comparer.find_lost_effects(self._out, is_time_up)
            compared = self._comparer.finish(self._out, is_time_up)
        if compared:
            write_differences(folder, compared)
        return losses

    @property
    def _leave_out(self) -> list[Path]:
        return [self._out, self._out / RUNS]

    def _is_last_nights_build(self, last_night: Report) -> bool:
        """Spares the opening of a build that is known to be this one."""
        commit = self._plan.like.game.commit
        if self._kept.name:
            return self._kept.has_played([run.id for run in last_night.runs])
        return commit.isalnum() and {run.commit for run in last_night.runs} == {commit}

    def _open(self) -> Comparer | None:
        plan, like = self._plan, self._plan.like
        opening = opened_old_build(
            plan.target, like.game, plan.changed_since, self._last_night, self._leave_out
        )
        try:
            old = self._stack.enter_context(opening)
        except NoOldBuildError as error:
            self._without_play = Compared(against=self._against, not_compared=str(error))
            return None
        new = OpenBuild(plan.target, like.game)
        self._comparer = Comparer.of(
            old, new, like.config, like.display, self._against, self._caller.stop.is_set
        )
        return self._comparer


def _sooner(is_time_up: Callable[[], bool], seconds: float) -> Callable[[], bool]:
    end = time.monotonic() + seconds
    return lambda: time.monotonic() >= end or is_time_up()


def _has_variables(folders: Sequence[Path]) -> bool:
    """Where a writer has none, or the settings turn them off, a night does without a comparison."""
    for folder in folders:
        with suppress(GoblinError):
            if read_run(folder).of(Variables):
                return True
    return False
