"""Behaviours: the features that show something to work. Scenes, screens, buttons, actions and functions."""

import math
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import TypeVar

from playgoblin.analysis.derived.features import Feature, button_feature
from playgoblin.analysis.derived.played import had_effect
from playgoblin.protocol.events import CLICK_S, Click, CodeReached, LossCause, SceneMet
from playgoblin.protocol.project import Project
from playgoblin.protocol.run import Run

T = TypeVar("T")

CHANCE = 0.005
"""What luck would bring about less often than this is no luck."""
MAX_RUNS_COUNTED = 1000
"""Keeps the binomials small, whatever a stored event claims."""


def behaviours_shown(run: Run) -> Iterator[tuple[Feature, float]]:
    """Yields each with a game time at which it showed, some of them more than once."""
    for visit in run.visits:
        yield Feature("scene", visit.scene), visit.t
    for met in run.of(SceneMet):
        if met.data.is_screen:
            yield Feature("screen", met.detail), met.t
    for click in run.of(Click):
        if had_effect(click.data):
            yield button_feature(click), click.t - CLICK_S
    times = {block: reached.t for reached in run.of(CodeReached) for block in reached.data.blocks}
    functions = run.code.functions if run.code else ()
    for function in functions:
        if (block := function.statements[0].block) in times:
            yield Feature("function", function.name, function.script), times[block]
    for function in functions:
        for action, block in function.actions:
            if block in times:
                yield Feature("action", action, function.script), times[block]


def behaviours(run: Run) -> dict[str, float]:
    """Gives the time at which each first showed, by its key, as a report stores them."""
    return earliest((feature.key, t) for feature, t in behaviours_shown(run))


def earliest(times: Iterable[tuple[T, float]]) -> dict[T, float]:
    return dict(sorted(times, key=itemgetter(1), reverse=True))


def is_beyond_chance(met_before: int, runs_before: int, fresh_runs: int) -> bool:
    """Whether luck would seldom put all the runs that met a thing into the earlier night (Fisher's test)."""
    met, before, fresh = (min(count, MAX_RUNS_COUNTED) for count in (met_before, runs_before, fresh_runs))
    return met <= before and math.comb(before, met) < CHANCE * math.comb(before + fresh, met)


def is_cut_off(key: str, cause: LossCause, project: Project) -> bool:
    """Whether the project's files still show that cause of the loss of a stored behaviour."""
    if (lost := Feature.from_key(key)) is None:
        return False
    if cause == "unbound":
        return lost.name in project.unbound
    return f"{lost.file}:{lost.name}" in project.unused
