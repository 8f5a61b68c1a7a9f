"""Plays one launch of a game: with the pilot, unless the plan leaves that to the writer."""

from collections.abc import Callable

from playgoblin.analysis.derived.game_events import LEVEL_START
from playgoblin.engines.launch import RunPlan, never, run_alone
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.mission import Mission, play
from playgoblin.session.launching import open_session


def play_run(
    plan: RunPlan,
    should_stop: Callable[[], bool] = never,
    progress: Callable[[float], None] = lambda seconds: None,
    *,
    memory: Memory | None = None,
    relaunches: int = 0,
    glance: bool = False,
) -> str:
    """Returns why the run ended. `progress` is told the game-seconds that the pilot has played."""
    if not plan.has_link:
        return run_alone(plan, should_stop)
    with open_session(plan, should_stop, supervised=True) as game:
        mission = Mission(
            plan.seed,
            plan.seconds,
            plan.config,
            memory or Memory(),
            is_boxed=game.is_boxed,
            is_level_start=plan.start.name.startswith(LEVEL_START),
            launch=relaunches,
            glance=glance,
        )
        play(game, mission, progress)
    return game.ending
