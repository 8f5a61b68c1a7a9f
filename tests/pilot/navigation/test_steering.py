"""Following a route takes few steps."""

import math
import random

from playgoblin.pilot.memory import SceneMemory
from playgoblin.pilot.navigation.controls import Controls
from playgoblin.pilot.navigation.level import KnownLevel
from playgoblin.pilot.navigation.steering import Steering
from playgoblin.pilot.world.actions import Action
from playgoblin.protocol.messages import Follow
from playgoblin.session.session import Session
from tests.pilot.toy import MOVES, SPEED, Toy


def test_a_straight_stretch_is_walked_in_long_steps_that_meet_every_logged_position():
    game = Session(Toy(flat=True, screen="play"))
    game.follow(Follow("/Hero", gravity=False, guessed=False))
    moves = {Action(name, key): (du, dv) for name, (key, du, dv) in MOVES.items()}
    controls = Controls(moves, speed=SPEED)
    level, frames, goal = KnownLevel(game, controls, SceneMemory(), (0, 0)), [], (12.5, 3.5, 0)
    game.observers.append(lambda: frames.append(game.state.frame))
    route, _ = level.route(level.here(), lambda spot: spot.pos == goal)

    assert Steering(game, controls, random.Random(1)).follow(level, route, lambda: False) is None
    assert math.dist(game.pos, goal) < 1
    assert len(frames) / game.t < 8
    assert set(range(15, frames[-1], 15)) <= set(frames)
