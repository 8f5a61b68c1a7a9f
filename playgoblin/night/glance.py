"""`goblin check`: one short run, to see what the pilot makes of a game."""

import time
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from playgoblin.analysis.findings.analysis import analyze
from playgoblin.analysis.findings.model import CheckResult, Finding
from playgoblin.config import Config
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.starts import listed_starts
from playgoblin.engines.target import GameTarget
from playgoblin.night.input_trial import try_input
from playgoblin.night.playing import play_run
from playgoblin.protocol.events import Click, Learned
from playgoblin.protocol.files import PICTURES
from playgoblin.protocol.pictures import open_picture
from playgoblin.protocol.reader import read_run
from playgoblin.report.folder import GLANCE

GAME_SECONDS = 150
REAL_SECONDS = 55
LEAST_REAL_SECONDS = 30
"""After an import that took most of the minute."""


class Glance(Struct):
    game: str
    engine: str
    engine_version: str
    scene: str
    clicked: list[str]
    player: str | None
    controls: Learned | None
    picture: str | None
    skipped: list[CheckResult]
    findings: list[Finding]
    game_seconds: float
    unplayed: str | None
    """Why a night like this run would prove nothing, if it would."""


def glance_at(target: GameTarget, config: Config, out: Path, *, headless: bool) -> Glance:
    began = time.monotonic()
    start = listed_starts(config, target.folder)[0]
    with target.opened([out]) as game:
        deadline = max(began + REAL_SECONDS, time.monotonic() + LEAST_REAL_SECONDS)
        display = "none" if headless else game.best_display()
        plan = RunPlan(game, game.scratch / "check", config, display, seconds=GAME_SECONDS, start=start)
        play_run(
            replace(plan, flags={"picture-seconds": 0}), lambda: time.monotonic() > deadline, glance=True
        )
        try_input(plan, [plan.folder], lambda: time.monotonic() > deadline + LEAST_REAL_SECONDS)
        run = read_run(plan.folder)
        picture = str(out / GLANCE) if run.pictures else None
        if picture:
            # The comment is how a later command knows that it may replace the file.
            open_picture(plan.folder / PICTURES / run.pictures[-1].name).save(picture, comment="PlayGoblin")
    analysis, learned = analyze([run], config), next(iter(run.of(Learned)), None)
    # So short a run does not meet this need, where a night would.
    too_short = ("no_movement",) if learned else ()
    return Glance(
        game=game.name,
        engine=run.start.engine,
        engine_version=game.version or run.start.engine_version,
        scene=learned.scene if learned else run.scene_at(run.seconds),
        clicked=list(dict.fromkeys(click.detail for click in run.of(Click))),
        player=learned.detail if learned else None,
        controls=learned.data if learned else None,
        picture=picture,
        skipped=[check for check in analysis.checks if check.status != "ran" and check.id not in too_short],
        findings=[finding for finding in analysis.findings if finding.confirmed],
        game_seconds=run.seconds,
        unplayed=analysis.unplayed.cause if analysis.unplayed else None,
    )
