"""Follows a route in closed loop, with nothing but the player's own controls."""

import math
import random
from collections.abc import Callable, Sequence

from playgoblin.pilot.navigation.controls import Controls, rotate
from playgoblin.pilot.navigation.level import Level
from playgoblin.pilot.navigation.moves import NO_JUMP, Move
from playgoblin.pilot.navigation.terrain import Spot
from playgoblin.protocol.events import Vec
from playgoblin.protocol.messages import Flat
from playgoblin.session.session import Session

WALK_S = 5 / 60
AIR_S = 3 / 60
LEAD_S = 0.12
HOP_AFTER_S = 0.3
GIVE_UP_S = 1.1
MAX_FLIGHT_S = 4.0


class Steering:
    def __init__(self, game: Session, controls: Controls, rng: random.Random) -> None:
        self.game = game
        self.controls = controls
        self.rng = rng
        self._displacements = game.displacements
        self._last_thrust: Flat = (0, 0)
        self._speeds: list[float] = []

    def push(self, direction: Flat, seconds: float, also: Sequence[str] = ()) -> None:
        """Heads that way for so long, turning with the camera."""
        game, until = self.game, self.game.t + seconds - 1e-6
        displacements = game.displacements
        while game.t < until and game.plays_on(displacements):
            look = self.controls.look_toward(game, direction)
            # The keys act in the view as it is after the look.
            turn = look[0] * self.controls.look_rad_per_count if look else 0
            inputs = [*self.controls.toward(game, rotate(direction, -turn)), *also]
            game.hold(inputs, min(WALK_S, seconds), look=look)

    def nudge(self, point: Vec, near: float) -> None:
        """One short step toward a point, or a short wait once that near."""
        if _apart(self.game.pos, point) > near:
            self.push(way_to(self.game.pos, point), AIR_S)
        else:
            self.game.wait(AIR_S)

    def hop(self, direction: Flat, *, double: bool) -> None:
        """A full jump, and the second one at its top."""
        jump = self.controls.jump
        if jump is None:
            return
        for _ in range(1 + (double and self.controls.double_jump is not None)):
            self.push(direction, AIR_S)
            self.push(direction, jump.rise_s, self.controls.jump_keys)

    def follow(self, level: Level, route: list[Move], done: Callable[[], bool]) -> Move | None:
        """Returns the move that failed or was cut short, if one was."""
        self._displacements = self.game.displacements
        for index, move in enumerate(route):
            if done():
                break
            if move.source.pos[2] - self.game.pos[2] > level.terrain.cell + self.game.height / 2:
                return route[index - 1]  # The player slipped off on the way here.
            if move.kind == "walk":
                worked = self._walk(level, move.target, _look_ahead(route, index), done)
            else:
                worked = self._leap(level, move)
            if not worked:
                return move
            if move.kind != "walk" and _apart(self.game.pos, move.target.pos) > 2.5 * level.terrain.cell:
                break
        return None

    @property
    def _undisturbed(self) -> bool:
        return self.game.plays_on(self._displacements)

    def _walk(self, level: Level, target: Spot, beyond: Spot, done: Callable[[], bool]) -> bool:
        game, cell = self.game, level.terrain.cell
        near = max(0.55 * cell, 0.55 * game.width, 0.6 * self.controls.speed * WALK_S)
        closest, progress_t, hopped = math.inf, game.t, False
        patience = GIVE_UP_S * (2.5 if self.controls.turns else 1)
        while self._undisturbed:
            distance = _apart(game.pos, target.pos)
            if game.pos[2] < target.pos[2] - cell - game.height / 2 and distance < 3 * cell + game.width:
                return False
            passed = beyond is not target and _apart(game.pos, beyond.pos) < _apart(target.pos, beyond.pos)
            if distance < near or (passed and distance < near + cell) or done():
                return True
            if distance < closest - 0.1 * cell:
                closest, progress_t = distance, game.t
            if game.t - progress_t > patience:
                return False
            stalled = (
                game.t - progress_t > HOP_AFTER_S and math.hypot(*game.velocity[:2]) < self.controls.speed / 4
            )
            if stalled and game.grounded and not hopped and self.controls.jump and not self.controls.turns:
                self.hop(way_to(game.pos, target.pos), double=False)
                hopped = True
            else:
                self._head_for((beyond if distance < 1.6 * cell and not stalled else target).pos)
        return False

    def _head_for(self, point: Vec) -> None:
        game = self.game
        du, dv = way_to(game.pos, point)
        # Steer against the sideways drift only: braking for every cell would halve the pace.
        drift = (game.velocity[1] * du - game.velocity[0] * dv) * LEAD_S / max(_apart(game.pos, point), 0.3)
        self.push((du + dv * drift, dv - du * drift), WALK_S)
        self._learn_speed()

    def _learn_speed(self) -> None:
        game = self.game
        self._speeds = [*self._speeds[-3:], math.hypot(*game.velocity[:2]) if game.grounded else 0.0]
        if len(self._speeds) == 4 and min(self._speeds) > self.controls.speed:
            # A little at a time: a conveyor or a knock-back is not the player's pace.
            self.controls.speed = min(*self._speeds, self.controls.speed * 1.1)
            game.top_speed = max(game.top_speed, self.controls.speed)

    def _leap(self, level: Level, move: Move, stop_below: float = -math.inf) -> bool:
        game = self.game
        way = way_to(move.source.pos, move.target.pos)
        step = (round(way[0] * 1.3), round(way[1] * 1.3))
        further = level.finder.beside(move.target, step) if any(step) and stop_below == -math.inf else None
        aim = further.pos if further and further.pos[2] <= move.target.pos[2] + 0.1 else move.target.pos
        if move.kind == "jump":
            self._run_up(level, move, way, (-step[0], -step[1]))
        else:
            until = game.t + GIVE_UP_S
            while game.grounded and game.t < until and self._undisturbed and game.pos[2] > aim[2] + 0.2:
                self._head_for(aim)
        self._last_thrust = way
        self._fly(level, move, aim, way, stop_below)
        arrived = abs(game.pos[2] - move.target.pos[2]) < max(level.terrain.cell, game.height / 2)
        across = _apart(move.source.pos, move.target.pos)
        crossed = (
            across == 0
            or along(move.source.pos, game.pos, way) > across - level.terrain.cell - game.width / 2
        )
        return self._undisturbed and game.grounded and arrived and crossed

    def _run_up(self, level: Level, move: Move, way: Flat, back: tuple[int, int]) -> None:
        game, controls, cell = self.game, self.controls, level.terrain.cell
        across = _apart(move.source.pos, move.target.pos)
        jump = controls.best_jump or NO_JUMP
        far = across > 0.45 * controls.reach(jump, move.target.pos[2] - move.source.pos[2])
        pace = game.velocity[0] * way[0] + game.velocity[1] * way[1]
        if far and pace < 0.6 * controls.speed:
            start = move.source
            for _ in range(math.ceil(controls.speed * 0.45 / cell)):
                start = level.finder.beside(start, back) or start
            self._walk(level, start, start, lambda: False)
        elif not far:
            if pace < -0.3 * controls.speed or (pace > 0.7 * controls.speed and move.failures):
                game.wait(0.2)
            return
        lateness = self.rng.uniform(-0.3, 0.6) * cell if move.failures else 0.2 * cell
        until = game.t + 2 * GIVE_UP_S
        while game.grounded and game.t < until and self._undisturbed:
            pace = game.velocity[0] * way[0] + game.velocity[1] * way[1]
            if along(move.source.pos, game.pos, way) + pace * AIR_S > lateness:
                return
            self.push(way_to(game.pos, move.target.pos), AIR_S / 1.5)

    def drop_onto(self, level: Level, move: Move) -> None:
        """Comes down on the move's target, and stays over it for a moment if nothing is there."""
        game, aim = self.game, move.target.pos
        self._displacements = game.displacements
        if move.kind == "jump":
            self._leap(level, move, stop_below=aim[2] - game.height)
        until = game.t + 2.5
        while self._undisturbed and game.t < until and game.pos[2] > aim[2] - game.height:
            wanted = [(aim[axis] - game.pos[axis]) / 0.25 for axis in (0, 1)]
            creeping = game.grounded and math.hypot(*game.velocity[:2]) < self.controls.speed / 3
            game.hold(
                self.controls.toward(game, way_to(game.pos, aim)) if creeping else self._thrust(wanted), AIR_S
            )

    def _fly(self, level: Level, move: Move, aim: Vec, way: Flat, stop_below: float) -> None:
        game, controls = self.game, self.controls
        jump = controls.jump or NO_JUMP
        began, jumping = game.t, move.kind == "jump"
        second = controls.double_jump is not None and stop_below == -math.inf
        ledge = _apart(move.source.pos, move.target.pos) - level.terrain.cell - game.width / 2
        climbs = move.target.pos[2] > move.source.pos[2] + 0.3 * game.height
        pressed_t = began
        while self._undisturbed and game.t - began < MAX_FLIGHT_S and game.pos[2] > stop_below:
            if game.grounded and (game.t - began > 0.2 or not jumping):
                return
            just_pressed = jumping and game.t - pressed_t < 0.08
            rise = jump.gravity * jump.fall_s if just_pressed else game.velocity[2]
            above = game.pos[2] - move.target.pos[2]
            landing_speed = math.sqrt(max(0.0, rise**2 + 2 * jump.gravity * above))
            left_s, clear_s = (rise + landing_speed) / jump.gravity, (rise - landing_speed) / jump.gravity
            short = above < 0.1 or _apart(game.pos, aim) > 0.8 * controls.speed * left_s + game.width / 2
            if second and rise <= 0 and short and (above < jump.height / 2 or move.effort > 0.5):
                game.hold(controls.toward(game, way_to(game.pos, aim)), AIR_S / 1.5)
                second, jumping, pressed_t = False, True, game.t
                continue
            wanted = [(aim[axis] - game.pos[axis]) / max(0.6 * left_s, 0.12) for axis in (0, 1)]
            if climbs and above < 0 and clear_s > AIR_S:
                # Not in under the ledge before the feet are over it.
                allowed = max(0.0, ledge - along(move.source.pos, game.pos, way)) / clear_s
                wanted = [part * min(1.0, allowed / (math.hypot(*wanted) or 1)) for part in wanted]
            game.hold(self._thrust(wanted) + (controls.jump_keys if jumping and rise > 0 else []), AIR_S)

    def _thrust(self, wanted: list[float]) -> list[str]:
        """The inputs that bring the player's velocity nearer to the wanted one."""
        game, speed = self.game, self.controls.speed
        pace = math.hypot(*wanted)
        scale = 1.6 * speed / pace if pace > 0.75 * speed else 1.0
        du, dv = (wanted[axis] * scale - game.velocity[axis] for axis in (0, 1))
        pushed_u, pushed_v = self._last_thrust
        # Letting go is often brake enough, and the opposite key would then turn the player round.
        if math.hypot(du, dv) < 0.2 * speed or du * pushed_u + dv * pushed_v < -0.5 * math.hypot(du, dv):
            self._last_thrust = (0, 0)
            return []
        self._last_thrust = way_to((0, 0, 0), (du, dv, 0))
        return self.controls.toward(game, (du, dv))


def _look_ahead(route: list[Move], index: int) -> Spot:
    following = route[index + 1 : index + 2]
    return following[0].target if following and following[0].kind == "walk" else route[index].target


def _apart(a: Vec, b: Vec) -> float:
    return math.hypot(a[0] - b[0], a[1] - b[1])


def way_to(start: Vec, end: Vec) -> Flat:
    length = _apart(start, end) or 1
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length


def along(start: Vec, point: Vec, way: Flat) -> float:
    return (point[0] - start[0]) * way[0] + (point[1] - start[1]) * way[1]
