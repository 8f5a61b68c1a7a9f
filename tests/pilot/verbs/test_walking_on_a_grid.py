"""Walks in the toy world, with a player that goes from tile to tile and has no shape."""

import math

import pytest

from playgoblin.errors import StepError
from playgoblin.protocol.messages import Follow
from tests.pilot.toy import MOVES, Toy
from tests.pilot.verbs.test_verbs import do

TILES = ["#########", "#.......#", "#.#####.#", "#.....#.#", "#.#.###.#", "#.#.#.#.#", "#########"]
SIDE_M, STEP_FRAMES = 2.5, 15


class Tiled(Toy):
    """The player is moved only at the end of a step. With `turns first`, a new key only turns it."""

    def __init__(self, *faults):
        super().__init__(*faults, flat=True, screen="play")
        self.stand_on(3, 3)
        self.facing, self.frames_left = (1, 0), 0

    def stand_on(self, column, row):
        self.tile, self.x, self.z = (column, row), (column + 0.5) * SIDE_M, (row + 0.5) * SIDE_M

    def ask(self, request):
        reply = super().ask(request)
        if isinstance(request, Follow):
            reply.body.size, reply.body.feet = None, (0, 0, 0)
        return reply

    def move(self):
        ahead = self.tile[0] + self.facing[0], self.tile[1] + self.facing[1]
        way = next(((dx, dz) for key, dx, dz in MOVES.values() if key in self.held), None)
        if self.frames_left:
            self.frames_left -= 1
            if not self.frames_left and TILES[ahead[1]][ahead[0]] == "." and not self.is_turning:
                self.stand_on(*ahead)
        elif way:
            self.is_turning = "turns first" in self.faults and way != self.facing
            self.facing, self.frames_left = way, 4 if self.is_turning else STEP_FRAMES


def walk_to(column, row):
    return f"walk to ({(column + 0.5) * SIDE_M * 32}, {-(row + 0.5) * SIDE_M * 32})"


@pytest.mark.parametrize("faults", [(), ("turns first",)])
def test_a_walk_feels_its_way_out_of_a_dead_end(faults):
    toy = Tiled(*faults)
    do(toy, walk_to(7, 3))
    assert toy.tile == (7, 3)


def test_a_walk_ends_facing_what_fills_its_tile():
    toy = Tiled()
    do(toy, walk_to(2, 5))
    assert math.dist(toy.tile, (2, 5)) == 1
    assert toy.facing == (2 - toy.tile[0], 5 - toy.tile[1])


def test_a_walk_to_a_tile_that_is_walled_in_fails():
    with pytest.raises(StepError, match="found no way there"):
        do(Tiled(), walk_to(5, 5) + " within 600")
