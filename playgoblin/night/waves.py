"""Spreads runs over cores. Each wave learns from the ones before, so the number of jobs changes nothing."""

import multiprocessing
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from pathlib import Path

from playgoblin.analysis.derived.game_events import LAW_START
from playgoblin.night.law_runs import law_hands
from playgoblin.night.planning import NightPlan
from playgoblin.night.playing import Launched
from playgoblin.night.starts.dealer import Dealer
from playgoblin.night.worker import CUT_SHORT, STOPPED, play_hand, start_worker

WAVE_SIZES = (4, 4, 8)
LATER_WAVE_SIZE = 16
POLL_S = 0.2


def play_waves(
    plan: NightPlan,
    dealer: Dealer,
    progress: Callable[[float], None],
    is_at_limit: Callable[[], bool],
    stop: threading.Event,
    is_enough: Callable[[list[Path]], bool] = lambda wave: False,
) -> list[Path]:
    """Returns the run folders. At the limit, running games are cut short.

    `is_enough` is given each wave's folders, and says whether to play no more.

    `progress` is told the game-seconds done so far. `stop` is set if the user stops a game from its window,
    or sends it a signal.
    """
    context = multiprocessing.get_context("spawn")
    # The runs for the laws tell their seconds to a last place, which nobody reads.
    halt, seconds = context.RawValue("b", 0), context.RawArray("d", len(plan.seeds) + 1)
    all_waves = list(waves(len(plan.seeds), plan.players if plan.players > 1 else None))
    folders: list[Path] = []

    def poll() -> None:
        progress(sum(seconds[:-1]))
        if halt.value == STOPPED:
            stop.set()
        if not halt.value and is_at_limit():
            halt.value = CUT_SHORT

    def play(wave: range) -> list[Launched]:
        hands = dealer.deal(plan.seeds[wave.start : wave.stop])
        futures = [pool.submit(play_hand, index, hand) for index, hand in zip(wave, hands, strict=True)]
        for hand in law_hands(plan, plan.seeds[wave.start : wave.stop]):
            futures.append(pool.submit(play_hand, len(plan.seeds), hand))
        pending = set(futures)
        while pending:
            done, pending = wait(pending, POLL_S)
            if any(launch.ending == "stopped" for future in done for launch in future.result()):
                halt.value = STOPPED
            poll()
        return [launch for future in futures for launch in future.result()]

    workers = min(plan.jobs, max(map(len, all_waves)))
    with ProcessPoolExecutor(workers, context, start_worker, (halt, seconds)) as pool:
        try:
            for wave in all_waves:
                poll()
                if halt.value:
                    break
                launches = play(wave)
                dealer.learn([launch for launch in launches if launch.start.name != LAW_START])
                folders += [launch.folder for launch in launches]
                # Where no game of a wave starts, no later seed will fare better.
                if {launch.ending for launch in launches} == {"failed_start"}:
                    break
                if is_enough([launch.folder for launch in launches]):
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
