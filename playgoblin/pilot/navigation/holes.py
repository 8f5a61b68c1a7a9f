"""Finds ground that is drawn like the solid ground around it, but that rays pass through."""

import math
from collections import Counter
from dataclasses import dataclass

from playgoblin.protocol.events import Vec
from playgoblin.protocol.messages import Flat, GetFaces
from playgoblin.session.session import Session

Column = tuple[int, int]

FLUSH_M, SAME_PATCH_M = 0.06, 0.3
"""Differences in height."""
OVER_A_FACE_M = 0.05
"""Where a ray starts, so as not to meet that face."""

# Shares of the player's width.
SEAM_WIDTHS = 0.2
RIM_WIDTHS = 0.55

# Shares of the player's height.
SOLID_WITHIN = 0.15
"""A drawn face that is so near to a solid one is that face."""
SUNK = 0.2
"""What is drawn less than so far under solid ground is part of that."""
FALL_THROUGH = 0.8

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
        bare, near = [], SOLID_WITHIN * game.height
        for column, faces in zip(places, game.ask(GetFaces(list(places.values()))).faces, strict=False):
            for height, shape, paint, collides in faces:
                face = _Face(column, height, shape, paint)
                sinks = [height - solid for solid in solid_heights.get(column, ())]
                if collides or (collides is None and any(abs(sink) < near for sink in sinks)):
                    self._solid.setdefault(column, []).append(face)
                    self._solid_shapes[shape] += 1
                # Grass and the like are drawn a little above what the player stands on.
                elif not any(-SUNK * game.height <= sink <= game.height for sink in sinks):
                    bare.append(face)
        points = [self._point(face) for face in bare]
        rays = [((u, v, height + OVER_A_FACE_M), (u, v, height + game.height)) for u, v, height in points]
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
                others = self._bare.get(column, ())
                level = [other for other in others if abs(other.height - face.height) < SAME_PATCH_M]
                for other in level:
                    self._bare[column].remove(other)
                patch += level
        return patch

    def _measure(self, patch: list[_Face]) -> list[Hole]:
        """Makes a hole of the patch if a body fits through. An overhanging rim is bare too."""
        centres = [self._point(face) for face in patch]
        u, v, height = (sum(axis) / len(patch) for axis in zip(*centres, strict=True))
        points = [(u, v, height), *sorted(centres, key=lambda c: math.dist(c, (u, v, height)))][:MAX_POINTS]
        roomy = [point for point in points if self._has_room(point)]
        return [Hole(roomy)] if roomy else []

    def _has_room(self, point: Vec) -> bool:
        game, (u, v, height) = self._game, point
        half = RIM_WIDTHS * game.width
        rim = [(u - half, v), (u + half, v)]
        if game.view == "plan":
            rim += [(u, v - half), (u, v + half)]
        rays = [((*at, height + game.height / 2), (*at, height - FALL_THROUGH * game.height)) for at in rim]
        is_open = max(game.rays(rays, from_inside=True).distance) < 0
        return is_open and all(self._is_drawn(at, height) for at in rim)

    def _is_drawn(self, at: Flat, height: float) -> bool:
        """Looks there and just beside it, since the seam between two bevelled tiles is not level."""
        game = self._game
        steps = (0, SEAM_WIDTHS * game.width, -SEAM_WIDTHS * game.width)
        near = [(at[0] + step, at[1] + step if game.view == "plan" else at[1]) for step in steps]
        columns = game.ask(GetFaces(near)).faces
        return any(abs(face[0] - height) < SAME_PATCH_M for faces in columns for face in faces)

    def _point(self, face: _Face) -> Vec:
        v = 0.0 if self._game.view == "side" else (face.column[1] + 0.5) * self._cell
        return (face.column[0] + 0.5) * self._cell, v, face.height


def _around(column: Column) -> list[Column]:
    i, j = column
    return [(i + 1, j), (i - 1, j), (i, j + 1), (i, j - 1)]
