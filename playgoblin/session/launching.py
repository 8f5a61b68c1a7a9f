"""Opens a game for its caller: `with open_session(plan) as game:`."""

import glob
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playgoblin.engines.launch import RunningGame, RunPlan, launched, never
from playgoblin.errors import GoblinError
from playgoblin.protocol.files import PICTURES, is_own_file
from playgoblin.protocol.messages import Flush
from playgoblin.session.session import Session


class LaunchedSession(Session):
    """A session with a game that was launched for it."""

    def __init__(self, running: RunningGame) -> None:
        super().__init__(running.link)
        self.is_boxed = running.is_boxed
        """Nothing that the game buys, deletes or sends is real."""
        self._running = running

    @property
    def ending(self) -> str:
        """Why the run ended, once the block has been left."""
        return self._running.ending

    def catch_up(self) -> None:
        """Brings all that the writer has logged so far into the run folder."""
        self.ask(Flush())
        if self._running.relay:
            self._running.relay.pass_events_on()

    def picture_file(self) -> Path | None:
        """Takes a picture, and gives its file, which lasts as long as the game runs."""
        name, relay = self.picture(), self._running.relay
        if relay is None:
            return None
        # A writer takes no second picture of a frame.
        files = (relay.raw / PICTURES).glob(glob.escape(Path(name).name) or f"*_t{self.t:.2f}.*")
        return next((file for file in files if is_own_file(file.parent, file.name)), None)


@contextmanager
def open_session(
    plan: RunPlan, should_stop: Callable[[], bool] = never, *, supervised: bool = False
) -> Iterator[LaunchedSession]:
    """Launches a game, which then waits for as long as the caller thinks.

    However the block is left, the game ends and its run folder is finished. A game that does not start raises
    GoblinError, and one that has quit, crashed or hung raises LinkClosedError at the next request.

    `supervised` is for the bot, which nobody watches. The block then ends quietly where the game is gone or
    never started, and also where it fails or gets stuck, which the run logs as the bot's fault.
    """
    if not plan.has_link:
        raise ValueError("a game that wanders, records or plays a whole tape takes no requests")
    with launched(plan, should_stop) as running:
        game = LaunchedSession(running)
        if supervised:
            from playgoblin.session.supervision import supervising  # A test does not wait for ctypes.

            with supervising(running, game, plan.config.run.hang_seconds):
                yield game
            return
        if running.link.has_started:
            yield game
            return
    raise GoblinError(f"{plan.game.name} did not start; its log is in {plan.folder}")
