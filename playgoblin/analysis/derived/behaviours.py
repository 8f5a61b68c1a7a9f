"""What a run showed to work: scenes, screens, buttons, input actions and functions."""

import math

from playgoblin.analysis.derived.played import had_effect
from playgoblin.protocol.events import CLICK_S, Click, CodeReached, Event, LossCause, SceneMet
from playgoblin.protocol.project import Project
from playgoblin.protocol.run import Run

CHANCE = 0.005


def button_feature(click: Event[Click]) -> str:
    return f"button:{click.data.source or f'{click.scene}:{click.detail}'}"


def behaviours(run: Run) -> dict[str, float]:
    """When each was first seen, by a name that outlasts a build."""
    times = {block: event.t for event in run.of(CodeReached) for block in event.data.blocks}
    functions = run.code.functions if run.code else ()
    entered = [own for own in functions if own.statements[0].block in times]
    in_code = [
        *((f"function:{own.script}:{own.name}", own.statements[0].block) for own in entered),
        *((f"action:{own.script}:{action}", block) for own in functions for action, block in own.actions),
    ]
    seen = [
        *((f"scene:{visit.scene}", visit.t) for visit in run.visits),
        *((f"screen:{event.detail}", event.t) for event in run.of(SceneMet) if event.data.is_screen),
        *((button_feature(click), click.t - CLICK_S) for click in run.of(Click) if had_effect(click.data)),
        *((name, times[block]) for name, block in in_code if block in times),
    ]
    return dict(sorted(seen, key=lambda pair: -pair[1]))


def is_beyond_chance(met_before: int, runs_before: int, fresh_runs: int) -> bool:
    """Whether luck would seldom put all the runs that met a thing into the earlier night (Fisher's test)."""
    met, before, fresh = (min(count, 1000) for count in (met_before, runs_before, fresh_runs))
    return met <= before and math.comb(before, met) < CHANCE * math.comb(before + fresh, met)


def is_cut_off(name: str, cause: LossCause, project: Project) -> bool:
    """Whether the project's files still show that cause of the behaviour's loss."""
    if cause == "unbound":
        return name.rpartition(":")[2] in project.unbound
    return name.partition(":")[2] in project.unused
