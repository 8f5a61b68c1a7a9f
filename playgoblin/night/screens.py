"""Photographs each [[screen]] in a short run of its own, so that it is met the same way every night."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from playgoblin.analysis.derived.game_events import SCREEN_START
from playgoblin.analysis.derived.screens import approved_path
from playgoblin.config import Config, ListedScreen
from playgoblin.engines.launch import RunPlan, play_run
from playgoblin.engines.starts import scenario_start
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.opening import take_steps
from playgoblin.pilot.world.world import World
from playgoblin.protocol.events import Picture
from playgoblin.protocol.files import APPROVED
from playgoblin.protocol.messages import End, Link
from playgoblin.session.session import Session

SETTLE_S = 1.0
MAX_SECONDS = 86400


def photograph(like: RunPlan, should_stop: Callable[[], bool]) -> Iterator[Path]:
    """Yields a run folder for each. The seed is always the same, whatever the night's."""
    config = like.mission.config
    for number, screen in enumerate(config.screen, 1):
        start = replace(scenario_start(screen, config, like.game.source), name=SCREEN_START + screen.name)
        plan = RunPlan(
            like.game,
            like.folder.with_name(f"{like.folder.name}-screen{number}"),
            replace(like.mission, seed=1),
            like.display,
            start,
            pilot=partial(_go_and_take, screen, config),
            flags={"purpose": "replay", "picture-seconds": 0},
        )
        if like.display != "none" and not should_stop():
            play_run(plan, should_stop)
            if (approved := approved_path(screen.name, config)).is_file():
                shutil.copyfile(approved, plan.folder / APPROVED)
            yield plan.folder


def _go_and_take(screen: ListedScreen, config: Config, link: Link) -> None:
    game = Session(link, MAX_SECONDS)
    game.wait(SETTLE_S)
    if take_steps(World(game, config, 1, Memory()), screen.steps):
        game.wait(SETTLE_S)
        if file := game.picture():
            game.log(Picture(game.state.frame, screen.name), file)
            game.wait(0.2)
    link.ask(End("completed"))
