"""Positions as a game's maker sees them in the editor, where the protocol has metres with Y up."""

from collections.abc import Sequence
from dataclasses import dataclass

from playgoblin.analysis.derived.space import Axes
from playgoblin.protocol.events import RunStart, Space, Vec

USUAL_PX_PER_M = 32.0
CM_PER_M = 100


@dataclass(frozen=True)
class Units:
    engine: str = "godot"
    px_per_m: float = USUAL_PX_PER_M

    @classmethod
    def of(cls, start: RunStart) -> "Units":
        return cls(start.engine, start.px_per_m or USUAL_PX_PER_M)

    def axes(self, space: Space) -> Axes:
        if self.engine == "unreal":
            return Axes("plan", CM_PER_M, "cm", z_up=True)
        if space == "3d":
            return Axes("plan")
        unit = "m" if self.px_per_m == 1 else "px"
        return Axes("top", self.px_per_m, unit, y_down=self.engine in ("godot", "web"))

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
