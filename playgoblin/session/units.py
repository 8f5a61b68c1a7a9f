"""Positions as a game's maker sees them in the editor, where the protocol has metres with Y up."""

from collections.abc import Sequence
from dataclasses import dataclass

from playgoblin.analysis.derived.space import Axes
from playgoblin.protocol.events import RunStart, Space, Vec

USUAL_2D, USUAL_3D = Axes("top", 32, "px", y_down=True), Axes("plan")
"""For a game whose run has not been read."""


@dataclass(frozen=True)
class Units:
    in_2d: Axes = USUAL_2D
    in_3d: Axes = USUAL_3D

    @classmethod
    def of(cls, start: RunStart) -> "Units":
        # A game that begins in 3D, or in a menu, may not say how it would measure 2D.
        return cls(Axes.in_view(start, "top") if start.px_per_m else USUAL_2D, Axes.in_view(start, "plan"))

    def axes(self, space: Space) -> Axes:
        return self.in_3d if space == "3d" else self.in_2d

    def from_engine(self, point: Sequence[float]) -> Vec:
        """Two numbers are a position in a 2D game, and three in a 3D one."""
        axes = self.axes("2d" if len(point) == 2 else "3d")
        x, y, z, *_ = (part / axes.scale for part in (*point, 0))
        if axes.z_up:
            return x, z, y
        return x, -y if axes.y_down else y, z

    def length(self, metres: float, space: Space) -> str:
        axes = self.axes(space)
        return f"{metres * axes.scale:.{1 if axes.unit == 'm' else 0}f} {axes.unit}"
