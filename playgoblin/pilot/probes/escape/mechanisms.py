"""Looks for what may open a room: things in it to work, and walls that move."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

from playgoblin.analysis.derived.space import to_map
from playgoblin.pilot.navigation.controls import rotate
from playgoblin.pilot.trip import LEVEL_HEIGHTS
from playgoblin.protocol.events import Vec
from playgoblin.protocol.messages import Target
from playgoblin.session.session import Ray, Session

RING_RAYS = 48
MOVED_M = 0.2
ARMS_LENGTH_M = 1.0
"""Something solid is hit by a ray this far short of its middle."""
DOORWAY_M = 2.0
STEP_S = 0.3
"""What takes longer may be a jump over something."""


def corners(points: Sequence[Vec]) -> tuple[list[float], list[float]]:
    axes = list(zip(*points, strict=True))
    return [min(axis) for axis in axes], [max(axis) for axis in axes]


def waist_of(game: Session, feet: Vec) -> Vec:
    return feet[0], feet[1], feet[2] + (0 if game.view == "top" else game.height / 2)


def level_steps(game: Session, trail: Sequence[tuple[float, Vec]]) -> list[tuple[Vec, Vec]]:
    """Picks the steps of a trail that were walked on the level, and so had nothing in their way."""
    return [
        (start, end)
        for (began, start), (ended, end) in pairwise(trail)
        if ended - began < STEP_S or math.dist(start, end) < game.width
        if abs(start[2] - end[2]) < LEVEL_HEIGHTS * game.height
    ]


def was_shut_in(game: Session, trail: Sequence[tuple[float, Vec]], stood: Sequence[Vec]) -> bool:
    """Whether something now stands, by the room, where the player has walked."""
    margin = DOORWAY_M + game.width
    steps = [(waist_of(game, start), waist_of(game, end)) for start, end in level_steps(game, trail)]
    is_near = _lies_by(stood, (margin, margin, game.height))
    hits = game.rays([step for step in steps if any(map(is_near, step))], from_inside=True)
    return any(distance >= 0 for distance in hits.distance)


def _lies_by(stood: Sequence[Vec], margins: Vec) -> Callable[[Vec], bool]:
    low, high = corners(stood)
    return lambda place: all(low[n] - margins[n] <= place[n] <= high[n] + margins[n] for n in range(3))


class Walls:
    """The outline of a room, as rays from a few places in it show it."""

    def __init__(self, game: Session, stood: Sequence[Vec]) -> None:
        self._game = game
        low, high = corners(stood)
        middle = [(start + end) / 2 for start, end in zip(low, high, strict=True)]
        places = {min(stood, key=lambda feet: math.dist(feet, near)) for near in (low, middle, high)}
        reach = math.dist(low, high) + 2 * game.width + 1
        self._rays = [ray for place in sorted(places) for ray in self._ring(waist_of(game, place), reach)]
        hits = game.rays(self._rays, from_inside=False)
        self._distances = hits.distance
        self.can_move = bool(hits.moving)
        """One of them is built to move, or has been seen to."""

    def have_moved(self) -> bool:
        """Whether one has moved since this was last asked."""
        before, self._distances = self._distances, self._game.rays(self._rays, from_inside=False).distance
        has_changed = any(abs(old - new) > MOVED_M for old, new in zip(before, self._distances, strict=True))
        self.can_move |= has_changed
        return has_changed

    def _ring(self, eye: Vec, reach: float) -> list[Ray]:
        """Makes a ring of rays: upright in a side view, and otherwise level."""
        u, v, height = eye
        ends = (rotate((reach, 0), math.tau * index / RING_RAYS) for index in range(RING_RAYS))
        if self._game.view == "side":
            return [(eye, (u + across, v, height + up)) for across, up in ends]
        return [(eye, (u + du, v + dv, height)) for du, dv in ends]


class Things:
    """The plates, levers, crates and enemies in a room."""

    def __init__(self, game: Session) -> None:
        self._game = game
        self._first_at = {thing.path: thing.pos for thing in game.targets()}
        self._steered = {body.path for body in game.bodies() if "reads_input" in body.hints}

    def place_of(self, thing: Target) -> Vec:
        return to_map(self._game.view, thing.pos or (0, 0, 0))

    def within(self, stood: Sequence[Vec], touched: set[str]) -> list[Target]:
        """Finds those that the player has touched, or that lie by its ground with no wall between."""
        game = self._game
        is_near = _lies_by(stood, (game.width + ARMS_LENGTH_M, game.width + ARMS_LENGTH_M, 2 * game.height))

        def is_inside(thing: Target) -> bool:
            place = self.place_of(thing)
            if not is_near(place):
                return False
            eye = waist_of(game, min(stood, key=lambda feet: math.dist(feet, place)))
            (distance,) = game.rays([(eye, place)], from_inside=False).distance
            return distance < 0 or math.dist(eye, place) - distance < ARMS_LENGTH_M

        # A camera's rig reads input and follows the player about.
        return [
            thing
            for thing in game.targets()
            if thing.pos and not (thing.path in self._steered and thing.pos != self._first_at.get(thing.path))
            if thing.path in touched or is_inside(thing)
        ]
