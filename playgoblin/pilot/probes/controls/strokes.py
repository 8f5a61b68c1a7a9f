"""Holds two opposite inputs in turn, and sees what each body does."""

import math
from dataclasses import dataclass

from playgoblin.pilot.navigation.controls import rotate, turn_between
from playgoblin.pilot.world.actions import Action, Pair
from playgoblin.protocol.messages import Body, Flat
from playgoblin.session.session import Session

HOLD_S = 0.15
COAST_S = 0.25
LAND_S = 0.9
MOVED_M = 0.08
TURNED_RAD = 0.1
BEYOND_DRIFT = 2.5
"""A press must move a body so many times as far as it goes by itself."""
OPPOSED_COSINE = -0.3
"""Two strokes with less between them went opposite ways, though a wall may have bent one."""


@dataclass(frozen=True)
class Stroke:
    """One body's answer to one press."""

    shift: Flat
    """Along the ground in the camera's frame in 3D; on the screen in 2D."""
    body_shift: Flat
    """The same in the body's frame."""
    turn: float

    @property
    def length(self) -> float:
        return math.hypot(*self.shift)


@dataclass(frozen=True)
class Response:
    body: Body
    firsts: list[Stroke]
    seconds: list[Stroke]
    drift: float

    def moved(self, strokes: list[Stroke]) -> bool:
        return max(stroke.length for stroke in strokes) > max(MOVED_M, BEYOND_DRIFT * self.drift)

    @property
    def both_ways(self) -> bool:
        first, second = _total(self.firsts), _total(self.seconds)
        lengths = math.hypot(*first) * math.hypot(*second)
        opposed = first[0] * second[0] + first[1] * second[1] < OPPOSED_COSINE * lengths
        return opposed and self.moved(self.firsts) and self.moved(self.seconds)

    @property
    def one_way(self) -> bool:
        return self.moved(self.firsts) != self.moved(self.seconds)

    @property
    def turn(self) -> int:
        """The sign of the first action's turn, if the pair turns the body on the spot."""
        turns = [stroke.turn for stroke in self.firsts] + [-stroke.turn for stroke in self.seconds]
        if self.moved(self.firsts + self.seconds) or min(map(abs, turns)) < TURNED_RAD:
            return 0
        return 1 if min(turns) > 0 else -1 if max(turns) < 0 else 0

    @property
    def stride(self) -> float:
        """The longest stroke but one, since a respawn in mid-stroke is no stride."""
        return sorted(stroke.length for stroke in self.firsts + self.seconds)[-2 if self.both_ways else -1]

    def direction(self, *, in_body_frame: bool) -> Flat:
        """Gives the first action's direction, to the nearest eighth of a turn."""
        first, second = _total(self.firsts, in_body_frame), _total(self.seconds, in_body_frame)
        eighths = round(math.atan2(first[1] - second[1], first[0] - second[0]) / (math.pi / 4))
        u, v = rotate((1, 0), eighths * math.pi / 4)
        return round(u, 3) + 0.0, round(v, 3) + 0.0

    def agreement(self, other: "Response") -> float:
        """Rates from 1, where all the other's strokes went the ways that these did, to -1."""
        if self.turn or other.turn:
            return self.turn * other.turn
        u, v = self.direction(in_body_frame=False)
        firsts, seconds = (
            sum(u * s.shift[0] + v * s.shift[1] for s in side) for side in (other.firsts, other.seconds)
        )
        return (firsts - seconds) / sum(stroke.length for stroke in other.firsts + other.seconds)


def coasted(strokes: list[Stroke], opposite: list[Stroke]) -> bool:
    """Whether the body only went on the way that the opposite input had sent it."""
    (u, v), (other_u, other_v) = _total(strokes), _total(opposite)
    return u * other_u + v * other_v > 0 and math.hypot(u, v) < math.hypot(other_u, other_v)


def try_pair(game: Session, pair: Pair) -> list[Response]:
    """Goes there and back on both sides, so that the player ends near the start and no wall spoils it."""
    undisturbed = game.state.loads, game.displacements
    rest = press(game, None, pair)
    firsts, seconds = [press(game, pair.first, pair)], [press(game, pair.second, pair)]
    if not any(stroke.length or stroke.turn for stroke in (*firsts[0].values(), *seconds[0].values())):
        return []
    order = [(pair.second, seconds), (pair.first, firsts)]
    first_moved, second_moved = (_moved_likeliest(strokes[0]) for strokes in (firsts, seconds))
    if first_moved != second_moved:
        # One of them is blocked or dead. Pressing the other twice could walk off a ledge.
        (action, strokes), (other, others) = order[:: 1 if first_moved else -1]
        strokes.append(press(game, action, pair))
        order = [(other, others)] if _moved_likeliest(strokes[-1]) else []
    for action, strokes in order:
        strokes.append(press(game, action, pair))
    if (game.state.loads, game.displacements) != undisturbed:
        return []
    return [
        Response(
            body, [s[body.path] for s in firsts], [s[body.path] for s in seconds], rest[body.path].length
        )
        for body in game.bodies()
        if all(body.path in strokes for strokes in (rest, *firsts, *seconds))
    ]


def _moved_likeliest(strokes: dict[str, Stroke]) -> bool:
    return any(stroke.length > MOVED_M for stroke in list(strokes.values())[:1])


def press(game: Session, action: Action | None, pair: Pair) -> dict[str, Stroke]:
    before = {body.path: body for body in game.bodies()}
    camera = game.state.camera.heading if game.state.camera else 0.0
    flat = all(body.space == "2d" for body in before.values())
    game.hold([action.input] if action else [], HOLD_S)
    # In a side-scroller "up" may jump, and only what is left after landing is a move.
    game.wait(COAST_S)
    may_jump = flat and action and pair.axis == "along"
    if may_jump and [body.pos for body in game.bodies()] != [body.pos for body in before.values()]:
        game.wait(LAND_S - COAST_S)
    return {
        body.path: _stroke(before[body.path], body, camera, pair)
        for body in game.bodies()
        if body.path in before
    }


def _stroke(before: Body, after: Body, camera: float, pair: Pair) -> Stroke:
    dx, dy, dz = (new - old for new, old in zip(after.pos, before.pos, strict=True))
    turn = turn_between(before.heading, after.heading)
    if after.space == "3d":
        return Stroke(rotate((dx, dz), -camera), rotate((dx, dz), -before.heading), turn)
    # Falling and slopes are no answer to left and right.
    shift = (dx, 0.0 if pair.axis == "across" else dy)
    return Stroke(shift, rotate((dx, dy), -before.heading), turn)


def _total(strokes: list[Stroke], in_body_frame: bool = False) -> Flat:
    """Sums the strokes, each capped in length, so that a wild one cannot outvote the others."""
    shifts = [
        (stroke.body_shift if in_body_frame else stroke.shift, max(1, stroke.length)) for stroke in strokes
    ]
    return sum(u / scale for (u, _), scale in shifts), sum(v / scale for (_, v), scale in shifts)
