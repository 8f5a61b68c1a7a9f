"""The short runs that a night adds to each wave, in which the pilot puts the laws to their tests.

They teach later waves nothing, so the ordinary runs are the same with them as without.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from playgoblin.analysis.checks import built_in_checks
from playgoblin.analysis.derived.game_events import LAW_START
from playgoblin.analysis.findings.stored import Report
from playgoblin.night.planning import NightPlan
from playgoblin.night.playing import Hand
from playgoblin.pilot.world.temper import Temper

RUNS_FOR_EACH = 2
"""So many ordinary runs earn one."""
LENGTH, LENGTH_AFTER_A_FINDING = 0.5, 0.8
"""Of an ordinary run's."""
LEAST_RUN_S, LEAST_NIGHT_S = 120.0, 600.0
"""A shorter night is a quick look, which has no time for the tests."""


def has_broken_laws(report: Report | None) -> bool:
    laws = {check.id for check in built_in_checks() if check.is_a_law}
    return any(finding.confirmed and finding.type in laws for finding in (report.findings if report else ()))


def law_hands(plan: NightPlan, seeds: Sequence[int]) -> list[Hand]:
    """Gives those that go with the wave of these seeds."""
    like = plan.like
    is_long_enough = like.seconds >= LEAST_RUN_S and like.seconds * len(plan.seeds) >= LEAST_NIGHT_S
    is_free_night = plan.finds_starts and plan.players == 1 and not plan.changed_since
    if not (like.config.laws.runs and is_long_enough and is_free_night):
        return []
    start = replace(plan.archive.listed[0], name=LAW_START)
    seconds = like.seconds * (LENGTH_AFTER_A_FINDING if plan.has_broken_laws else LENGTH)
    # The menus are walked anew, since some laws are about them.
    memory = replace(plan.archive.memory, clicks=Counter())
    runs = (plan.run_with(seed) for seed in seeds[: len(seeds) // RUNS_FOR_EACH])
    return [
        Hand(
            replace(run, folder=run.beside("laws"), seconds=seconds),
            [start],
            spare=None,
            memory=memory,
            saves=plan.saves if Temper.of(run.seed).keeps_its_save and start.save is None else None,
            launches_again=True,
        )
        for run in runs
    ]
