"""The games that an agent has open. Each has one thread, on which the calls to it take turns."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING, TypeVar

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from playgoblin.caller import Caller
from playgoblin.errors import StoppedError
from playgoblin.mcp.jobs import call

if TYPE_CHECKING:
    from playgoblin.driving.game import Game

T = TypeVar("T")

MAX_OPEN = 4
"""Each is an engine or a browser, and an agent may forget to close them."""
PROGRESS_S = 1.0
"""Real time between two reports of progress."""

open_games: dict[int, "OpenGame"] = {}
_ids = count(1)


class OpenGame:
    def __init__(self, path: str) -> None:
        if len(open_games) >= MAX_OPEN:
            raise ToolError(f"at most {MAX_OPEN} games can be open. Close one of {_listed()}")
        self.id, self.path = next(_ids), path
        self._game: Game | None = None
        self._thread = ThreadPoolExecutor(1)
        open_games[self.id] = self

    async def launch(self, ctx: Context, launch: Callable[[], "Game"]) -> None:
        def job(caller: Caller) -> None:
            caller.say("Opening the game. A first import may take minutes.")
            self._game = launch()

        await call(ctx, "open", job, self._thread)

    async def use(self, ctx: Context, command: str, job: Callable[["Game"], T]) -> T:
        """Runs the job once the earlier ones are done. Cancelling cuts it short, and keeps the game open."""

        def in_turn(caller: Caller) -> T:
            if self._game is None:
                raise ToolError(f"game {self.id} is not open")
            with _heeding(caller, self._game):
                return job(self._game)

        return await call(ctx, command, in_turn, self._thread)

    def discard(self, *, wait: bool = False) -> None:
        """Ends the game, once its thread is free."""
        if open_games.pop(self.id, None):
            self._thread.submit(self._close)
            self._thread.shutdown(wait)

    def _close(self) -> None:
        game, self._game = self._game, None
        if game:
            game.close()


def open_game_with(game_id: int | None) -> OpenGame:
    """Gives the game with that id. None will do where just one is open."""
    if game_id is None and len(open_games) == 1:
        return next(iter(open_games.values()))
    if game_id in open_games:
        return open_games[game_id]
    if not open_games:
        raise ToolError("no game is open; call playgoblin_open")
    raise ToolError(f"give the game_id of an open game: {_listed()}")


def discard_all() -> None:
    for game in list(open_games.values()):
        game.discard(wait=True)


def _listed() -> str:
    return ", ".join(f"{game.id} ({game.path})" for game in open_games.values())


@contextmanager
def _heeding(caller: Caller, game: "Game") -> Iterator[None]:
    """Has the game report its progress between frames, and raise StoppedError there once it is cancelled."""
    told = time.monotonic()

    def heed() -> None:
        nonlocal told
        if caller.stop.is_set():
            raise StoppedError
        if time.monotonic() - told >= PROGRESS_S:
            told = time.monotonic()
            caller.say(f"At {game.time:.0f} s of game time")

    heed()
    game.observers.append(heed)
    try:
        yield
    finally:
        game.observers.clear()
