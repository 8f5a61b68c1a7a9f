"""Measures the player's jumps."""

import math

from playgoblin.pilot.navigation.controls import Controls, Jump
from playgoblin.pilot.world.actions import Action
from playgoblin.protocol.events import InputProbed
from playgoblin.session.session import Session

TICK_S = 1 / 30
MAX_JUMP_S = 4.0


def land(game: Session, seconds: float = 3.0) -> bool:
    """Waits until the player stands, or hangs still. Returns whether it stands."""
    until, displacements = game.t + seconds, game.displacements
    while game.t < until and game.in_play and not game.grounded:
        game.wait(0.1)
        if game.velocity[2] == 0 or game.displacements != displacements:
            break
    return game.grounded


def learn_jump(game: Session, controls: Controls, candidates: list[Action]) -> None:
    """Keeps the highest jump seen so far, since a low ceiling cuts one short."""
    for action in candidates if game.view != "top" else ():
        if jump := measure_jump(game, action, again=False):
            controls.jump_action = action
            if controls.jump is None or jump.height > 1.05 * controls.jump.height:
                controls.jump = jump
            double = measure_jump(game, action, again=True)
            if double and double.height > 1.2 * (controls.double_jump or controls.jump).height:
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
        rising = game.velocity[2] > 0 or game.t - began < 0.3
        if again and top > floor and game.velocity[2] <= 0:
            game.wait(TICK_S)
            game.hold([action.input], TICK_S)
            again = False
        game.hold([action.input] if rising else [], TICK_S)
        if game.pos[2] > top:
            top, top_t = game.pos[2], game.t
        if not game.in_play or (game.grounded and game.t - began > 0.3):
            break
    height, dropped = top - floor, top - game.pos[2]
    if displacements != game.displacements or height < 0.15 * game.height:
        return None
    # It may have landed on something higher or lower than it left.
    fall_s = (game.t - top_t) * math.sqrt(height / dropped) if dropped > 0.2 * height else top_t - began
    return Jump(height, top_t - began, max(fall_s, 0.05))
