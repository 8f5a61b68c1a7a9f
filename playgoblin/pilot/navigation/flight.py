"""Steers the player through the air, from the moment of a jump or a drop to its landing."""

import math

from playgoblin.pilot.navigation.bearings import along, apart, way_to
from playgoblin.pilot.navigation.controls import Controls
from playgoblin.pilot.navigation.moves import NO_JUMP, Move
from playgoblin.protocol.events import Vec
from playgoblin.protocol.messages import Flat
from playgoblin.session.session import Session

AIR_S = 3 / 60
"""Between two decisions in the air."""
RELEASE_S = 2 / 60
"""The shortest that a game is sure to see a key let go."""
MAX_FLIGHT_S = 4.0
TAKE_OFF_S = 0.2
"""A jump may leave the ground so long after its key."""
UNMEASURED_S = 0.08
"""So soon after the key, the measured speed still holds the time before it."""
CLIMB_HEIGHTS = 0.3
"""A target that is higher by so much of the player's height has a ledge to clear."""
TOO_LOW_M = 0.1
SURE_PACE = 0.8
"""The share of its speed that the player is counted on to make in the air."""
HARD_EFFORT = 0.5
"""Above this, a second jump is made at the top of the first. Otherwise it is kept for later."""
EARLY, LEAST_TIME_LEFT_S = 0.6, 0.12
"""The player aims to be over its target in that share of the time left, or else in so many seconds."""

# Shares of the player's speed.
FULL_THRUST_ABOVE, FULL_THRUST = 0.75, 1.6
CLOSE_ENOUGH = 0.2

BRAKING = -0.5
"""The cosine between the last push and the next, below which the next would undo it."""


class Flight:
    def __init__(self, game: Session, controls: Controls, move: Move, aim: Vec, cell: float) -> None:
        self._game = game
        self._controls = controls
        self._move = move
        self._aim = aim
        self._jump = controls.jump or NO_JUMP
        self._way = self._last_push = way_to(move.source.pos, move.target.pos)
        self._to_the_ledge = apart(move.source.pos, move.target.pos) - cell - game.width / 2

    def fly(self, displacements: int, *, may_jump_again: bool, stop_below: float = -math.inf) -> None:
        game, controls, jump = self._game, self._controls, self._jump
        began = pressed_t = game.t
        is_jumping = self._move.kind == "jump"
        may_jump_again = may_jump_again and controls.double_jump is not None
        while game.plays_on(displacements) and game.t - began < MAX_FLIGHT_S and game.pos[2] > stop_below:
            if game.grounded and (game.t - began > TAKE_OFF_S or not is_jumping):
                return
            just_pressed = is_jumping and game.t - pressed_t < UNMEASURED_S
            rise = jump.gravity * jump.fall_s if just_pressed else game.velocity[2]
            above = game.pos[2] - self._move.target.pos[2]
            landing_speed = math.sqrt(max(0.0, rise**2 + 2 * jump.gravity * above))
            left_s, clear_s = (rise + landing_speed) / jump.gravity, (rise - landing_speed) / jump.gravity
            if may_jump_again and rise <= 0 and self._needs_a_second_jump(above, left_s):
                game.hold(controls.toward(game, way_to(game.pos, self._aim)), RELEASE_S)
                may_jump_again, is_jumping, pressed_t = False, True, game.t
                continue
            inputs = self.thrust(self._wanted_velocity(above, left_s, clear_s))
            game.hold_to_the_beat(inputs + controls.jump_keys if is_jumping and rise > 0 else inputs, AIR_S)

    def thrust(self, wanted: Flat) -> list[str]:
        """The inputs that bring the player's velocity nearer to the wanted one."""
        game, speed = self._game, self._controls.speed
        pace = math.hypot(*wanted)
        scale = FULL_THRUST * speed / pace if pace > FULL_THRUST_ABOVE * speed else 1.0
        du, dv = wanted[0] * scale - game.velocity[0], wanted[1] * scale - game.velocity[1]
        change, (pushed_u, pushed_v) = math.hypot(du, dv), self._last_push
        # Letting go is often brake enough, and the opposite key would then turn the player round.
        if change < CLOSE_ENOUGH * speed or du * pushed_u + dv * pushed_v < BRAKING * change:
            self._last_push = (0, 0)
            return []
        self._last_push = way_to((0, 0, 0), (du, dv, 0))
        return self._controls.toward(game, (du, dv))

    def _needs_a_second_jump(self, above: float, left_s: float) -> bool:
        reach = SURE_PACE * self._controls.speed * left_s + self._game.width / 2
        falls_short = above < TOO_LOW_M or apart(self._game.pos, self._aim) > reach
        return falls_short and (above < self._jump.height / 2 or self._move.effort > HARD_EFFORT)

    def _wanted_velocity(self, above: float, left_s: float, clear_s: float) -> Flat:
        """`clear_s` is the time until the feet are as high as the target."""
        game, source, target = self._game, self._move.source.pos, self._move.target.pos
        seconds = max(EARLY * left_s, LEAST_TIME_LEFT_S)
        du, dv = (self._aim[0] - game.pos[0]) / seconds, (self._aim[1] - game.pos[1]) / seconds
        climbs = target[2] > source[2] + CLIMB_HEIGHTS * game.height
        if climbs and above < 0 and clear_s > AIR_S:
            # Not in under the ledge before the feet are over it.
            allowed = max(0.0, self._to_the_ledge - along(source, game.pos, self._way)) / clear_s
            share = min(1.0, allowed / (math.hypot(du, dv) or 1))
            return du * share, dv * share
        return du, dv
