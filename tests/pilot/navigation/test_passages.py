"""Rows of spots are tried with one ray each, and give what a ray for each step would."""

import math
import random
from types import SimpleNamespace

import pytest
from shapely import LineString, Point, box, unary_union

from playgoblin.pilot.navigation.moves import DIAGONAL, STRAIGHT
from playgoblin.pilot.navigation.passages import Passages
from playgoblin.pilot.navigation.terrain import Terrain
from playgoblin.protocol.messages import Hits

WAYS = STRAIGHT + DIAGONAL
SIDE_M = 12


class Room:
    """A top-down game that has nothing but walls, and counts what it is asked."""

    view, pos, width, height = "top", (0, 0, 0), 1, 1
    body = SimpleNamespace(size=(1, 1, 0))

    def __init__(self, walls):
        self.walls, self.requests, self.cast = unary_union(walls), 0, 0

    def supports(self, _request):
        return True

    def is_blocked(self, start, end):
        return self.walls.intersects(LineString([start[:2], end[:2]]))

    def rays(self, rays, *, from_inside):
        self.requests += min(1, len(rays))
        self.cast += len(rays)
        if from_inside:
            return Hits([0 if self.walls.contains(Point(start[:2])) else -1 for start, _ in rays])
        return Hits([0.5 if self.is_blocked(*ray) else -1 for ray in rays])


def surveyed(room):
    terrain = Terrain(room, [0, 0, SIDE_M, SIDE_M])
    columns = [(i, j) for i in range(SIDE_M) for j in range(SIDE_M)]
    return terrain, [spot for column in columns for spot in terrain.spots(column)]


@pytest.mark.parametrize("seed", range(5))
def test_a_way_is_open_exactly_where_no_wall_crosses_it(seed):
    rng, walls = random.Random(seed), []
    for _ in range(10):
        u, v = rng.uniform(0, SIDE_M), rng.uniform(0, SIDE_M)
        walls.append(box(u, v, u + rng.choice((0.1, 3)), v + rng.choice((0.1, 3))))
    terrain, spots = surveyed(room := Room(walls))
    passages = Passages(room, terrain, WAYS)
    for spot in rng.sample(spots, len(spots)):
        beside = {way: terrain.neighbour(spot, way, math.inf) for way in WAYS}
        expected = {way: to for way, to in beside.items() if to and not room.is_blocked(spot.pos, to.pos)}
        assert passages.open_from(spot) == expected


def test_open_ground_takes_few_rays_and_fewer_requests():
    terrain, spots = surveyed(room := Room([]))
    passages, room.requests, room.cast = Passages(room, terrain, WAYS), 0, 0
    for spot in spots:
        passages.open_from(spot)
    assert room.requests < len(spots) / 5
    assert room.cast < len(spots) * len(WAYS) / 2
