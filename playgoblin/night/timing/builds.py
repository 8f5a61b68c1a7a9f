"""The things that can be timed: a game with a writer, or a launch command."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from playgoblin.config import Config
from playgoblin.engines.box.gaps import LET_OUT, NOT_ISOLATED
from playgoblin.engines.box.home import throwaway_home
from playgoblin.engines.box.isolation import can_isolate, dead_proxy, isolated, keeps_its_display
from playgoblin.engines.box.relay import Relay
from playgoblin.engines.box.scratch import OWNER, scratch_folder
from playgoblin.engines.commands import split_command
from playgoblin.engines.display import Display
from playgoblin.engines.ending import close_log
from playgoblin.engines.launch import AS_REPLAY, RunPlan
from playgoblin.engines.playable import NetworkAccess, Playable
from playgoblin.engines.process import GameProcess
from playgoblin.engines.starts import unscrubbed_args
from playgoblin.errors import GoblinError
from playgoblin.night.input_trial import try_input
from playgoblin.night.playing import play_run
from playgoblin.protocol.events import RunStart
from playgoblin.protocol.files import EVENTS
from playgoblin.protocol.rules import write_rules
from playgoblin.protocol.secrets import Scrubber
from playgoblin.protocol.start import Start

OUT = "{out}"


@dataclass(frozen=True)
class Scenario:
    name: str
    start: Start
    """Its tape is None for a launch command that plays by itself."""
    seconds: float
    unplayed: str = ""
    """Why its tape never gets into play, if it does not."""


@dataclass(frozen=True)
class GameBuild:
    game: Playable
    config: Config
    display: Display

    def record(self, start: Start, seconds: float, folder: Path, should_stop: Callable[[], bool]) -> None:
        """Lets the pilot play, to get a tape."""
        plan = RunPlan(self.game, folder, self.config, self.display, seconds=seconds, start=start)
        play_run(replace(plan, flags=AS_REPLAY), should_stop)
        try_input(plan, [folder], should_stop)

    def play(self, scenario: Scenario, folder: Path, should_stop: Callable[[], bool]) -> None:
        flags = {"purpose": "timing", "draw": "all"}
        plan = RunPlan(
            self.game,
            folder,
            self.config,
            self.display,
            seconds=scenario.seconds,
            start=scenario.start,
            flags=flags,
        )
        play_run(plan, should_stop)


@dataclass(frozen=True)
class CommandBuild:
    """It runs where it lies, with a throwaway home and no network."""

    command: str
    config: Config

    @property
    def network(self) -> NetworkAccess:
        if self.config.run.network:
            return "open"
        return "isolated" if can_isolate() and keeps_its_display(os.environ) else "cut"

    @property
    def box_gap(self) -> str:
        """How its launches are less boxed than usual, if they are."""
        return {"open": LET_OUT, "cut": f"{NOT_ISOLATED}, so only its proxy variables led nowhere."}.get(
            self.network, ""
        )

    def play(self, scenario: Scenario, folder: Path, should_stop: Callable[[], bool]) -> None:
        folder.mkdir(parents=True)
        write_rules(folder, self.config)
        with scratch_folder() as scratch, ExitStack() as stack:
            home, network = scratch / "home", self.network
            env = throwaway_home(home) | {OWNER: str(scratch)}
            if network == "cut":
                env |= stack.enter_context(dead_proxy())
            words = split_command(self.command)
            args = unscrubbed_args(scenario.start.args, self.config, scenario.name)
            relay = Relay(scratch / folder.name, folder, Scrubber({home.as_posix(): "~"}, [*words, *args]))
            relay.raw.mkdir()
            values = {
                OUT: str(relay.raw),
                "{tape}": str((scenario.start.tape or Path()).absolute()),
                "{scenario}": scenario.name,
            }
            for name, value in values.items():
                words = [word.replace(name, value) for word in words]
            with GameProcess(
                isolated([*words, *args]) if network == "isolated" else [*words, *args],
                env,
                relay,
                hang_seconds=self.config.run.hang_seconds,
                should_stop=should_stop,
            ) as process:
                process.wait()
        if not (folder / EVENTS).is_file() and not should_stop():
            last = f": {process.tail[-1][:200]}" if process.tail else ""
            raise GoblinError(
                f"{words[0]} ended with code {process.code} and wrote no {EVENTS} into {OUT}{last}"
            )
        if process.code:
            close_log(folder, process, RunStart(protocol=2, engine=""), "")


TimedBuild = GameBuild | CommandBuild
