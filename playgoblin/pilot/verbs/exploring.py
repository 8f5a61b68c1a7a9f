"""Lets the pilot play for a while in a game that somebody else drives."""

from contextlib import suppress

from playgoblin.pilot.loop import Loop, all_skills
from playgoblin.pilot.verbs.giving import FRAME_S, give
from playgoblin.pilot.world.levers import LeverFinder
from playgoblin.pilot.world.rescue import LostError
from playgoblin.pilot.world.world import World
from playgoblin.session.lockstep import TimeUpError
from playgoblin.session.session import Session


def explore(world: World, seconds: float) -> None:
    """Ends early where the pilot finds no way on, such as in a trap."""
    game = world.get(Session)
    loop, deadline = Loop(world, list(all_skills(world).values())), game.deadline
    world.get(LeverFinder).begin()
    game.deadline = min(deadline, game.t + seconds)
    try:
        with suppress(TimeUpError, LostError):
            while True:
                loop.take_turn()
    finally:
        game.deadline = deadline
    give(game, (), FRAME_S)
