"""What the user asks of a night."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from playgoblin.config import Config
from playgoblin.engines.target import GameTarget
from playgoblin.errors import GoblinError
from playgoblin.night.limits import Limits, parse_duration, parse_size
from playgoblin.night.reporting import ReportRequest

USUAL_RUNS, USUAL_MINUTES = 8, 5.0
CHANGE_RUNS, CHANGE_MINUTES, CHANGE_TIME = 16, 1.5, "3m"
"""The runs after the first wave are played only while the comparison has not seen enough."""
RUNS_TO_FILL_A_NIGHT = 20_000


@dataclass(frozen=True, kw_only=True)
class NightRequest(ReportRequest):
    """The fields are the flags of `goblin run`."""

    game: str | None
    minutes: float | None = None
    runs: int | None = None
    seed: int | None = None
    jobs: int | None = None
    resume: Sequence[Path] | None = None
    tape: Path | None = None
    opening: str | None = None
    changed: str | None = None
    export: str | None = None
    wander: bool = False
    headless: bool = False
    proof_minutes: float | None = None
    baseline: str | None = None
    shard: str = "1/1"
    wall_clock: str | None = None
    max_disk: str | None = None
    port: int = 0
    scenario: Sequence[str] | None = None
    phone: bool = False
    autoplay: bool = False
    players: int = 1
    program: str | None = None
    """The engine itself, as `--godot` names it."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if len([flag for flag in (self.tape, self.wander, self.resume) if flag]) > 1:
            raise GoblinError("give only one of --tape, --wander and --resume")
        if self.opening and (self.tape or self.wander):
            raise GoblinError("--from hands over to the pilot, so it goes with neither --tape nor --wander")
        if self.changed and (self.game is None or self.wander or not self.is_free_play):
            raise GoblinError(
                "--changed chooses its own starts in GAME: leave out --tape, --from, --wander and --scenario"
            )
        if self.export and (self.baseline or self.game is None):
            raise GoblinError("--export needs GAME, and cannot be timed: for --baseline, name two packs")
        inputs = self.tape or self.wander or self.resume or self.opening or self.scenario
        if self.game is None and (inputs or self.baseline or self.wall_clock or self.max_disk):
            raise GoblinError("with no GAME, only the pilot's plain runs can be played; name the game")

    @property
    def launches(self) -> int:
        usual = CHANGE_RUNS if self.changed else RUNS_TO_FILL_A_NIGHT if self.wall_clock else USUAL_RUNS
        return self.players * (self.runs or (1 if self.game is None or self.players > 1 else usual))

    @property
    def seconds(self) -> float:
        """Of each run."""
        return 60 * (self.minutes or (CHANGE_MINUTES if self.changed else USUAL_MINUTES))

    @property
    def is_free_play(self) -> bool:
        """The user has not said where the runs begin."""
        return not (self.tape or self.opening or self.scenario)

    def limits(self) -> Limits:
        given = self.wall_clock or (self.changed and CHANGE_TIME)
        seconds = parse_duration(given) if given else math.inf
        return Limits(self.out, seconds, parse_size(self.max_disk) if self.max_disk else math.inf)

    def with_web_flags(self, settings: Config, target: GameTarget) -> Config:
        flags = {"phone": self.phone, "autoplay": self.autoplay, "real_time": self.players > 1}
        given = {name: True for name, is_on in flags.items() if is_on}
        if given and not target.TAKES_WEB_SETTINGS:
            raise GoblinError("--phone, --autoplay and --players are for browser games")
        return replace(settings, web=replace(settings.web, **given))
