"""Launches of the writer under test, and how a trial says what it found."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from playgoblin.config import Config
from playgoblin.engines.display import Display
from playgoblin.engines.launch import RunPlan, launched, never, run_alone
from playgoblin.engines.link import Listener
from playgoblin.engines.playable import Playable
from playgoblin.engines.starts import listed_starts
from playgoblin.engines.target import GameTarget
from playgoblin.protocol.events import ProcessExit, SetupError
from playgoblin.protocol.files import free_stamp
from playgoblin.protocol.messages import LinkClosedError
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import Run
from playgoblin.protocol.start import Start
from playgoblin.protocol.validate import validate_run

SEED = 7


class BreachError(Exception):
    """The writer does not do as the protocol says."""


class NotSupportedError(Exception):
    """The writer does without the optional part that a trial is about."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise BreachError(otherwise)


@dataclass(frozen=True)
class Bench:
    game: Playable
    config: Config
    start: Start
    display: Display
    out: Path

    def plan(self, name: str, seconds: float, *, start: Start | None = None, wander: bool = False) -> RunPlan:
        return RunPlan(
            self.game,
            self.out / name,
            self.config,
            self.display,
            seed=SEED,
            seconds=seconds,
            start=start or self.start,
            wander=wander,
        )

    def play(self, name: str, seconds: float, *, start: Start | None = None, wander: bool = False) -> Run:
        """Lets the writer wander, or play a whole tape."""
        run_alone(self.plan(name, seconds, start=start, wander=wander))
        return self.valid_run(name)

    @contextmanager
    def linked(self, plan: RunPlan, should_stop: Callable[[], bool] = never) -> Iterator[Listener]:
        """Launches the game for a trial to send requests to. If the game goes, its run will say why."""
        with launched(plan, should_stop) as running, suppress(LinkClosedError):
            try:
                yield running.link
            except msgspec.DecodeError as error:
                raise BreachError(f"an answer has the wrong shape: {error}") from None

    def valid_run(self, name: str) -> Run:
        """The run of that name, once its folder has been found valid."""
        folder = self.out / name
        run = read_run(folder)
        require(run.of(ProcessExit)[-1].data.cause != "failed_start", "it wrote no frame of play")
        for failure in run.of(SetupError):
            require(not failure.data.fatal, failure.detail)
        for problem in validate_run(folder):
            raise BreachError(problem)
        return run


@contextmanager
def opened_bench(target: GameTarget, config: Config, out: Path, *, headless: bool) -> Iterator[Bench]:
    start = listed_starts(config, target.folder)[0]
    with target.opened([out]) as game:
        display = "none" if headless else game.best_display()
        yield Bench(game, config, start, display, out / f"{free_stamp(out)}-runs")
