"""From what the user asked for to a night that is ready to play."""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playgoblin.config import Config
from playgoblin.engines.display import Display, best_display
from playgoblin.engines.godot import FPS, prepare
from playgoblin.engines.godot_project import captures_mouse
from playgoblin.errors import GoblinError
from playgoblin.night.one_run import RunPlan
from playgoblin.night.starts import Start, Starts
from playgoblin.night.waves import Night
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.pilot import Mission
from playgoblin.runfolder.files import find_run_folders
from playgoblin.runfolder.reader import read_run
from playgoblin.runfolder.run import Run

RUNS = "runs"


@dataclass(frozen=True, kw_only=True)
class NightRequest:
    project: Path
    godot: str
    out: Path
    config: Config
    seconds: float
    seeds: Sequence[int]
    jobs: int
    headless: bool = False
    wander: bool = False
    tape: Path | None = None
    resume: Sequence[Path] = ()


@contextmanager
def open_night(request: NightRequest, say: Callable[[str], None]) -> Iterator[Night]:
    """Imports a copy of the project, which lasts as long as the block."""
    taped = _read_tape(request.tape) if request.tape else None
    starts = Starts([Start.from_tape(taped)] if taped else listed_starts(request.config, request.project))
    memory = _remember(request.resume, starts, say)
    undrawn = taped is not None and taped.start.drawn == "none"
    display: Display = "none" if request.headless or undrawn else best_display()
    jobs = _settle_jobs(request, display, say)
    runs = request.out / RUNS
    if not runs.exists():
        say("The game's own network calls are real: keep the bot out of analytics and leaderboards.")
    with tempfile.TemporaryDirectory(prefix="playgoblin-", ignore_cleanup_errors=True) as scratch:
        say(f"Importing a copy of {request.project.name}...")
        leave_out = [request.out.resolve(), runs.resolve(), Path(scratch).resolve()]
        game = prepare(request.godot, request.project, Path(scratch), leave_out)
        stamp = _free_stamp(runs)
        seconds, seeds = (
            (max(taped.seconds, 1), [taped.start.seed]) if taped else (request.seconds, request.seeds)
        )
        plans = [
            RunPlan(
                game,
                runs / f"{stamp}-s{seed}",
                Mission(seed, seconds, request.config),
                display,
                wander=request.wander,
            )
            for seed in seeds
        ]
        yield Night(plans, min(jobs, len(plans)), memory, starts)


def listed_starts(config: Config, project: Path) -> list[Start]:
    """The game's own start, then each [[start]] of the settings."""
    usual = Start(scene=config.pilot.start_scene, args=config.run.args)
    starts = [usual] + [
        Start(
            f"start {number}",
            s.scene or usual.scene,
            project / s.save if s.save else None,
            usual.args + s.args,
        )
        for number, s in enumerate(config.start, 1)
    ]
    for start in starts:
        if start.scene and not (start.scene.startswith("res://") and (project / start.scene[6:]).is_file()):
            raise GoblinError(
                f"the start scene {start.scene} is not in {project}; write it as res://levels/two.tscn"
            )
        if start.save and not start.save.is_dir():
            raise GoblinError(
                f"the save {start.save} is not a folder; name a copy of the game's user:// folder"
            )
    return starts


def _remember(earlier: Sequence[Path], starts: Starts, say: Callable[[str], None]) -> Memory:
    memory, learned = Memory(), False
    for folder in find_run_folders(earlier):
        try:
            run = read_run(folder)
        except GoblinError as error:
            say(f"Not resumed: {error}")
            continue
        learned = True
        memory.learn_ground(run)
        starts.learn(run)
    if earlier and not learned:
        raise GoblinError("--resume needs the --out folder of an earlier night")
    return memory


def _read_tape(folder: Path) -> Run:
    run = read_run(folder)
    if run.start.engine != "godot" or run.start.fixed_fps != FPS:
        raise GoblinError(
            f"{folder} was not played by `goblin run`, so its inputs cannot be played frame for frame"
        )
    return run


def _settle_jobs(request: NightRequest, display: Display, say: Callable[[str], None]) -> int:
    if display == "none" and not request.headless and not request.tape:
        say("There is no display, so there will be no pictures and no mouse look. Install Xvfb for both.")
    if display == "real" and captures_mouse(request.project):
        say("This game captures the mouse, and there is no virtual display: playing one at a time. F8 stops.")
        time.sleep(3)
        return 1
    return request.jobs


def _free_stamp(runs: Path) -> str:
    while any(runs.glob((stamp := time.strftime("%Y%m%d-%H%M%S", time.gmtime())) + "-*")):
        time.sleep(0.2)
    return stamp
