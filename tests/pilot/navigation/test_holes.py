"""Seeing ground that only looks solid, on a drawn floor of 1 m tiles."""

import math
from types import SimpleNamespace

import pytest

from playgoblin.pilot.navigation.holes import Holes

COLUMNS = [(i, j) for i in range(6) for j in range(6)]


def holes_in(bare, bevel):
    def tile(u, v):
        return math.floor(u), math.floor(v)

    def faces(u, v):
        is_level = all(bevel <= part % 1 <= 1 - bevel for part in (u, v))
        return [(0.0, 1, 1, None)] if tile(u, v) in COLUMNS and is_level else []

    def distance(start, end):
        is_solid = tile(*start[:2]) in COLUMNS and tile(*start[:2]) not in bare
        return start[2] if is_solid and end[2] < 0 else -1

    game = SimpleNamespace(
        view="plan",
        width=0.9,
        height=0.9,
        ask=lambda request: SimpleNamespace(faces=[faces(*point) for point in request.columns]),
        rays=lambda rays, from_inside: SimpleNamespace(distance=[distance(*ray) for ray in rays]),
    )
    holes = Holes(game, 1.0)
    holes.compare(
        {(i, j): (i + 0.5, j + 0.5) for i, j in COLUMNS}, {c: [0.0] for c in COLUMNS if c not in bare}
    )
    return [hole.points[0] for hole in holes.untried()]


@pytest.mark.parametrize("bevel", [0, 0.1])
def test_a_hole_is_seen_whether_or_not_the_tiles_are_bevelled(bevel):
    assert holes_in({(2, 2), (2, 3), (3, 2), (3, 3)}, bevel) == [(3, 3, 0)]


def test_a_whole_floor_has_none():
    assert holes_in(set(), 0.1) == []
