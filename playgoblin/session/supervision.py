"""Keeps a bot that fails, or never returns, from costing a night more than one run."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from playgoblin.engines.launch import RunningGame
from playgoblin.session.session import Session

POLL_S = 0.5
LEAST_PATIENCE_S = 30.0
"""A short limit for the game's hangs does not hurry the bot, which may plan for seconds."""


class StuckError(Exception):
    """Raised in the thread of a bot that has let no frame pass for too long."""

    def __str__(self) -> str:
        return "it kept the game waiting, and was stopped"


@contextmanager
def supervising(running: RunningGame, game: Session, hang_seconds: float) -> Iterator[None]:
    """Ends the block if it fails or gets stuck, and has the run say so and where."""
    bot, is_done = ctypes.c_ulong(threading.get_ident()), threading.Event()

    def watch() -> None:
        # Counted in polls, so that a laptop's sleep is not held against the bot.
        stuck_s, last_frame, last_awaited = 0.0, game.state.frame, running.link.awaited
        while not is_done.wait(POLL_S):
            frame, awaited = game.state.frame, running.link.awaited
            if frame != last_frame:
                stuck_s = 0.0
            elif awaited is None or awaited != last_awaited:  # One long wait for an answer is the game's.
                stuck_s += POLL_S
            last_frame, last_awaited = frame, awaited
            if stuck_s > max(hang_seconds, LEAST_PATIENCE_S):
                # A signal would reach only the main thread, and replays run in others.
                ctypes.pythonapi.PyThreadState_SetAsyncExc(bot, ctypes.py_object(StuckError))
                stuck_s = 0.0

    watcher = threading.Thread(target=watch, daemon=True)
    with running.blaming_the_bot():
        watcher.start()
        try:
            yield
        finally:
            is_done.set()
            watcher.join()
