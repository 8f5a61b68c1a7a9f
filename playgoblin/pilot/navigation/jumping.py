"""Measures the player's jumps."""

import math

from playgoblin.pilot.navigation.controls import LEAST_FALL_S, Controls, Jump
from playgoblin.pilot.world.actions import Action
from playgoblin.protocol.events import InputProbed
from playgoblin.session.session import Session

TICK_S = 1 / 30
MAX_JUMP_S = 4.0
LANDING_S, LANDING_STEP_S = 3.0, 0.1
TAKE_OFF_S = 0.3
"""The key is held for so long, whether the player rises or not."""
HIGHER, SECOND_JUMP_HIGHER = 1.05, 1.2
"""By these factors a jump must beat the best so far, and a double one a single."""
LEAST_HEIGHTS = 0.15
"""A rise of less than this share of the player's height is no jump."""
LEAST_TIMED_FALL = 0.2
"""Of the jump's height. After a shorter fall, that is taken to last as long as the rise."""


def land(game: Session, seconds: float = LANDING_S) -> bool:
    """Waits until the player stands, or hangs still. Returns whether it stands."""
    until, displacements = game.t + seconds, game.displacements
    while game.t < until and game.in_play and not game.grounded:
        game.wait(LANDING_STEP_S)
        if game.velocity[2] == 0 or game.displacements != displacements:
            break
    return game.grounded


def learn_jump(game: Session, controls: Controls, candidates: list[Action]) -> None:
    """Keeps the highest jump seen so far, since a low ceiling cuts one short."""
    for action in candidates if game.view != "top" else ():
        if jump := measure_jump(game, action, again=False):
            controls.jump_action = action
            if controls.jump is None or jump.height > HIGHER * controls.jump.height:
                controls.jump = jump
            double = measure_jump(game, action, again=True)
            if double and double.height > SECOND_JUMP_HIGHER * (controls.double_jump or controls.jump).height:
                controls.double_jump = double
            game.log(InputProbed("jump", True, [action.input]), action.name, game.player_position())
            return


def measure_jump(game: Session, action: Action, *, again: bool) -> Jump | None:
    if not land(game):
        return None
    game.wait(TICK_S * 2)
    began, floor, displacements = game.t, game.pos[2], game.displacements
    top, top_t = floor, began
    while game.t - began < MAX_JUMP_S:
        rising = game.velocity[2] > 0 or game.t - began < TAKE_OFF_S
        if again and top > floor and game.velocity[2] <= 0:
            game.wait(TICK_S)
            game.hold([action.input], TICK_S)
            again = False
        game.hold([action.input] if rising else [], TICK_S)
        if game.pos[2] > top:
            top, top_t = game.pos[2], game.t
        if not game.in_play or (game.grounded and game.t - began > TAKE_OFF_S):
            break
    height, dropped = top - floor, top - game.pos[2]
    if displacements != game.displacements or height < LEAST_HEIGHTS * game.height:
        return None
    # It may have landed on something higher or lower than it left.
    is_timed = dropped > LEAST_TIMED_FALL * height
    fall_s = (game.t - top_t) * math.sqrt(height / dropped) if is_timed else top_t - began
    return Jump(height, top_t - began, max(fall_s, LEAST_FALL_S))
