"""Finds which neighbouring spots have nothing solid between them, with few rays and fewer requests."""

from collections.abc import Sequence
from itertools import pairwise

from playgoblin.pilot.navigation.holes import Column
from playgoblin.pilot.navigation.terrain import Spot, Terrain, raised
from playgoblin.session.session import Session

Row = list[Spot]
"""Spots in a straight line, each the neighbour of the last."""


class Passages:
    def __init__(self, game: Session, terrain: Terrain, ways: Sequence[Column]) -> None:
        self._game = game
        self._terrain = terrain
        self._ways = ways
        self._open: dict[Spot, dict[Column, Spot]] = {}

    def open_from(self, spot: Spot) -> dict[Column, Spot]:
        """The neighbours that the player can walk to, by direction."""
        if spot not in self._open:
            self._try_all(self._batch_for(spot))
        return self._open[spot]

    def _batch_for(self, spot: Spot) -> list[Spot]:
        """The spot, with those of its chunk and its storey that can be tried without a further survey."""
        terrain, (i, j) = self._terrain, spot.column
        for di, dj in self._ways:
            terrain.spots((i + di, j + dj))
        if spot not in terrain.spots(spot.column):
            return [spot]
        return [
            other
            for other in terrain.chunk_around(spot.column)
            if other not in self._open
            and abs(other.pos[2] - spot.pos[2]) <= self._game.height
            and terrain.is_surveyed_beside(other.column, self._ways)
        ]

    def _try_all(self, spots: list[Spot]) -> None:
        """One ray clears a whole level row. Only a row in which it hits is tried a step at a time."""
        self._open |= {spot: {} for spot in spots}
        rows = [(way, row) for way in self._ways for row in self._connect(spots, way)]
        if self._terrain.blind:
            return
        steps = [(way, list(step)) for way, row in self._blocked(rows) for step in pairwise(row)]
        for way, (spot, _) in self._blocked(steps):
            del self._open[spot][way]

    def _connect(self, spots: list[Spot], way: Column) -> list[Row]:
        """Opens that way from each spot that has a neighbour there, and returns the rows that they form."""
        rows: list[Row] = []
        level_row_to: dict[Spot, Row] = {}
        rise = self._terrain.steepest_rise(way)
        for spot in spots if way > (0, 0) else reversed(spots):
            if not (neighbour := self._terrain.neighbour(spot, way, rise)):
                continue
            self._open[spot][way] = neighbour
            is_level = neighbour.pos[2] == spot.pos[2]
            row = level_row_to.pop(spot, None) if is_level else None
            if row is None:
                rows.append(row := [spot])
            row.append(neighbour)
            if is_level:
                level_row_to[neighbour] = row
        return rows

    def _blocked(self, rows: list[tuple[Column, Row]]) -> list[tuple[Column, Row]]:
        waist = 0 if self._game.view == "top" else self._game.height / 2
        rays = [(raised(row[0].pos, waist), raised(row[-1].pos, waist)) for _, row in rows]
        distances = self._game.rays(rays, from_inside=False).distance
        return [row for row, distance in zip(rows, distances, strict=True) if distance >= 0]
