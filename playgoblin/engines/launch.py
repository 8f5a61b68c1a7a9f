"""One launch of a game, from its command line to the last line of its log."""

import math
import os
import shutil
import socket
import traceback
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from playgoblin.engines.box.gaps import gaps_of, network_of
from playgoblin.engines.box.isolation import dead_proxy, isolated, keeps_its_display
from playgoblin.engines.box.relay import Relay
from playgoblin.engines.box.saves import keep_saves
from playgoblin.engines.box.scratch import OWNER
from playgoblin.engines.display import Display, virtual_display
from playgoblin.engines.ending import close_log
from playgoblin.engines.link import Listener
from playgoblin.engines.playable import Launch, Network, Playable
from playgoblin.engines.process import GameProcess
from playgoblin.engines.starts import unscrubbed_args
from playgoblin.pilot.mission import Mission, play
from playgoblin.protocol.events import PROTOCOL, RunStart
from playgoblin.protocol.files import CODE, SAVE, copy_plain_files
from playgoblin.protocol.messages import Link, LinkClosedError
from playgoblin.protocol.rules import write_rules
from playgoblin.protocol.secrets import Scrubber
from playgoblin.protocol.start import Start
from playgoblin.session.session import Session

SHUTDOWN_S = 10.0


@dataclass(frozen=True)
class RunPlan:
    game: Playable
    folder: Path
    mission: Mission
    display: Display
    start: Start = field(default_factory=Start)
    wander: bool = False
    pilot: Callable[[Link], None] | None = None
    """Plays in the explorer's place."""
    flags: Mapping[str, object] = field(default_factory=dict)
    """For the writer, besides the usual ones."""
    attended: bool = False
    """A person is at the controls, or will be, and ends the game."""
    keeps_saves_in: Path | None = None

    @property
    def piloted(self) -> bool:
        if self.wander or "record" in self.flags:
            return False
        return self.start.tape is None or self.start.tape_frames is not None


def play_run(
    plan: RunPlan,
    should_stop: Callable[[], bool] = lambda: False,
    progress: Callable[[float], None] = lambda t: None,
) -> str:
    """Returns why the run ended. One that could not be written leaves no folder, and raises OSError."""
    game, config = plan.game, plan.mission.config
    plan.folder.mkdir(parents=True)
    try:
        write_rules(plan.folder, config)
        if plan.start.save:
            copy_plain_files(plan.start.save, plan.folder / SAVE)  # So that the run can be played again.
        with TemporaryDirectory(prefix="launch-", dir=game.scratch, ignore_cleanup_errors=True) as box:
            process, failure, gap = _play_in(Path(box), plan, should_stop, progress)
        start = RunStart(
            PROTOCOL, game.engine, plan.folder.name, game.version, game=game.name, seed=plan.mission.seed
        )
        return close_log(plan.folder, process, start, failure, offline=not config.run.network, box_gap=gap)
    except OSError:
        shutil.rmtree(plan.folder, ignore_errors=True)
        raise


