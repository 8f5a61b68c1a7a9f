"""Where the player could stand, as rays suggest it. Surveyed a chunk at a time, on demand."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from playgoblin.analysis.derived.coverage import TILE_M
from playgoblin.pilot.navigation.holes import Column, Holes
from playgoblin.protocol.events import Vec
from playgoblin.session.session import Session

if TYPE_CHECKING:
    from playgoblin.pilot.navigation.moves import Move

Tile = tuple[int, int, int]

CHUNK = 8
"""So many columns each way are surveyed at once."""
RAY_SPAN_M = 80.0
MAX_LAYERS = 60
UNDER_A_FACE_M, OVER_A_FACE_M = 0.1, 0.03
"""Where a ray starts, so as not to meet that face again."""
POINT_M = 0.02
"""The length of a ray that only asks whether it starts in a solid."""
STANDABLE_UP = 0.64
"""The upward part of the normal of a slope of 50 degrees."""
STEEPEST_WALK = 1.05
"""Metres up for each metre along, between neighbours."""
SAME_FLOOR_CELLS = 0.9
LEAST_CELL_M = 0.5

# In heights of the player.
CEILING_BODIES = 5
LEAST_ROOM = 0.92
LEAST_OVERHANG = 0.1
"""With less room than this, a face is buried."""


def tile_of(point: Vec) -> Tile:
    return math.floor(point[0] / TILE_M), math.floor(point[1] / TILE_M), math.floor(point[2] + 0.5)


def raised(point: Vec, metres: float) -> Vec:
    return point[0], point[1], point[2] + metres


@dataclass(eq=False, slots=True)
class Spot:
    """A place to stand, in the middle of its column."""

    column: Column
    pos: Vec
    tile: Tile
    ceiling: float = math.inf
    """How far above the head something solid is, if it is near."""
    moves: "list[Move] | None" = None
    rim: list[Column] = field(default_factory=list)
    """The directions in which the ground ends or a wall begins."""
    avoided: bool = False
    moving: bool = False
    """On a lift or a platform, which was here when it was surveyed."""


class Terrain:
    def __init__(self, game: Session, bounds: list[float]) -> None:
        self._game = game
        self.blind = game.body.size is None or not game.supports("rays")
        self.cell = TILE_M if self.blind else _cell_size(game)
        self.unreported: list[Spot] = []
        self.overhangs: set[Column] = set()
        """Where there is ground, but too little room above it."""
        self.lowest = game.pos[2]
        self.holes = Holes(game, self.cell)
        self.bounds = bounds
        self.well_outside_m = 4 * game.width + 2
        self._moving: set[tuple[Column, float]] = set()
        self._columns: dict[Column, list[Spot]] = {}

    def beyond_bounds(self, point: Vec) -> float:
        """How far outside the drawn level a point is. Negative inside, or where it has no edge."""
        if not self.bounds:
            return -math.inf
        left, bottom, right, top = self.bounds
        return max(left - point[0], point[0] - right, bottom - point[1], point[1] - top)

    def column_of(self, point: Vec) -> Column:
        return math.floor(point[0] / self.cell), math.floor(point[1] / self.cell)

    def spots(self, column: Column) -> list[Spot]:
        if column not in self._columns:
            self._survey(self._chunk_of(column))
        return self._columns[column]

    def chunk_around(self, column: Column) -> list[Spot]:
        """The spots that are surveyed together with this column, in the order of their columns."""
        return [spot for other in self._chunk_of(column) for spot in self.spots(other)]

    def is_surveyed_beside(self, column: Column, ways: Iterable[Column]) -> bool:
        i, j = column
        is_inside_its_chunk = 0 < i % CHUNK < CHUNK - 1 and 0 < j % CHUNK < CHUNK - 1
        return is_inside_its_chunk or all((i + di, j + dj) in self._columns for di, dj in ways)

    def steepest_rise(self, way: Column) -> float:
        """By how much a neighbour that way may be higher or lower, on the same surface."""
        return self.cell * math.hypot(*way) * STEEPEST_WALK

    def neighbour(self, spot: Spot, way: Column, rise: float) -> Spot | None:
        for other in self.spots((spot.column[0] + way[0], spot.column[1] + way[1])):
            if abs(other.pos[2] - spot.pos[2]) <= rise:
                return other
        return None

    def around(self, column: Column, cells: int) -> list[Spot]:
        """The spots nearby that are already surveyed."""
        span = range(-cells, cells + 1)
        return [s for i in span for j in span for s in self._columns.get((column[0] + i, column[1] + j), ())]

    def under(self, point: Vec) -> Spot:
        """The spot that the player stands on. On a crate or a lift, which rays do not see, a new one."""
        column = self.column_of(point)
        self.spots(column)
        leeway = SAME_FLOOR_CELLS * self.cell
        level = [spot for spot in self.around(column, 1) if abs(spot.pos[2] - point[2]) < leeway]
        nearest = min(level, key=lambda spot: math.dist(spot.pos, point), default=None)
        return nearest or Spot(column, point, tile_of(point))

    def _chunk_of(self, column: Column) -> list[Column]:
        first_i, first_j = column[0] // CHUNK * CHUNK, column[1] // CHUNK * CHUNK
        rows = [0] if self._game.view == "side" else range(first_j, first_j + CHUNK)
        return [(i, j) for i in range(first_i, first_i + CHUNK) for j in rows]

    def _survey(self, columns: list[Column]) -> None:
        game = self._game
        self._columns |= {column: [] for column in columns}
        if self.bounds:
            columns = [column for column in columns if self.beyond_bounds(self._point(column, 0)) < 0]
        if self.blind:
            places = [(column, game.pos[2], math.inf) for column in columns]
        elif game.view == "top":
            places = self._with_room([(column, 0.0) for column in columns])
        else:
            places = self._with_room(self._floors(columns))
        for column, height, ceiling in places:
            pos = self._point(column, height)
            spot = Spot(column, pos, tile_of(pos), ceiling, moving=(column, height) in self._moving)
            self._columns[column].append(spot)
            self.unreported.append(spot)
            self.lowest = min(self.lowest, height)

    def _point(self, column: Column, height: float) -> Vec:
        v = 0.0 if self._game.view == "side" else (column[1] + 0.5) * self.cell
        return (column[0] + 0.5) * self.cell, v, height

    def _floors(self, columns: list[Column]) -> list[tuple[Column, float]]:
        """Every upward face in each column, by casting again from just below each hit."""
        here = self._game.pos[2]
        open_columns = [(column, here + RAY_SPAN_M) for column in columns]
        floors = []
        solid: dict[Column, list[float]] = {}
        for _ in range(MAX_LAYERS):
            rays = [(self._point(c, top), self._point(c, here - RAY_SPAN_M)) for c, top in open_columns]
            hits = self._game.rays(rays, from_inside=False)
            found = zip(open_columns, hits.distance, hits.up, strict=True)
            faces = [(column, top - distance, up) for (column, top), distance, up in found if distance >= 0]
            floors += [(column, height) for column, height, up in faces if up >= STANDABLE_UP]
            self._moving |= {(open_columns[i][0], open_columns[i][1] - hits.distance[i]) for i in hits.moving}
            for column, height, _ in faces:
                solid.setdefault(column, []).append(height)
            open_columns = [(column, height - UNDER_A_FACE_M) for column, height, _ in faces]
            if not open_columns:
                break
        self.holes.compare({column: self._point(column, 0)[:2] for column in columns}, solid)
        return floors

    def _with_room(self, floors: list[tuple[Column, float]]) -> list[tuple[Column, float, float]]:
        """Those with room for the player, each with its ceiling."""
        tall, is_flat = self._game.height, self._game.view == "top"
        rays = []
        for column, height in floors:
            u, v, _ = self._point(column, height)
            end = (u, v + POINT_M, 0.0) if is_flat else (u, v, height + tall * CEILING_BODIES)
            rays.append(((u, v, height + OVER_A_FACE_M), end))
        places = []
        for (column, height), room in zip(
            floors, self._game.rays(rays, from_inside=True).distance, strict=True
        ):
            if room < 0:
                places.append((column, height, math.inf))
            elif room > LEAST_ROOM * tall:
                places.append((column, height, room - tall))
            elif room > LEAST_OVERHANG * tall:
                self.overhangs.add(column)
        return places


def _cell_size(game: Session) -> float:
    """About a body wide, and a power of two so that cells line up with the coverage tiles."""
    body = game.width if game.view == "top" else max(game.width, game.height / 2)
    finer = 2 if game.view == "side" else 1
    return float(min(max(2.0 ** round(math.log2(body)) / finer, LEAST_CELL_M / finer), TILE_M))
