"""A process that plays hands. It imports the pilot only once it is set up, which makes that cheaper."""

import multiprocessing
import os
import signal
import threading
from typing import TYPE_CHECKING, Any

from playgoblin.batch_work import prepare_for_batch_work

if TYPE_CHECKING:
    from playgoblin.night.playing import Hand, Launched

STOPPED, CUT_SHORT = 1, 2

_shared: dict[str, Any] = {}
_playing = threading.Lock()


def start_worker(stop: Any, seconds: Any) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGBREAK", signal.SIGINT)):
        signal.signal(number, lambda *_: setattr(stop, "value", STOPPED))
    prepare_for_batch_work()
    _shared.update(stop=stop, seconds=seconds)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def play_hand(index: int, hand: "Hand") -> "list[Launched]":
    from playgoblin.night.playing import HandPlayer

    def progress(seconds: float) -> None:
        _shared["seconds"][index] = seconds

    with _playing:
        return HandPlayer(hand, _should_stop, progress).play()


def _leave_with_parent() -> None:
    """A parent that is killed outright cannot end its workers, nor their games."""
    if parent := multiprocessing.parent_process():
        parent.join()
        _shared["stop"].value = STOPPED
        with _playing:
            os._exit(1)


def _should_stop() -> bool:
    return bool(_shared["stop"].value)
