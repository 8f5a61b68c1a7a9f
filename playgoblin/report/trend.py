"""The trend over the last reports, as shapes for the page's own small drawing."""

from dataclasses import dataclass

from playgoblin.analysis.findings.model import TrendPoint

HEIGHT = 60
STEP = 16
"""In pixels: the drawing's height, and the width of one report in it."""


@dataclass(frozen=True)
class Bar:
    x: int
    known: float
    new: float
    fixed: float
    point: TrendPoint


@dataclass(frozen=True)
class TrendDrawing:
    width: int
    bars: list[Bar]
    coverage: str
    """The points of a line."""

    @classmethod
    def of(cls, trend: list[TrendPoint]) -> "TrendDrawing":
        scale = HEIGHT / max(1, *(point.confirmed + point.fixed for point in trend))
        bars = [
            Bar(index * STEP, scale * (p.confirmed - p.new), scale * p.new, scale * p.fixed, p)
            for index, p in enumerate(trend)
        ]
        covered = ((bar.x + STEP / 2 - 1, bar.point.covered_percent) for bar in bars)
        line = " ".join(
            f"{x},{HEIGHT * (1 - percent / 100):.1f}" for x, percent in covered if percent is not None
        )
        return cls(len(bars) * STEP, bars, line)
