"""The shapes of a comparison's page: frame-time curves, and a map of what got slower."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from playgoblin.analysis.derived.space import Axes
from playgoblin.config import PerfSettings
from playgoblin.perf.comparison import ScenarioResult
from playgoblin.perf.evidence import scenario_of
from playgoblin.perf.places import ZONE_M, Hitch
from playgoblin.perf.regressions import Regression, in_words
from playgoblin.perf.samples import Samples
from playgoblin.protocol.run import Floats, Run

WIDTH, HEIGHT = 1000, 220
"""Of the plot, in pixels."""
CURVE_POINTS = 500
MAX_CURVES = 5
MAX_ROUTE_POINTS = 1500
LEAST_OPACITY, FAILED_OPACITY = 0.08, 0.48
"""A zone with no change can just be seen, and one that failed stands out however small its change."""


@dataclass(frozen=True)
class Square:
    x: float
    y: float
    status: str
    strength: float
    words: str


@dataclass(frozen=True)
class ZoneMap:
    scene: str
    box: str
    side: float
    squares: list[Square]
    route: str
    marks: list[tuple[float, float, str]]


class Drawings:
    def __init__(
        self, result: ScenarioResult, base: Sequence[Run], candidate: Sequence[Run], settings: PerfSettings
    ) -> None:
        self._result = result
        self._sides = {
            name: [
                Samples.of(run, settings)
                for run in [r for r in side if scenario_of(r) == result.scenario][:MAX_CURVES]
            ]
            for name, side in (("base", base), ("candidate", candidate))
        }
        self.runs = {name: [samples.run for samples in side] for name, side in self._sides.items()}
        shown = [samples for side in self._sides.values() for samples in side if samples.playing.any()]
        self.seconds = max((float(samples.t[-1]) for samples in shown), default=0) or 1
        usual = [3 * float(np.percentile(samples.ms[samples.playing], 95)) for samples in shown]
        self.top_ms = (
            round(max([*usual, *(1.2 * hitch.candidate_ms for hitch in result.hitches)], default=1), 1) or 1
        )

    def place(self, found: Regression | Hitch) -> str:
        if found.position is None:
            return ""
        axes = self._axes(found.scene)
        return f"({', '.join(f'{part:.10g}' for part in axes.to_engine(found.position))}) {axes.unit}"

    def curves(self) -> Iterator[tuple[str, str]]:
        """Each point is the worst frame of its stretch, so that thinning keeps the spikes."""
        for side, runs in self._sides.items():
            for samples in (samples for samples in runs if samples.playing.any()):
                t, ms = samples.t[samples.playing], samples.ms[samples.playing]
                starts = np.arange(0, len(ms), -(-len(ms) // CURVE_POINTS))
                y = HEIGHT * (1 - np.maximum.reduceat(ms, starts).clip(0, self.top_ms) / self.top_ms)
                yield side, _points(np.column_stack([WIDTH * t[starts] / self.seconds, y]))

    def maps(self) -> Iterator[ZoneMap]:
        for scene in dict.fromkeys(zone.scene for zone in self._result.zones if zone.position):
            zones = [zone for zone in self._result.zones if zone.scene == scene and zone.position]
            centres = self._on_page(scene, (np.array([zone.cell for zone in zones]) + 0.5) * ZONE_M)
            squares = []
            for zone, (x, y) in zip(zones, (centres - ZONE_M / 2).tolist(), strict=True):
                worst = next((judged for judged in zone.metrics if judged.status == "fail"), zone.metrics[0])
                change = worst.change_percent or 0
                status = "fail" if worst.status == "fail" else "slower" if change > 0 else "faster"
                faintest = FAILED_OPACITY if status == "fail" else LEAST_OPACITY
                strength = round(min(1.0, faintest + abs(change) / 100), 2)
                squares.append(Square(x, y, status, strength, f"{in_words(worst)}, from {zone.t:g} s"))
            samples = self._sides["candidate"][0]
            walked = samples.places[samples.in_scene(scene) & np.isfinite(samples.places[:, 0])]
            found = [
                r
                for r in (*self._result.regressions, *self._result.new_faults)
                if r.scene == scene and r.position
            ]
            marks = self._on_page(scene, np.array([r.position for r in found], float).reshape(-1, 3)).tolist()
            low, size = centres.min(axis=0) - ZONE_M, np.ptp(centres, axis=0) + 2 * ZONE_M
            yield ZoneMap(
                scene,
                " ".join(f"{part:g}" for part in (*low, *size)),
                ZONE_M,
                squares,
                _path(self._on_page(scene, walked[:: len(walked) // MAX_ROUTE_POINTS + 1])),
                [(x, y, regression.title) for (x, y), regression in zip(marks, found, strict=True)],
            )

    def _axes(self, scene: str) -> Axes:
        return Axes.of(self._sides["candidate"][0].run, scene)

    def _on_page(self, scene: str, points: Floats) -> Floats:
        return points[:, [0, 2]] if self._axes(scene).view == "plan" else points[:, :2] * (1, -1)


def _points(points: Floats) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points.tolist())


def _path(points: Floats) -> str:
    """With a gap wherever the player was put somewhere else."""
    leaps = np.flatnonzero(np.linalg.norm(np.diff(points, axis=0), axis=1) > 2 * ZONE_M) + 1
    return " ".join(f"M{_points(part)}" for part in np.split(points, leaps) if len(part))
