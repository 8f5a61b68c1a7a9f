"""Finds ground that is drawn like the solid ground around it, but that rays pass through."""

import math
from collections import Counter
from dataclasses import dataclass

from playgoblin.protocol.events import Vec
from playgoblin.protocol.messages import Flat, GetFaces
from playgoblin.session.session import Session

Column = tuple[int, int]

FLUSH_M = 0.06
SEAM_WIDTHS = 0.2
MAX_POINTS = 40
MAX_TRIES = 2


@dataclass(frozen=True)
class _Face:
    column: Column
    height: float
    shape: int
    paint: int


@dataclass(eq=False)
class Hole:
    points: list[Vec]
    """Places on it that a whole body would fit through, from its middle outwards."""
    tries: int = 0


class Holes:
    def __init__(self, game: Session, cell: float) -> None:
        self._game = game
        self._cell = cell
        self._bare: dict[Column, list[_Face]] = {}
        self._solid: dict[Column, list[_Face]] = {}
        self._solid_shapes: Counter[int] = Counter()
        self._bare_shapes: Counter[int] = Counter()
        self._has_news = False
        self._holes: list[Hole] = []

    def compare(self, places: dict[Column, Flat], solid_heights: dict[Column, list[float]]) -> None:
        """Sorts the faces drawn in freshly surveyed columns into solid and bare."""
        game = self._game
        bare = []
        for column, faces in zip(places, game.ask(GetFaces(list(places.values()))).faces, strict=False):
            for height, shape, paint, collides in faces:
                face = _Face(column, height, shape, paint)
                sinks = [height - solid for solid in solid_heights.get(column, ())]
                if collides or (collides is None and any(abs(sink) < 0.15 * game.height for sink in sinks)):
                    self._solid.setdefault(column, []).append(face)
                    self._solid_shapes[shape] += 1
                # Grass and the like are drawn a little above what the player stands on.
                elif not any(-0.2 * game.height <= sink <= game.height for sink in sinks):
                    bare.append(face)
        points = [self._point(face) for face in bare]
        rays = [((u, v, height + 0.05), (u, v, height + game.height)) for u, v, height in points]
        for face, distance in zip(bare, game.rays(rays, from_inside=True).distance, strict=True):
            if distance < 0:
                self._bare.setdefault(face.column, []).append(face)
                self._bare_shapes[face.shape] += 1
                self._has_news = True

    def untried(self) -> list[Hole]:
        if self._has_news:
            self._has_news = False
            for face in [face for faces in self._bare.values() for face in faces]:
                if face in self._bare[face.column] and self._looks_like_ground(face):
                    self._holes += self._measure(self._take_patch(face))
        return [hole for hole in self._holes if hole.tries < MAX_TRIES]

    def _looks_like_ground(self, face: _Face) -> bool:
        if self._solid_shapes[face.shape] > self._bare_shapes[face.shape]:
            return True
        beside = (other for column in _around(face.column) for other in self._solid.get(column, ()))
        return any(o.paint == face.paint != 0 and abs(o.height - face.height) < FLUSH_M for o in beside)

    def _take_patch(self, first: _Face) -> list[_Face]:
        patch = [first]
        self._bare[first.column].remove(first)
        for face in patch:
            for column in _around(face.column):
                level = [
                    other for other in self._bare.get(column, ()) if abs(other.height - face.height) < 0.3
                ]
                for other in level:
                    self._bare[column].remove(other)
                patch += level
        return patch

    def _measure(self, patch: list[_Face]) -> list[Hole]:
        """An overhanging rim is bare too, but no body falls through it."""
        centres = [self._point(face) for face in patch]
        u, v, height = (sum(axis) / len(patch) for axis in zip(*centres, strict=True))
        points = [(u, v, height), *sorted(centres, key=lambda c: math.dist(c, (u, v, height)))][:MAX_POINTS]
        roomy = [point for point in points if self._has_room(point)]
        return [Hole(roomy)] if roomy else []

    def _has_room(self, point: Vec) -> bool:
        game, (u, v, height) = self._game, point
        half = 0.55 * game.width
        rim = [(u - half, v), (u + half, v)] + [(u, v - half), (u, v + half)] * (game.view == "plan")
        rays = [((*at, height + game.height / 2), (*at, height - 0.8 * game.height)) for at in rim]
        is_open = max(game.rays(rays, from_inside=True).distance) < 0
        return is_open and all(self._is_drawn(at, height) for at in rim)

    def _is_drawn(self, at: Flat, height: float) -> bool:
        """Also just beside it, since the seam between two bevelled tiles is not level."""
        game = self._game
        steps = (0, SEAM_WIDTHS * game.width, -SEAM_WIDTHS * game.width)
        near = [(at[0] + step, at[1] + step * (game.view == "plan")) for step in steps]
        return any(abs(face[0] - height) < 0.3 for faces in game.ask(GetFaces(near)).faces for face in faces)

    def _point(self, face: _Face) -> Vec:
        v = 0.0 if self._game.view == "side" else (face.column[1] + 0.5) * self._cell
        return (face.column[0] + 0.5) * self._cell, v, face.height


def _around(column: Column) -> list[Column]:
    i, j = column
    return [(i + 1, j), (i - 1, j), (i, j + 1), (i, j - 1)]
