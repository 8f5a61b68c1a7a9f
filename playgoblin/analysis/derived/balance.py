"""How hard each level is over many seeds, from the game's own events."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, stdev

import numpy as np
from msgspec import Struct

from playgoblin.analysis.derived.frame_times import batches
from playgoblin.analysis.derived.game_events import is_scene, own_play_began, scenario_name, stays, value_of
from playgoblin.config import Config
from playgoblin.protocol.events import Vec
from playgoblin.protocol.run import Run

Z_95 = 1.96
FALSE_DIPS = 0.01
"""The chance that a curve of equally hard levels gets a mark."""
LEAST_DIP = 0.05
MAX_DEATHS_A_SCENE = 2000


class Estimate(Struct, frozen=True):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


class LevelBalance(Struct, frozen=True, kw_only=True):
    scenario: str
    scene: str
    attempts: int
    difficulty: Estimate
    """The share of attempts with a death, or that did not finish."""
    survival: Estimate
    deaths: Estimate | None
    score: Estimate | None
    seconds_to_finish: Estimate | None
    easier: bool
    """Than the level before, by more than chance."""


class TickCost(Struct, frozen=True):
    scenario: str
    runs: int
    mean_ms: float
    p99_ms: float


@dataclass(frozen=True)
class _Attempt:
    order: int
    deaths: int
    score: float | None
    finished_in: float | None
    cut_short_at: float | None
    """How long it had lasted, if the run ended in it."""


class Attempts:
    def __init__(self, config: Config) -> None:
        self.deaths: dict[str, list[Vec]] = {}
        self._config = config
        self._attempts: dict[str, dict[str, list[_Attempt]]] = {}
        self._ticks: dict[str, list[tuple[float, float]]] = {}

    def add(self, run: Run) -> None:
        death, completion = self._config.perf.death_event, self._config.perf.completion_event
        score, scenario = self._config.balance.score_event, scenario_name(run)
        events = run.named(death, completion, score)
        times = [event.t for event in events]
        began = own_play_began(run)
        for order, (scene, arrived, left) in enumerate(stays(run)):
            if left < began:
                continue
            meanwhile = events[bisect_left(times, arrived) : bisect_right(times, left)]
            in_scene = [event for event in meanwhile if event.scene == scene]
            scores = [value for e in in_scene if e.type == score and (value := value_of(e)) is not None]
            attempt = _Attempt(
                order,
                sum(event.type == death for event in in_scene),
                scores[-1] if scores else None,
                next((event.t - arrived for event in in_scene if event.type == completion), None),
                left - arrived if left >= run.seconds else None,
            )
            self._attempts.setdefault(scenario, {}).setdefault(scene, []).append(attempt)
        for event in (event for event in events if event.type == death and event.t >= began):
            places = self.deaths.setdefault(event.scene, [])
            if len(places) < MAX_DEATHS_A_SCENE and (place := event.pos or run.position_at(event.t)):
                places.append(place)
        if scenario and (ms := [ms for batch in batches(run) for ms in batch.data.ms]):
            self._ticks.setdefault(scenario, []).append((fmean(ms), float(np.percentile(ms, 99))))

    def levels(self) -> list[LevelBalance]:
        curves = sorted(self._attempts.items())
        return [level for scenario, scenes in curves for level in _curve(scenario, self._in_order(scenes))]

    def ticks(self) -> list[TickCost]:
        """Returns the cost of a tick in each scenario's median run."""
        return [
            TickCost(name, len(runs), *np.median(runs, axis=0).round(3).tolist())
            for name, runs in sorted(self._ticks.items())
        ]

    def _in_order(self, scenes: dict[str, list[_Attempt]]) -> dict[str, list[_Attempt]]:
        if listed := self._config.balance.levels:
            return {
                scene: scenes[scene] for name in listed for scene in sorted(scenes) if is_scene(scene, name)
            }
        levels = [
            scene
            for scene, tries in scenes.items()
            if any(a.deaths or a.finished_in is not None for a in tries)
        ]
        levels.sort(key=lambda scene: (min(a.order for a in scenes[scene]), _natural(scene)))
        return {scene: scenes[scene] for scene in levels}


def _curve(scenario: str, scenes: dict[str, list[_Attempt]]) -> list[LevelBalance]:
    levels: list[LevelBalance] = []
    before = None
    z = NormalDist().inv_cdf(1 - FALSE_DIPS / max(1, len(scenes) - 1))
    # A level that nobody finishes may have no end, or a broken one. Either way it is not easier.
    any_finish = any(attempt.finished_in is not None for tries in scenes.values() for attempt in tries)
    for scene, everyone in scenes.items():
        times = [attempt.finished_in for attempt in everyone if attempt.finished_in is not None]
        slowest = max(times, default=0)
        # One that the run's end cut short, sooner than others finished, says nothing.
        attempts = [
            a
            for a in everyone
            if a.deaths or a.finished_in is not None or (a.cut_short_at or math.inf) >= slowest
        ]
        failed = sum(bool(a.deaths) or (bool(times) and a.finished_in is None) for a in attempts)
        strict = _share(failed, len(attempts), z)
        levels.append(
            LevelBalance(
                scenario=scenario,
                scene=scene,
                attempts=len(attempts),
                difficulty=_share(failed, len(attempts), Z_95),
                survival=_share(sum(not a.deaths for a in attempts), len(attempts), Z_95),
                deaths=_mean([a.deaths for a in attempts]),
                score=_mean([a.score for a in attempts if a.score is not None]),
                seconds_to_finish=_mean(times),
                easier=before is not None and _is_lower(strict, before) and (bool(times) or not any_finish),
            )
        )
        before = strict
    return levels


def _is_lower(after: Estimate, before: Estimate) -> bool:
    """Whether one share is lower than another, by Newcombe's interval for their difference."""
    doubt = math.hypot(before.value - before.low, after.high - after.value)
    return before.value - after.value > max(doubt, LEAST_DIP)


def _share(hits: int, tries: int, z: float) -> Estimate:
    """Estimates a share, with Wilson's interval."""
    middle = (hits + z * z / 2) / (tries + z * z)
    half = z * math.sqrt(hits * (tries - hits) / tries + z * z / 4) / (tries + z * z)
    return Estimate(round(hits / tries, 4), abs(round(middle - half, 4)), round(middle + half, 4))


def _mean(values: Sequence[float]) -> Estimate | None:
    if not values:
        return None
    from scipy.special import stdtrit

    mean, count = fmean(values), len(values)
    half = float(stdtrit(count - 1, 0.975)) * stdev(values) / math.sqrt(count) if count > 1 else 0
    return Estimate(
        round(mean, 3), round(max(mean - half, min(values)), 3), round(min(mean + half, max(values)), 3)
    )


def _natural(name: str) -> list[tuple[int, str]]:
    return [(len(part), part) if part.isdigit() else (0, part) for part in re.split(r"(\d+)", name)]
