"""One launch of a game, from its command line to the last line of its log."""

import math
import os
import shutil
import socket
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from playgoblin.config import Config
from playgoblin.engines.box.gaps import gaps_of, network_of
from playgoblin.engines.box.isolation import dead_proxy, isolated, keeps_its_display
from playgoblin.engines.box.relay import Relay
from playgoblin.engines.box.saves import keep_saves
from playgoblin.engines.box.scratch import OWNER
from playgoblin.engines.display import Display, virtual_display
from playgoblin.engines.ending import close_log
from playgoblin.engines.link import Listener
from playgoblin.engines.playable import Launch, NetworkAccess, Playable
from playgoblin.engines.process import GameProcess
from playgoblin.engines.starts import unscrubbed_args
from playgoblin.protocol.events import PROTOCOL, RunStart
from playgoblin.protocol.files import CODE, SAVE, copy_plain_files
from playgoblin.protocol.messages import End, LinkClosedError
from playgoblin.protocol.rules import write_rules
from playgoblin.protocol.secrets import Scrubber
from playgoblin.protocol.start import Start

SHUTDOWN_S = 10.0
MAX_SEED = 2**31
AS_REPLAY: Mapping[str, object] = {"purpose": "replay", "picture-seconds": 0}
"""The writer's flags for a launch that is not the night's own play, and takes pictures only when asked."""


@dataclass(frozen=True)
class RunPlan:
    """All that it takes to launch a game once."""

    game: Playable
    folder: Path
    config: Config
    display: Display
    _: KW_ONLY
    seed: int = 1
    seconds: float = 60.0
    """How long it is to be played. A game with a link plays for as long as it is asked to."""
    start: Start = field(default_factory=Start)
    wander: bool = False
    flags: Mapping[str, object] = field(default_factory=dict)
    """For the writer, besides the usual ones."""
    attended: bool = False
    """A person is at the controls, or will be, and ends the game."""
    keeps_saves_in: Path | None = None

    @property
    def has_link(self) -> bool:
        """Whether the game waits for requests. If not, its writer, a whole tape or a person plays it."""
        if self.wander or "record" in self.flags:
            return False
        return self.start.tape is None or self.start.tape_frames is not None

    def beside(self, suffix: str) -> Path:
        """The folder for another launch that belongs with this one."""
        return self.folder.with_name(f"{self.folder.name}-{suffix}")


@dataclass
class RunningGame:
    """A launch, as its holder sees it."""

    link: Listener
    relay: Relay | None = None
    """Brings what the game writes into its run folder."""
    is_boxed: bool = False
    """Nothing that the game buys, deletes or sends is real."""
    bot_failure: str = ""
    """What went wrong with the bot itself. It goes into the run's log."""
    ending: str = ""
    """Why the run ended, once its folder is finished."""

    @contextmanager
    def blaming_the_bot(self) -> Iterator[None]:
        """Ends the block quietly if the game goes. So does an exception, which is logged as the bot's."""
        try:
            yield
        except LinkClosedError:
            pass
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            places = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in reversed(frames))
            self.bot_failure = f"The pilot failed: {type(error).__name__}: {error}\nAt {places}"


def never() -> bool:
    return False


def run_alone(plan: RunPlan, should_stop: Callable[[], bool] = never) -> str:
    """Lets a game that has no link play to its end. Returns why the run ended."""
    with launched(plan, should_stop) as running:
        pass
    return running.ending


@contextmanager
def launched(plan: RunPlan, should_stop: Callable[[], bool] = never) -> Iterator[RunningGame]:
    """Starts the game in its box. However the block is left, the game ends and its run folder is finished.

    The link of a game that did not start raises LinkClosedError. A run that could not be written leaves no
    folder, and raises OSError.
    """
    plan.folder.mkdir(parents=True)
    holders_error: BaseException | None = None
    try:
        with Listener() as link, _boxed(plan, running := RunningGame(link), should_stop) as process:
            try:
                if plan.has_link:
                    with running.blaming_the_bot():
                        link.accept(process.is_running)
                yield running
            except Exception as error:
                holders_error = error
            except BaseException as error:  # Ctrl-C, which does not wait for the game.
                holders_error, process.interrupted = error, True
            try:
                _let_end(plan, running, process, has_failed=holders_error is not None)
            except KeyboardInterrupt as error:
                holders_error, process.interrupted = error, True
    except OSError:
        shutil.rmtree(plan.folder, ignore_errors=True)
        raise
    if holders_error:
        raise holders_error


