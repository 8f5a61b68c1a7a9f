"""One launch of a game, from its command line to the last line of its log."""

import shutil
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from playgoblin.config import Config
from playgoblin.engines.display import Display, virtual_display
from playgoblin.engines.ending import close_log
from playgoblin.engines.godot import GodotGame, sandbox
from playgoblin.engines.link import Listener
from playgoblin.engines.process import GameProcess
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.messages import LinkClosedError
from playgoblin.pilot.pilot import play
from playgoblin.runfolder.events import PROTOCOL, Origin, RunStart

SHUTDOWN_S = 10.0


@dataclass(frozen=True)
class RunPlan:
    game: GodotGame
    folder: Path
    seed: int
    seconds: float
    config: Config
    display: Display
    source: Literal["pilot", "wander", "tape"] = "pilot"
    tape: Path | None = None
    origin: Origin = field(default_factory=Origin)
    memory: Memory = field(default_factory=Memory)


def play_run(
    plan: RunPlan,
    should_stop: Callable[[], bool] = lambda: False,
    progress: Callable[[float], None] = lambda t: None,
) -> str:
    """Returns why the run ended."""
    plan.folder.mkdir(parents=True)
    failure = ""
    with ExitStack() as stack:
        home = plan.game.project.parent / f"home-{plan.folder.name}"
        stack.callback(shutil.rmtree, home, ignore_errors=True)
        env = sandbox(home)
        if plan.display == "virtual":
            env["DISPLAY"] = stack.enter_context(virtual_display())
        link = stack.enter_context(Listener()) if plan.source == "pilot" else None
        command = plan.game.command(plan.display, _flags(plan, link), plan.origin.args)
        hang_seconds = plan.config.run.hang_seconds
        process = GameProcess(command, env, plan.folder, hang_seconds=hang_seconds, should_stop=should_stop)
        with process:
            if link:
                failure = _fly(plan, link, process, progress)
            process.wait(0 if failure else SHUTDOWN_S if link else None)
    start = RunStart(
        PROTOCOL, "godot", plan.folder.name, plan.game.version, game=plan.game.name, seed=plan.seed
    )
    return close_log(plan.folder, process, start, failure)


def _flags(plan: RunPlan, link: Listener | None) -> dict[str, object]:
    flags: dict[str, object] = {
        "out": plan.folder.absolute(),
        "seed": plan.seed,
        "minutes": plan.seconds / 60,
        "picture-seconds": plan.config.run.picture_seconds,
    }
    if link:
        return flags | {"port": link.port, "token": link.token}
    return flags | ({"tape": plan.tape.absolute().as_posix()} if plan.tape else {"wander": "true"})


def _fly(plan: RunPlan, link: Listener, process: GameProcess, progress: Callable[[float], None]) -> str:
    """Returns what went wrong with the pilot itself, if anything did."""
    try:
        link.accept(process.is_running)
        play(link, plan.config, plan.memory, seed=plan.seed, seconds=plan.seconds, progress=progress)
    except LinkClosedError:
        pass
    except Exception as error:  # The bot's fault is reported as the bot's, and the night goes on.
        frames = traceback.extract_tb(error.__traceback__)
        places = (f"{Path(frame.filename).name}:{frame.lineno}" for frame in reversed(frames))
        return f"The pilot failed: {type(error).__name__}: {error}\nAt {' < '.join(places)}"
    return ""
