"""Spreads runs over cores. Each wave learns from the ones before, so the number of jobs changes nothing."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from pathlib import Path
from typing import Any

from playgoblin.night.planning import NightPlan
from playgoblin.night.playing import Hand, HandPlayer, Launched
from playgoblin.night.starts.dealer import Dealer

WAVE_SIZES = (4, 4, 8)
LATER_WAVE_SIZE = 16
POLL_S = 0.2
STOPPED, CUT_SHORT = 1, 2
OBJECTS_A_COLLECTION = 50_000
"""Python's own 700 has a worker search the pilot's whole map for garbage again and again."""

_shared: dict[str, Any] = {}
_playing = threading.Lock()


def play_waves(
    plan: NightPlan,
    dealer: Dealer,
    progress: Callable[[float], None],
    is_at_limit: Callable[[], bool],
    stop: threading.Event,
) -> list[Path]:
    """Returns the run folders. At the limit, running games are cut short.

    `progress` is told the game-seconds done so far. `stop` is set if the user stops a game from its window,
    or sends it a signal.
    """
    context = multiprocessing.get_context("spawn")
    halt, seconds = context.RawValue("b", 0), context.RawArray("d", len(plan.seeds))
    all_waves = list(waves(len(plan.seeds), plan.players if plan.players > 1 else None))
    folders: list[Path] = []

    def poll() -> None:
        progress(sum(seconds))
        if halt.value == STOPPED:
            stop.set()
        if not halt.value and is_at_limit():
            halt.value = CUT_SHORT

    def play(wave: range) -> list[Launched]:
        hands = dealer.deal(plan.seeds[wave.start : wave.stop])
        futures = [pool.submit(_work, index, hand) for index, hand in zip(wave, hands, strict=True)]
        pending = set(futures)
        while pending:
            done, pending = wait(pending, POLL_S)
            if any(launch.ending == "stopped" for future in done for launch in future.result()):
                halt.value = STOPPED
            poll()
        return [launch for future in futures for launch in future.result()]

    workers = min(plan.jobs, max(map(len, all_waves)))
    with ProcessPoolExecutor(workers, context, _start_worker, (halt, seconds)) as pool:
        try:
            for wave in all_waves:
                poll()
                if halt.value:
                    break
                dealer.learn(launches := play(wave))
                folders += [launch.folder for launch in launches]
                # Where no game of a wave starts, no later seed will fare better.
                if {launch.ending for launch in launches} == {"failed_start"}:
                    break
        except BaseException:
            halt.value = STOPPED
            raise
    return folders


def waves(runs: int, size: int | None = None) -> Iterator[range]:
    """Small at first, while there is most to learn; then wide enough for a big machine."""
    start, sizes = 0, iter(WAVE_SIZES)
    while start < runs:
        end = min(runs, start + (size or next(sizes, LATER_WAVE_SIZE)))
        yield range(start, end)
        start = end


def _start_worker(stop: Any, seconds: Any) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGBREAK", signal.SIGINT)):
        signal.signal(number, lambda *_: setattr(stop, "value", STOPPED))
    gc.set_threshold(OBJECTS_A_COLLECTION)
    _shared.update(stop=stop, seconds=seconds)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    """A parent that is killed outright cannot end its workers, nor their games."""
    if parent := multiprocessing.parent_process():
        parent.join()
        _shared["stop"].value = STOPPED
        with _playing:
            os._exit(1)


def _should_stop() -> bool:
    return bool(_shared["stop"].value)


def _work(index: int, hand: Hand) -> list[Launched]:
    def progress(seconds: float) -> None:
        _shared["seconds"][index] = seconds

    with _playing:
        return HandPlayer(hand, _should_stop, progress).play()
