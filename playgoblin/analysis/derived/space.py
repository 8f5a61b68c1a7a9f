"""How a scene is seen: its map axes, and the coordinates that its engine's editor shows."""

from typing import Literal

from msgspec import Struct

from playgoblin.protocol.events import RunStart, Vec
from playgoblin.protocol.run import Floats, Run

View = Literal["plan", "side", "top"]
"""3D from above, 2D with gravity, or 2D without."""


def view_of(space: str, gravity: bool) -> View:
    return "plan" if space == "3d" else "side" if gravity else "top"


def to_map(view: View, point: Vec) -> Vec:
    """Protocol coordinates as (u, v, height), where u and v run along the ground."""
    x, y, z = point
    return (x, z, y) if view == "plan" else (x, 0.0, y) if view == "side" else (x, y, 0.0)


def from_map(view: View, point: Vec) -> Vec:
    u, v, height = point
    return (u, height, v) if view == "plan" else (u, height, 0.0) if view == "side" else (u, v, 0.0)


def all_to_map(view: View, points: Floats) -> Floats:
    mapped = points[:, [0, 1, 2] if view == "top" else [0, 2, 1]]
    if view != "plan":
        mapped[:, 2 if view == "top" else 1] = 0
    return mapped


class Axes(Struct, frozen=True):
    """A scene's view, and the way from protocol coordinates to the engine's."""

    view: View
    scale: float = 1.0
    unit: str = "m"
    y_down: bool = False
    z_up: bool = False
    z_towards_viewer: bool = False

    @classmethod
    def of(cls, run: Run, scene: str) -> "Axes":
        return cls.in_view(run.start, view_of(run.space_of(scene), run.player_in(scene).gravity))

    @classmethod
    def in_view(cls, start: RunStart, view: View) -> "Axes":
        engine = start.engine
        if engine == "unreal":
            return cls(view, 100, "cm", z_up=True)
        if view != "plan" and start.px_per_m not in (None, 1):
            return cls(view, start.px_per_m or 1, "px", y_down=engine in ("godot", "web"))
        return cls(view, z_towards_viewer=view == "plan" and engine != "unity")

    def to_engine(self, point: Vec, decimals: int | None = None) -> tuple[float, ...]:
        x, y, z = (part * self.scale for part in point)
        parts = (
            (x, z, y) if self.z_up else (x, y, z) if self.view == "plan" else (x, -y if self.y_down else y)
        )
        if decimals is None:
            decimals = 1 if self.unit == "m" else 0
        return tuple(round(part, decimals) + 0.0 for part in parts)

    def to_page(self, points: Floats) -> Floats:
        """Protocol coordinates as the two engine coordinates that the scene's map is drawn in."""
        flat = points[:, [0, 2] if self.view == "plan" else [0, 1]] * self.scale
        flat[:, 1] *= -1 if self.y_down else 1
        return flat
