"""Works what may open a room, in short acts between which the walls can be looked at."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from playgoblin.pilot.navigation.bearings import way_to
from playgoblin.pilot.navigation.steering import Steering
from playgoblin.pilot.probes.escape.mechanisms import corners
from playgoblin.protocol.events import Vec

Working = Callable[[], None]

MAX_THINGS = 6
MAX_GROUND_PLACES = 40
KEYS_A_PLACE = 3
GO_S, STRIDE_S, STAND_S, LOOK_S = 4.0, 0.15, 2.0, 0.5
STILL_M = 0.01
ROW_WIDTHS = 1.5
"""Of the player: the least gap between two rows of a search."""


class Workings:
    def __init__(self, steering: Steering, keys: list[str], is_out: Callable[[], bool]) -> None:
        self._steering = steering
        self._game = steering.game
        self._keys = keys
        self._is_out = is_out

    def use(self, places: list[Vec]) -> Iterator[Working]:
        """Stands on each thing, and presses and holds every action at it."""
        for place in places[:MAX_THINGS]:
            yield partial(self._go_to, place)
            yield from self.wait_until(self._game.t + STAND_S)
            for name in self._keys:
                yield partial(self._press_at, place, name)
                yield partial(self._game.hold, [name], STAND_S)

    def search(self, stood: Sequence[Vec]) -> Iterator[Working]:
        """Goes over the room row by row, since a switch may be only a place that a script measures from."""
        (u0, v0, height), (u1, v1, _) = corners(stood)
        gap = max(ROW_WIDTHS * self._game.width, math.sqrt((u1 - u0) * (v1 - v0) / MAX_GROUND_PLACES))
        columns, rows = (max(1, round(length / gap)) for length in (u1 - u0, v1 - v0))
        for row in range(rows):
            for column in range(columns)[:: -1 if row % 2 else 1]:
                u, v = u0 + (u1 - u0) * (column + 1 / 2) / columns, v0 + (v1 - v0) * (row + 1 / 2) / rows
                yield partial(self._go_to, (u, v, height))
                yield from (partial(self._game.tap, name) for name in self._keys[:KEYS_A_PLACE])

    def wait_until(self, t: float) -> Iterator[Working]:
        while self._game.t < t:
            yield partial(self._game.wait, LOOK_S)

    def _go_to(self, place: Vec) -> None:
        game, until = self._game, self._game.t + GO_S
        while game.t < until and math.dist(game.pos[:2], place[:2]) > game.width / 2 and not self._is_out():
            before = game.pos
            self._steering.push(way_to(game.pos, place), STRIDE_S)
            if math.dist(before, game.pos) < STILL_M and not self._steering.controls.turns:
                return

    def _press_at(self, place: Vec, name: str) -> None:
        self._steering.nudge(place, 0)
        self._game.tap(name)
