"""The difficulty curve, as shapes for the page's own drawing."""

from dataclasses import dataclass
from itertools import groupby

from playgoblin.analysis.derived.balance import LevelBalance

LEFT, STEP, HEIGHT = 50, 130, 160
"""In pixels: the room for the axis, the room for each level's name, and the plot's height."""


@dataclass(frozen=True)
class Point:
    x: int
    y: float
    low: float
    high: float
    level: LevelBalance


@dataclass(frozen=True)
class Curve:
    scenario: str
    width: int
    points: list[Point]

    @classmethod
    def all_of(cls, levels: list[LevelBalance]) -> "list[Curve]":
        curves = []
        for scenario, alike in groupby(levels, lambda level: level.scenario):
            points = [_point(LEFT + STEP // 2 + STEP * index, level) for index, level in enumerate(alike)]
            curves.append(cls(scenario, LEFT + STEP * len(points), points))
        return curves


def _point(x: int, level: LevelBalance) -> Point:
    shares = (level.difficulty.value, level.difficulty.low, level.difficulty.high)
    y, low, high = (round(HEIGHT * (1 - share), 1) for share in shares)
    return Point(x, y, low, high, level)


def estimates(level: LevelBalance) -> list[str]:
    """The cells of the level's row."""
    shares = [
        f"{share.value:.0%} ({share.low:.0%} to {share.high:.0%})"
        for share in (level.difficulty, level.survival)
    ]
    means = (level.deaths, level.score, level.seconds_to_finish)
    return shares + [
        f"{mean.value:,.1f} ({mean.low:,.1f} to {mean.high:,.1f})" if mean else "" for mean in means
    ]
