"""Spreads runs over cores. Each wave learns from the ones before, so the number of jobs changes nothing."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from playgoblin.analysis.derived.game_events import LEVEL_START
from playgoblin.engines.launch import RunPlan
from playgoblin.errors import GoblinError
from playgoblin.night.dealing import Dealer, Hand
from playgoblin.night.playing import play_run
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.world.rescue import WORTH_A_LAUNCH_S
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import TAPE_FPS
from playgoblin.protocol.start import Start

WAVE_SIZES = (4, 4, 8)
LATER_WAVE_SIZE = 16
POLL_S = 0.2
STOPPED, CUT_SHORT = 1, 2
DEAD_ENDS = ("trapped", "game_over", "fell", "stalled", "quit")
LEAST_PLAYED_S = 10.0
"""A run that meets a dead end is launched again, if it has had so much time."""
MAX_LAUNCHES = 4

_shared: dict[str, Any] = {}
_playing = threading.Lock()


class _Launched(NamedTuple):
    folder: Path
    start: Start
    ending: str


class Waves:
    def __init__(self, plans: Sequence[RunPlan], jobs: int, dealer: Dealer, players: int = 1) -> None:
        self.plans = plans
        self.folders: list[Path] = []
        self.jobs = jobs if players == 1 else players
        self._together = players if players > 1 else None
        self.dealer = dealer
        self._context = multiprocessing.get_context("spawn")
        self._stop = self._context.RawValue("b", 0)
        self._seconds = self._context.RawArray("d", len(plans))

    def play(
        self, progress: Callable[[float], None], is_at_limit: Callable[[], bool], stop: threading.Event
    ) -> None:
        """`progress` is told the game-seconds done so far. At the limit, running games are cut short.

        `stop` is set if the user stops a game from its window, or sends it a signal.
        """

        def poll() -> None:
            progress(sum(self._seconds))
            if self._stop.value == STOPPED:
                stop.set()
            if not self._stop.value and is_at_limit():
                self._stop.value = CUT_SHORT

        workers = min(self.jobs, max(map(len, waves(len(self.plans), self._together))))
        with ProcessPoolExecutor(workers, self._context, _start_worker, (self._stop, self._seconds)) as pool:
            try:
                for wave in waves(len(self.plans), self._together):
                    poll()
                    if self._stop.value or not self._play_wave(pool, wave, poll):
                        break
            except BaseException:
                self._stop.value = STOPPED
                raise

    def _play_wave(self, pool: ProcessPoolExecutor, wave: range, poll: Callable[[], None]) -> bool:
        runs = self.dealer.deal([self.plans[index] for index in wave], is_first_wave=not wave.start)
        again = self.dealer.finds_starts
        futures = [pool.submit(_work, index, hand, again) for index, hand in zip(wave, runs, strict=True)]
        pending = set(futures)
        while pending:
            done, pending = wait(pending, POLL_S)
            if any(own.ending == "stopped" for future in done for own in future.result()):
                self._stop.value = STOPPED
            poll()
        launched = [own for future in futures for own in future.result()]
        self.folders += [own.folder for own in launched]
        self.dealer.learn([(own.folder, own.start) for own in launched])
        # Where no game of a wave starts, no later seed will fare better.
        return {own.ending for own in launched} != {"failed_start"}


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


def _work(index: int, hand: Hand, launches_again: bool) -> list[_Launched]:
    launched: list[_Launched] = []
    (plans, memory, spare), done, played, relaunches = hand, 0.0, 0.0, 0
    whole = sum(plan.seconds for plan in plans)

    def progress(t: float) -> None:
        nonlocal played
        played, _shared["seconds"][index] = t, min(done + t, whole)

    for plan in plans:
        if _should_stop() or (launched and launched[-1].ending == "stopped"):
            break
        with _playing:
            launched.append(
                _Launched(
                    plan.folder,
                    plan.start,
                    play_run(plan, _should_stop, progress, memory=memory, relaunches=relaunches),
                )
            )
        done, played = done + played, 0
        may_go_on = (
            launches_again and not plan.start.name.startswith(LEVEL_START) and len(plans) < MAX_LAUNCHES
        )
        if (
            may_go_on
            and launched[-1].ending in DEAD_ENDS
            and (rest := _the_rest_of(plan, plans[0].beside(str(len(plans) + 1)), memory))
        ):
            plans.append(rest)
            relaunches += 1
        elif spare and plan is plans[-1] and whole - done >= WORTH_A_LAUNCH_S:
            plans.append(replace(spare, seconds=whole - done))
            spare = None
    progress(whole)
    return launched


def _the_rest_of(plan: RunPlan, folder: Path, memory: Memory) -> RunPlan | None:
    """A new launch for the time that is left, which knows what ended the last."""
    with suppress(GoblinError):
        played = (run := read_run(plan.folder)).seconds - (plan.start.tape_frames or 0) / TAPE_FPS
        if played >= LEAST_PLAYED_S and plan.seconds - played >= WORTH_A_LAUNCH_S:
            memory.learn(run)
            return replace(plan, folder=folder, seconds=plan.seconds - played, keeps_saves_in=None)
    return None
