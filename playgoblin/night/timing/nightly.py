"""`goblin run --baseline`: a comparison at the end of the night, when nothing else is playing."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from playgoblin.config import Config
from playgoblin.engines.ending import append_event
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.target import GameTarget
from playgoblin.engines.targets import find_target
from playgoblin.errors import GoblinError, StoppedError
from playgoblin.night.timing.baselines import find_baseline
from playgoblin.night.timing.builds import GameBuild
from playgoblin.night.timing.turns import TIMING, Turns, saved_scenarios
from playgoblin.perf.evidence import scenario_of
from playgoblin.perf.metrics import configured
from playgoblin.protocol.events import SetupError, Timing
from playgoblin.protocol.files import copy_plain_files, find_run_folders, free_stamp
from playgoblin.protocol.reader import read_run

RUNS_A_SIDE = 3


def find_old_build(given: str, config: Config, program: str | None) -> Path | GameTarget:
    """Checked before the night, so that a slip does not show only at its end."""
    configured(config.perf)
    return find_baseline(given) or find_target(given, program)


def time_against(
    old: Path | GameTarget,
    like: RunPlan,
    out: Path,
    say: Callable[[str], None],
    should_stop: Callable[[], bool],
    explored: Path,
    seconds_left: float,
) -> list[Path]:
    """A comparison that could not be made is noted in the run `explored`, so that the report says so."""
    config, game, display = like.config, like.game, like.display
    turns = Turns(config, out, free_stamp(out / TIMING), RUNS_A_SIDE, say, should_stop)
    turns = replace(turns, seconds_to_decide=min(turns.seconds_to_decide, seconds_left / 2))
    candidate = GameBuild(game, config, display)
    try:
        if isinstance(old, Path):
            return _against_saved(old, turns, candidate)
        with old.opened([out]) as old_game:
            base = GameBuild(old_game, config, display)
            folders = turns.play({"base": base, "candidate": candidate}, turns.scenarios(base, None, None))
        return folders["base"] + folders["candidate"]
    except StoppedError:
        reason = "the night ended first"
    except GoblinError as error:  # The night's findings are still worth their report.
        reason = str(error)
    say(message := f"The baseline was not compared: {reason}")
    append_event(explored, SetupError(fatal=False), message, None)
    return []


def _against_saved(saved: Path, turns: Turns, candidate: GameBuild) -> list[Path]:
    runs = [read_run(folder) for folder in find_run_folders([saved])]
    folders = turns.play({"candidate": candidate}, saved_scenarios(runs, turns.config), saved=runs)[
        "candidate"
    ]
    for number, run in enumerate(runs, 1):
        folders.append(turns.out / TIMING / f"{turns.stamp}-saved-{number}")
        copy_plain_files(run.folder, folders[-1])
        append_event(folders[-1], Timing("base", scenario_of(run), turns.stamp), "", None)
    return folders
