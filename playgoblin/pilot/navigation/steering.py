"""Follows a route in closed loop, with nothing but the player's own controls."""

import math
import random
from collections import deque
from collections.abc import Callable, Sequence
from itertools import takewhile

from playgoblin.pilot.navigation.bearings import along, apart, way_to
from playgoblin.pilot.navigation.controls import Controls, rotate
from playgoblin.pilot.navigation.flight import AIR_S, RELEASE_S, Flight
from playgoblin.pilot.navigation.level import KnownLevel
from playgoblin.pilot.navigation.moves import NO_JUMP, Move
from playgoblin.pilot.navigation.terrain import Spot, Tile, tile_of
from playgoblin.protocol.events import Vec
from playgoblin.protocol.messages import Flat
from playgoblin.session.session import Session

WALK_S = 5 / 60
"""Between two decisions on the ground, unless the player is on course along a straight stretch."""
LEAD_S = 0.12
"""Sideways drift is steered against as it will be after so long."""
LEAST_LEAD_M = 0.3
HOP_AFTER_S = 0.3
GIVE_UP_S, TURNING_GIVE_UP_S = 1.1, 2.75
"""Without progress. A body that has to turn first is given longer."""
STEP_TIME_SLACK_S = 1e-6
MAX_STRIDE_MOVES = 12

# In cells of the map.
ARRIVED_CELLS = 0.55
PROGRESS_CELLS = 0.1
LOOK_PAST_CELLS = 1.6
"""So near to a spot, the player heads for the next."""
FALLEN_PAST_CELLS = 3
OFF_ROUTE_CELLS = 2.5
"""After a landing so far from its target, the rest of a route is dropped."""
ON_COURSE_CELLS = 0.5
TAKE_OFF_CELLS, OTHER_TAKE_OFFS_CELLS = 0.2, (-0.3, 0.6)
"""Past the middle of the spot. A jump that has failed is tried from elsewhere."""

ARRIVED_STEPS = 0.6
"""A fast player is there once it is so much of a step away."""
SPEED_SAMPLES, SPEED_GAIN = 4, 1.1
"""A higher speed must be kept up, and is learned a little at a time: a conveyor is not the player's pace."""

# Shares of the player's speed.
STALLED_PACE, CREEPING_PACE, RUNNING_PACE = 0.25, 1 / 3, 0.6
BACKWARD_PACE, RUSHING_PACE = -0.3, 0.7

NEEDS_A_RUN_UP = 0.45
"""The share of the player's reach, beyond which a jump does."""
RUN_UP_S, STOP_S = 0.45, 0.2
LEVEL_M, STEP_DOWN_M = 0.1, 0.2
HOVER_S, HOVER_APPROACH_S = 2.5, 0.25
NEAREST_WAY = 1.3
"""Scales a direction so that rounding it gives the nearest of the eight ways."""