def _let_end(plan: RunPlan, running: RunningGame, process: GameProcess, *, has_failed: bool) -> None:
    """Gives the writer time for its last lines. The process is killed after that."""
    if running.bot_failure or process.interrupted:
        return
    with suppress(LinkClosedError):
        running.link.ask(End("stopped" if has_failed else "completed"))
    process.wait(SHUTDOWN_S if plan.has_link and not plan.attended else None)


@contextmanager
def _boxed(plan: RunPlan, running: RunningGame, should_stop: Callable[[], bool]) -> Iterator[GameProcess]:
    """Runs the game's process in a new box, and then closes its log."""
    config, link = plan.config, running.link if plan.has_link else None
    write_rules(plan.folder, config)
    if plan.start.save:
        copy_plain_files(plan.start.save, plan.folder / SAVE)  # So that the run can be played again.
    with ExitStack() as stack:
        box = TemporaryDirectory(prefix="launch-", dir=plan.game.scratch, ignore_cleanup_errors=True)
        home = Path(stack.enter_context(box), "home")
        (raw := home.with_name("out") / plan.folder.name).mkdir(parents=True)
        owned = {OWNER: str(plan.game.scratch)}
        env = plan.game.environment(home) | owned
        if plan.display == "virtual":
            env["DISPLAY"] = stack.enter_context(virtual_display(os.environ | owned))
            # Xvfb shares no memory with a GPU, so Mesa's Vulkan drivers must copy each picture to it.
            env.setdefault("MESA_VK_WSI_DEBUG", "sw")
        launch = _launch(plan, link, home, raw, _network(plan, env))
        gaps = gaps_of(plan.game, launch.network, config)
        running.is_boxed = gaps.is_boxed
        if launch.network == "cut" and not plan.game.FETCHES_THROUGH_ITS_WRITER:
            env |= stack.enter_context(dead_proxy())
        game = stack.enter_context(plan.game.readied(launch))
        if game.code:
            (plan.folder / CODE).write_bytes(msgspec.json.encode(game.code))
        scrubber = Scrubber(game.places() | {home.as_posix(): "~"}, launch.args)
        running.relay = Relay(raw, plan.folder, scrubber)
        begin = partial(
            GameProcess,
            relay=running.relay,
            hang_seconds=math.inf if plan.attended else config.run.hang_seconds,
            should_stop=should_stop,
            link=link,
        )
        with _start(game, launch, env, link, begin) as process:
            yield process
        if plan.keeps_saves_in:
            keep_saves(game.saved_files(home), plan.keeps_saves_in, scrubber)
    running.ending = close_log(
        plan.folder,
        process,
        RunStart(PROTOCOL, game.engine, plan.folder.name, game.version, game=game.name, seed=plan.seed),
        running.bot_failure,
        offline=not config.run.network,
        box_gap=gaps.note(is_piloted=plan.has_link),
    )


def _network(plan: RunPlan, env: Mapping[str, str]) -> NetworkAccess:
    keeps_display = plan.display == "none" or keeps_its_display(env)
    return network_of(plan.game, plan.config, keeps_display=keeps_display)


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


def _launch(plan: RunPlan, link: Listener | None, home: Path, out: Path, network: NetworkAccess) -> Launch:
    config, start = plan.config, plan.start
    flags = {
        "out": out.as_posix(),
        "seed": start.tape_seed if start.tape else plan.seed,
        "minutes": plan.seconds / 60,
        "picture-seconds": config.run.picture_seconds,
        "start": start.name or None,
        "scene": start.scene or None,
        "save": start.save and (plan.folder / SAVE).absolute().as_posix(),
        "tape": start.tape and start.tape.absolute().as_posix(),
        "language": start.language or None,
        "window": start.window or None,
        "tape-frames": start.tape_frames,
        "tape-window": start.tape_window_px and "{}x{}".format(*start.tape_window_px),
        "wander": "true" if plan.wander else None,
        "never-press": ",".join(config.pilot.never_press) if plan.wander else None,
        "no-variables": None if config.run.variables else "true",
        "watched": _leave_watched(plan, home.with_name("watched.json")),
        "port": link and link.port,
        "token": link and link.token,
    }
    return Launch(
        display=plan.display,
        flags={name: value for name, value in (flags | dict(plan.flags)).items() if value is not None},
        home=home,
        args=unscrubbed_args(start.args, config, start.name),
        scene=start.scene,
        save=start.save,
        sound=plan.attended,
        network=network,
        web=config.web,
    )


def _leave_watched(plan: RunPlan, file: Path) -> str | None:
    """Writes what the rules need of the writer, if they need anything, and returns the file's path."""
    if (watched := plan.game.watched(plan.config)) is None:
        return None
    file.write_bytes(msgspec.json.encode(watched))
    return file.as_posix()
