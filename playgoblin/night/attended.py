"""The pilot for a game that somebody else started."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from playgoblin.caller import Caller
from playgoblin.config import Config
from playgoblin.engines.box.relay import Relay
from playgoblin.engines.box.scratch import scratch_folder
from playgoblin.engines.link import Listener
from playgoblin.engines.targets import tell_of_scripts
from playgoblin.errors import StoppedError
from playgoblin.night.invitation import invitation
from playgoblin.pilot.mission import Mission, play
from playgoblin.protocol.files import RUNS, SUMMARY, free_stamp
from playgoblin.protocol.messages import LinkClosedError
from playgoblin.protocol.rules import write_rules
from playgoblin.protocol.secrets import Scrubber
from playgoblin.session.session import Session

WAIT_S = 30.0
CLOSING_S = 5.0


def steer_one_game(config: Config, seed: int, seconds: float, announce: Callable[[int, str], None]) -> None:
    deadline = time.monotonic() + WAIT_S
    with Listener() as link, suppress(LinkClosedError):
        announce(link.port, link.token)
        link.accept(lambda: time.monotonic() < deadline)
        tell_of_scripts(link)
        play(Session(link), Mission(seed, seconds, config))


def steer_invited_games(
    out: Path, config: Config, seeds: range, seconds: float, port: int, caller: Caller
) -> list[Path]:
    """`goblin run` with no GAME, where somebody starts each from an editor. Returns the run folders."""
    stamp = free_stamp(out / RUNS)
    folders = [out / RUNS / f"{stamp}-s{seed}" for seed in seeds]
    try:
        for seed, folder in zip(seeds, folders, strict=True):
            caller.say(
                "Waiting for a game that has the writer: press Play. Godot needs the argument --playgoblin."
            )
            _steer_invited_game(Mission(seed, seconds, config), folder, port, caller)
    except (KeyboardInterrupt, StoppedError):
        caller.stop.set()
        if not folders[0].is_dir():
            raise
    return [folder for folder in folders if folder.is_dir()]


def _steer_invited_game(mission: Mission, folder: Path, port: int, caller: Caller) -> None:
    """Waits for as long as it takes."""
    with scratch_folder() as scratch:
        relay = Relay(scratch / folder.name, folder, Scrubber())
        try:
            _invite(mission, relay.raw, port, caller)
        finally:
            deadline = time.monotonic() + CLOSING_S
            while relay.raw.is_dir() and not (relay.raw / SUMMARY).exists() and time.monotonic() < deadline:
                time.sleep(0.05)
            if relay.raw.is_dir():
                folder.mkdir(parents=True)
                write_rules(folder, mission.config)
                relay.finish()


def _invite(mission: Mission, out: Path, port: int, caller: Caller) -> None:
    with Listener(port) as link, suppress(LinkClosedError):
        flags = {"port": link.port, "token": link.token, "out": out.as_posix(), "seed": mission.seed}
        flags |= {"minutes": mission.seconds / 60, "network": "open" if mission.config.run.network else "cut"}
        with invitation(flags) as refresh:

            def keep_waiting() -> bool:
                refresh()
                _heed(caller)
                return True

            link.accept(keep_waiting)
        tell_of_scripts(link)
        caller.say("Playing. Ctrl-C stops and reports.")
        play(Session(link), mission, lambda seconds: _heed(caller))


def _heed(caller: Caller) -> None:
    if caller.stop.is_set():
        raise StoppedError