def _play_in(
    box: Path, plan: RunPlan, should_stop: Callable[[], bool], progress: Callable[[float], None]
) -> tuple[GameProcess, str, str]:
    """Also returns what went wrong with the pilot itself, and what the report must say of the box."""
    failure, home, raw = "", box / "home", box / "out" / plan.folder.name
    raw.mkdir(parents=True)
    with ExitStack() as stack:
        owned = {OWNER: str(plan.game.scratch)}
        env = plan.game.environment(home) | owned
        if plan.display == "virtual":
            env["DISPLAY"] = stack.enter_context(virtual_display(os.environ | owned))
            # Xvfb shares no memory with a GPU, so Mesa's Vulkan drivers must copy each picture to it.
            env.setdefault("MESA_VK_WSI_DEBUG", "sw")
        link = stack.enter_context(Listener()) if plan.piloted else None
        launch = _launch(plan, link, home, raw, _network(plan, env))
        gaps = gaps_of(plan.game, launch.network, plan.mission.config)
        plan = replace(plan, mission=replace(plan.mission, is_boxed=gaps.is_boxed))
        # The browser's writer fetches a page's scripts itself, through the user's own proxy.
        if launch.network == "cut" and plan.game.engine != "web":
            env |= stack.enter_context(dead_proxy())
        game = stack.enter_context(plan.game.readied(launch))
        if game.code:
            (plan.folder / CODE).write_bytes(msgspec.json.encode(game.code.without_source()))
        scrubber = Scrubber(game.places() | {home.as_posix(): "~"}, launch.args)
        relay = Relay(raw, plan.folder, scrubber)
        hang_seconds = math.inf if plan.attended else plan.mission.config.run.hang_seconds
        begin = partial(GameProcess, relay=relay, hang_seconds=hang_seconds, should_stop=should_stop)
        with _start(game, launch, env, link, begin) as process:
            if link:
                failure = _fly(plan, link, process, progress)
                if process.hung_for and link.is_pilots_turn:
                    failure = f"The pilot kept the game waiting for {process.hung_for:.0f} s."
            process.wait(0 if failure else SHUTDOWN_S if link and not plan.attended else None)
        if plan.keeps_saves_in and (saves := game.save_folder(home)):
            keep_saves(saves, plan.keeps_saves_in, scrubber)
    return process, failure, gaps.note(is_piloted=plan.piloted)


def _network(plan: RunPlan, env: Mapping[str, str]) -> Network:
    keeps_display = plan.display == "none" or keeps_its_display(env)
    return network_of(plan.game, plan.mission.config, keeps_display=keeps_display)


def _start(
    game: Playable,
    launch: Launch,
    env: dict[str, str],
    link: Listener | None,
    begin: Callable[..., GameProcess],
) -> GameProcess:
    command = game.command(launch)
    if launch.network != "isolated":
        return begin(command, env)
    if link is None:
        return begin(isolated(command), env)
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            process = begin(isolated(command, link.port, theirs.fileno()), env, pass_fds=[theirs.fileno()])
        link.listen_in_namespace(ours)
    return process


def _launch(plan: RunPlan, link: Listener | None, home: Path, out: Path, network: Network) -> Launch:
    mission, start = plan.mission, plan.start
    flags = {
        "out": out.as_posix(),
        "seed": start.tape_seed if start.tape else mission.seed,
        "minutes": mission.seconds / 60,
        "picture-seconds": 0 if mission.glance else mission.config.run.picture_seconds,
        "start": start.name or None,
        "scene": start.scene or None,
        "save": start.save and (plan.folder / SAVE).absolute().as_posix(),
        "tape": start.tape and start.tape.absolute().as_posix(),
        "language": start.language or None,
        "window": start.window or None,
        "tape-frames": start.tape_frames,
        "wander": "true" if plan.wander else None,
        "never-press": ",".join(mission.config.pilot.never_press) if plan.wander else None,
        "port": link and link.port,
        "token": link and link.token,
    }
    return Launch(
        display=plan.display,
        flags={name: value for name, value in (flags | dict(plan.flags)).items() if value is not None},
        home=home,
        args=unscrubbed_args(start.args, mission.config, start.name),
        scene=start.scene,
        save=start.save,
        sound=plan.attended,
        network=network,
        web=mission.config.web,
    )


def _fly(plan: RunPlan, link: Listener, process: GameProcess, progress: Callable[[float], None]) -> str:
    """Returns what went wrong with the pilot itself, if anything did."""
    try:
        link.accept(process.is_running)
        if plan.pilot:
            plan.pilot(link)
        else:
            play(Session(link), plan.mission, progress)
    except LinkClosedError:
        pass
    except Exception as error:  # The bot's fault is reported as the bot's, and the night goes on.
        frames = traceback.extract_tb(error.__traceback__)
        places = (f"{Path(frame.filename).name}:{frame.lineno}" for frame in reversed(frames))
        return f"The pilot failed: {type(error).__name__}: {error}\nAt {' < '.join(places)}"
    return ""
