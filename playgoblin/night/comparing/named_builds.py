"""Finds the differences between two builds that the user has named, as for `goblin ab`."""

import os
from collections.abc import Iterable
from pathlib import Path

from playgoblin.caller import Caller
from playgoblin.config import Config
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.starts import listed_starts
from playgoblin.night.archive import Archive
from playgoblin.night.comparing.builds import OpenBuild
from playgoblin.night.comparing.comparer import Comparer
from playgoblin.night.comparing.route import Route
from playgoblin.night.limits import Limits, parse_duration
from playgoblin.night.planning import NightPlan
from playgoblin.night.request import CHANGE_MINUTES, CHANGE_TIME
from playgoblin.night.starts.dealer import Dealer
from playgoblin.night.waves import play_waves
from playgoblin.protocol.differences import Compared
from playgoblin.protocol.files import RUNS
from playgoblin.protocol.run import Run

MAX_RUNS = 8
PLAYING_ENDS, COMPARING_ENDS = 0.55, 0.75
"""Of the time that `--changed` has."""


def differences_between(
    old: OpenBuild,
    new: OpenBuild,
    tapes: Iterable[Run],
    config: Config,
    out: Path,
    caller: Caller,
    *,
    headless: bool,
    explores: bool,
) -> Compared:
    """Tries the tapes. With `explores`, the pilot then looks for ways to the edits that have not shown."""
    limits, is_stopped = Limits(out, parse_duration(CHANGE_TIME)), caller.stop.is_set

    def is_past(share: float) -> bool:
        return is_stopped() or bool(limits.reached(share))

    def is_enough(wave: list[Path]) -> bool:
        comparer.take(wave, lambda: is_past(COMPARING_ENDS))
        return comparer.has_enough

    display = "none" if headless else new.game.best_display()
    comparer = Comparer.of(old, new, config, display, Path(old.target.address).name, is_stopped)
    if not comparer.has_enough:
        caller.say("Looking for what the candidate does differently.")
        comparer.take_routes(map(Route.of, tapes), lambda: is_past(COMPARING_ENDS))
    if explores and not comparer.has_enough:
        first = new.game.scratch / RUNS / "explored-s1"
        plan = NightPlan(
            target=new.target,
            like=RunPlan(new.game, first, config, "none", seed=1, seconds=60 * CHANGE_MINUTES),
            seeds=range(1, MAX_RUNS + 1),
            archive=Archive(listed_starts(config, new.target.folder)),
            last_report=out,
            jobs=os.cpu_count() or 1,
            finds_starts=False,
        )
        plan.archive.memory.learn_code(new.game.code)
        play_waves(
            plan, Dealer(plan, None), lambda _: None, lambda: is_past(PLAYING_ENDS), caller.stop, is_enough
        )
    return comparer.finish(out, lambda: is_past(1))
