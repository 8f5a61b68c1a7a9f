"""Photographs each [[screen]] in a short run of its own, so that it is met the same way every night."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from playgoblin.analysis.derived.game_events import SCREEN_START
from playgoblin.analysis.derived.screens import approved_path
from playgoblin.config import Config, ListedScreen
from playgoblin.engines.launch import AS_REPLAY, RunPlan
from playgoblin.engines.starts import scenario_start
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.opening import take_steps
from playgoblin.pilot.world.world import World
from playgoblin.protocol.events import Picture
from playgoblin.protocol.files import APPROVED
from playgoblin.session.launching import open_session
from playgoblin.session.session import Session

SETTLE_S = 1.0
AFTERWARDS_S = 0.2
"""Lets the writer save the picture."""


def photograph(like: RunPlan, should_stop: Callable[[], bool]) -> Iterator[Path]:
    """Yields a run folder for each. The seed is always the same, whatever the night's."""
    if like.display == "none":
        return
    config = like.config
    for number, screen in enumerate(config.screen, 1):
        if should_stop():
            return
        start = replace(scenario_start(screen, config, like.game.source), name=SCREEN_START + screen.name)
        plan = RunPlan(
            like.game, like.beside(f"screen{number}"), config, like.display, start=start, flags=AS_REPLAY
        )
        with open_session(plan, should_stop, supervised=True) as game:
            _go_and_take(game, screen, config)
        if (approved := approved_path(screen.name, config)).is_file():
            shutil.copyfile(approved, plan.folder / APPROVED)
        yield plan.folder


def _go_and_take(game: Session, screen: ListedScreen, config: Config) -> None:
    game.wait(SETTLE_S)
    if take_steps(World(game, config, 1, Memory()), screen.steps):
        game.wait(SETTLE_S)
        if file := game.picture():
            game.log(Picture(game.state.frame, screen.name), file)
            game.wait(AFTERWARDS_S)