class Steering:
    def __init__(self, game: Session, controls: Controls, rng: random.Random) -> None:
        self.game = game
        self.controls = controls
        self.rng = rng
        self._displacements = game.displacements
        self._speeds: deque[float] = deque(maxlen=SPEED_SAMPLES)

    def push(self, direction: Flat, seconds: float, also: Sequence[str] = ()) -> None:
        """Heads that way for so long, turning with the camera."""
        game, until = self.game, self.game.t + seconds - STEP_TIME_SLACK_S
        displacements = game.displacements
        while game.t < until and game.plays_on(displacements):
            inputs, look = self._inputs_for(direction)
            game.hold([*inputs, *also], min(WALK_S, until - game.t, game.to_next_sample_s), look=look)

    def nudge(self, point: Vec, near: float) -> None:
        """Takes one short step toward a point, or waits a moment once it is that near."""
        game = self.game
        if apart(game.pos, point) > near:
            inputs, look = self._inputs_for(way_to(game.pos, point))
            game.hold_to_the_beat(inputs, AIR_S, look=look)
        else:
            game.hold_to_the_beat((), AIR_S)

    def coast(self, level: KnownLevel, tile: Tile) -> bool:
        """Keeps the keys down until the next logged position, if that is safe and ends on the tile."""
        game, seconds = self.game, self.game.to_next_sample_s
        ahead = self._place_after(seconds)
        if game.view != "top" or self.controls.turns or tile_of(ahead) != tile:
            return False
        if all(spot.avoided for spot in level.terrain.spots(level.terrain.column_of(ahead))):
            return False
        game.hold(game.held, seconds)
        return True

    def hop(self, direction: Flat, *, double: bool) -> None:
        """Makes a full jump, and perhaps the second one at its top."""
        if jump := self.controls.jump:
            for _ in range(2 if double and self.controls.double_jump else 1):
                self.push(direction, AIR_S)
                self.push(direction, jump.rise_s, self.controls.jump_keys)

    def follow(self, level: KnownLevel, route: list[Move], done: Callable[[], bool]) -> Move | None:
        """Returns the move that failed or was cut short, if one was."""
        game, cell, index = self.game, level.terrain.cell, 0
        self._displacements = game.displacements
        while index < len(route) and not done():
            move = route[index]
            if move.source.pos[2] - game.pos[2] > cell + game.height / 2:
                return route[index - 1]  # The player slipped off on the way here.
            if passed := self._stride(_straight_stretch(route, index), cell):
                index += passed
                continue
            if move.kind == "walk":
                worked = self._walk(cell, move.target, _look_ahead(route, index), done)
            else:
                worked = self._leap(level, move)
            if not worked:
                return move
            if move.kind != "walk" and apart(game.pos, move.target.pos) > OFF_ROUTE_CELLS * cell:
                break
            index += 1
        return None

    def drop_onto(self, level: KnownLevel, move: Move) -> None:
        """Comes down on the move's target, and stays over it for a moment if nothing is there."""
        game, aim = self.game, move.target.pos
        self._displacements, through = game.displacements, aim[2] - game.height
        flight = Flight(game, self.controls, move, aim, level.terrain.cell)
        if move.kind == "jump":
            self._run_up(level, move)
            flight.fly(self._displacements, may_jump_again=False, stop_below=through)
        until = game.t + HOVER_S
        while self._undisturbed and game.t < until and game.pos[2] > through:
            if game.grounded and self._pace < CREEPING_PACE * self.controls.speed:
                inputs = self.controls.toward(game, way_to(game.pos, aim))
            else:
                du, dv = aim[0] - game.pos[0], aim[1] - game.pos[1]
                inputs = flight.thrust((du / HOVER_APPROACH_S, dv / HOVER_APPROACH_S))
            game.hold_to_the_beat(inputs, AIR_S)

    @property
    def _undisturbed(self) -> bool:
        return self.game.plays_on(self._displacements)

    @property
    def _pace(self) -> float:
        return math.hypot(self.game.velocity[0], self.game.velocity[1])

    def _pace_along(self, way: Flat) -> float:
        return along((0, 0, 0), self.game.velocity, way)

    def _place_after(self, seconds: float) -> Vec:
        (u, v, height), (du, dv, _) = self.game.pos, self.game.velocity
        return u + du * seconds, v + dv * seconds, height

    def _near(self, cell: float) -> float:
        """How near to a spot the player must come."""
        return max(ARRIVED_CELLS * max(cell, self.game.width), ARRIVED_STEPS * self.controls.speed * WALK_S)

    def _inputs_for(self, direction: Flat) -> tuple[list[str], Flat | None]:
        """The keys, and the motion of the mouse."""
        look = self.controls.look_toward(self.game, direction)
        if look:  # The keys act in the view as it is after the look.
            direction = rotate(direction, -look[0] * self.controls.look_rad_per_count)
        return self.controls.toward(self.game, direction), look

    def _stride(self, stretch: list[Move], cell: float) -> int:
        """Keeps the keys down for one long step, if that stays on the stretch. Returns the moves passed."""
        game = self.game
        if not (stretch and game.grounded and self._undisturbed):
            return 0
        start, end = stretch[0].source.pos, stretch[-1].target.pos
        way = way_to(start, end)
        if (pace := self._pace_along(way)) < RUNNING_PACE * self.controls.speed:
            return 0
        room = along(game.pos, end, way) - self._near(cell)
        seconds = min(game.to_next_sample_s, room / max(pace, self.controls.speed))
        ahead = self._place_after(seconds)
        if seconds <= WALK_S or abs(along(start, ahead, (-way[1], way[0]))) > ON_COURSE_CELLS * cell:
            return 0
        inputs, look = self._inputs_for(way)
        if look or inputs != game.held:
            return 0
        game.hold(inputs, seconds)
        self._learn_speed()
        near = self._near(cell) if self._undisturbed else -math.inf
        return sum(1 for move in stretch[:-1] if along(game.pos, move.target.pos, way) < near)

    def _walk(self, cell: float, target: Spot, beyond: Spot, done: Callable[[], bool]) -> bool:
        game, controls, near = self.game, self.controls, self._near(cell)
        closest, progress_t = math.inf, game.t
        may_hop = controls.jump is not None and not controls.turns
        patience = TURNING_GIVE_UP_S if controls.turns else GIVE_UP_S
        while self._undisturbed:
            distance = apart(game.pos, target.pos)
            is_below = game.pos[2] < target.pos[2] - cell - game.height / 2
            if is_below and distance < FALLEN_PAST_CELLS * cell + game.width:
                return False
            passed = beyond is not target and apart(game.pos, beyond.pos) < apart(target.pos, beyond.pos)
            if distance < near or (passed and distance < near + cell) or done():
                return True
            if distance < closest - PROGRESS_CELLS * cell:
                closest, progress_t = distance, game.t
            if game.t - progress_t > patience:
                return False
            stalled = game.t - progress_t > HOP_AFTER_S and self._pace < STALLED_PACE * controls.speed
            if stalled and game.grounded and may_hop:
                self.hop(way_to(game.pos, target.pos), double=False)
                may_hop = False
            else:
                self._head_for((beyond if distance < LOOK_PAST_CELLS * cell and not stalled else target).pos)
        return False

    def _head_for(self, point: Vec) -> None:
        game = self.game
        du, dv = way_to(game.pos, point)
        # Steer against the sideways drift only: braking for every cell would halve the pace.
        drift = self._pace_along((-dv, du)) * LEAD_S / max(apart(game.pos, point), LEAST_LEAD_M)
        inputs, look = self._inputs_for((du + dv * drift, dv - du * drift))
        game.hold_to_the_beat(inputs, WALK_S, look=look)
        self._learn_speed()

    def _learn_speed(self) -> None:
        game, controls = self.game, self.controls
        self._speeds.append(self._pace if game.grounded else 0.0)
        if len(self._speeds) == SPEED_SAMPLES and min(self._speeds) > controls.speed:
            controls.speed = min(*self._speeds, SPEED_GAIN * controls.speed)
            game.top_speed = max(game.top_speed, controls.speed)

    def _leap(self, level: KnownLevel, move: Move) -> bool:
        """Returns whether the player stands on the far side."""
        game, cell, source, target = self.game, level.terrain.cell, move.source.pos, move.target.pos
        way = way_to(source, target)
        further = level.finder.beside(move.target, step) if any(step := _nearest_way(way)) else None
        aim = further.pos if further and further.pos[2] <= target[2] + LEVEL_M else target
        if move.kind == "jump":
            self._run_up(level, move)
        else:
            until, landed = game.t + GIVE_UP_S, aim[2] + STEP_DOWN_M
            while game.grounded and game.t < until and self._undisturbed and game.pos[2] > landed:
                self._head_for(aim)
        Flight(game, self.controls, move, aim, cell).fly(self._displacements, may_jump_again=True)
        is_level = abs(game.pos[2] - target[2]) < max(cell, game.height / 2)
        across = apart(source, target)
        has_crossed = across == 0 or along(source, game.pos, way) > across - cell - game.width / 2
        return self._undisturbed and game.grounded and is_level and has_crossed

    def _run_up(self, level: KnownLevel, move: Move) -> None:
        """Brings the player to the take-off at a pace that suits the jump."""
        game, controls, cell = self.game, self.controls, level.terrain.cell
        source, target = move.source.pos, move.target.pos
        way = way_to(source, target)
        reach = controls.reach(controls.best_jump or NO_JUMP, target[2] - source[2])
        pace = self._pace_along(way) / controls.speed
        if apart(source, target) <= NEEDS_A_RUN_UP * reach:
            if pace < BACKWARD_PACE or (pace > RUSHING_PACE and move.failures):
                game.wait(STOP_S)
            return
        if pace < RUNNING_PACE:
            start, back = move.source, _nearest_way((-way[0], -way[1]))
            for _ in range(math.ceil(controls.speed * RUN_UP_S / cell)):
                start = level.finder.beside(start, back) or start
            self._walk(cell, start, start, lambda: False)
        take_off = cell * (self.rng.uniform(*OTHER_TAKE_OFFS_CELLS) if move.failures else TAKE_OFF_CELLS)
        until = game.t + 2 * GIVE_UP_S
        while game.grounded and game.t < until and self._undisturbed:
            if along(source, game.pos, way) + self._pace_along(way) * AIR_S > take_off:
                return
            self.push(way_to(game.pos, target), RELEASE_S)


def _straight_stretch(route: list[Move], index: int) -> list[Move]:
    """The walks from there on that go the same way."""
    way = _way_of(route[index])
    moves = route[index : index + MAX_STRIDE_MOVES]
    return list(takewhile(lambda move: move.kind == "walk" and _way_of(move) == way, moves))


def _way_of(move: Move) -> tuple[int, int]:
    return move.target.column[0] - move.source.column[0], move.target.column[1] - move.source.column[1]


def _nearest_way(direction: Flat) -> tuple[int, int]:
    return round(NEAREST_WAY * direction[0]), round(NEAREST_WAY * direction[1])


def _look_ahead(route: list[Move], index: int) -> Spot:
    following = route[index + 1 : index + 2]
    return following[0].target if following and following[0].kind == "walk" else route[index].target
