"""Walks a player that goes from tile to tile and has no shape, by feeling for walls that no ray sees."""

import heapq
import math

from playgoblin.pilot.navigation.bearings import along, apart
from playgoblin.pilot.navigation.controls import Controls
from playgoblin.protocol.events import Vec
from playgoblin.session.session import Session

Square = tuple[int, int]

WAYS = ((1, 0), (0, 1), (-1, 0), (0, -1))
TAP_S, FIRM_TAP_S = 2 / 60, 0.15
"""The first may only turn the player, or come while it still rests."""
ANSWER_S = 0.4
"""A game may slide the sprite first, and move the player only when that has arrived."""
LONGEST_STEP_S = 1.5
LOOK_AGAIN_S = 0.05
STILL_M = 0.01
LEAST_STEP_S = 0.1
"""On a grid, a tap carries the player further than it walks in so long."""
MAX_SEARCH_SQUARES = 20_000


class Grid:
    def __init__(self, game: Session, controls: Controls, side_m: float) -> None:
        self.side_m = side_m
        self._game = game
        self._controls = controls
        self._origin = game.pos
        self._walls: set[Square] = set()

    @classmethod
    def measure(cls, game: Session, controls: Controls, goal: Vec) -> "Grid | None":
        """Takes one step, toward the goal if it can. Gives None if the player moves freely."""
        for way in sorted(WAYS, key=lambda way: -along(game.pos, goal, way)):
            if side_m := _tap(game, controls, way, TAP_S) or _tap(game, controls, way, TAP_S):
                return cls(game, controls, side_m) if side_m > controls.speed * LEAST_STEP_S else None
        return None

    def forget_walls(self) -> None:
        self._walls.clear()

    def way_to(self, goal: Vec) -> list[Square] | None:
        """Gives the steps of the shortest way, if every square that has not been tried is free."""
        start, end = self._square_of(self._game.pos), self._square_of(goal)
        came_by: dict[Square, Square] = {}
        costs = {start: 0}
        queue = [(0.0, 0.0, start)]
        while queue and len(costs) < MAX_SEARCH_SQUARES:
            *_, square = heapq.heappop(queue)
            if square == end:
                return _trace(came_by, end)
            for way in WAYS:
                beside, cost = (square[0] + way[0], square[1] + way[1]), costs[square] + 1
                if cost < costs.get(beside, math.inf) and (beside == end or beside not in self._walls):
                    costs[beside], came_by[beside] = cost, way
                    left = abs(end[0] - beside[0]) + abs(end[1] - beside[1])
                    heapq.heappush(queue, (cost + left, math.dist(beside, end), beside))
        return None

    def step(self, way: Square) -> None:
        """Goes one square that way, or notes the wall there."""
        game = self._game
        u, v = self._square_of(game.pos)
        if not any(_tap(game, self._controls, way, seconds) for seconds in (TAP_S, FIRM_TAP_S)):
            self._walls.add((u + way[0], v + way[1]))

    def _square_of(self, point: Vec) -> Square:
        u, v = (round((point[axis] - self._origin[axis]) / self.side_m) for axis in (0, 1))
        return u, v


def _tap(game: Session, controls: Controls, way: Square, seconds: float) -> float:
    """Waits until the player is at rest again, and returns how far it went."""
    if not game.in_play:
        return 0
    start, began = game.pos, game.t
    game.hold(controls.toward(game, way), seconds)
    while game.in_play and game.t - began < LONGEST_STEP_S:
        before = game.pos
        game.wait(LOOK_AGAIN_S)
        has_answered = apart(start, game.pos) > STILL_M or game.t - began >= ANSWER_S
        if has_answered and apart(before, game.pos) <= STILL_M:
            break
    gone_m = apart(start, game.pos)
    return gone_m if gone_m > STILL_M else 0


def _trace(came_by: dict[Square, Square], square: Square) -> list[Square]:
    ways = []
    while way := came_by.get(square):
        ways.append(way)
        square = square[0] - way[0], square[1] - way[1]
    return ways[::-1]
