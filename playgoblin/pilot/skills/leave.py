"""Takes the least used exit of a level that is done. With none to take, begins a new lap."""

import math
from collections.abc import Iterator
from functools import partial

from playgoblin.pilot.navigation.jumping import learn_jump
from playgoblin.pilot.navigation.level import RUBBING_A_LAP_S
from playgoblin.pilot.navigation.terrain import Spot
from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.observation import Observation
from playgoblin.protocol.events import Vec

TRIES_AT_AN_EXIT = 3


class Leave(Skill):
    ON_FOOT = True

    def offers(self, seen: Observation) -> Iterator[Offer]:
        lap = self.world.walker.level.lap
        if lap.goal is None and lap.rubbing_s >= RUBBING_A_LAP_S:
            yield Offer("leave", self.run)

    def run(self, until: float) -> None:
        game, walker, scene = self.game, self.world.walker, self.game.state.scene
        with walker.stretch() as level:
            for place in sorted(level.exits, key=level.exits.__getitem__):
                near = 2 * level.terrain.cell + game.width
                spot, is_there = walker.go_to_nearest(partial(_is_beside, place, near))
                if is_there:
                    level.exits[place] += 1
                    walker.steering.push((place[0] - game.pos[0], place[1] - game.pos[1]), 1.0)
                    if game.state.scene != scene:
                        level.lap.rubbing_s = 0
                    elif level.exits[place] >= TRIES_AT_AN_EXIT:
                        del level.exits[place]
                if spot:
                    return
            level.report_ground()
            level.begin_lap()
            controls = walker.steering.controls
            jumps = [controls.jump_action] if controls.jump_action else self.world.actions.jumps[:2]
            learn_jump(game, controls, jumps)  # It may have been won since.


def _is_beside(place: Vec, near: float, spot: Spot) -> bool:
    """Loosely in height, since a door may have been met in mid-jump."""
    return math.dist(spot.pos[:2], place[:2]) < near and abs(spot.pos[2] - place[2]) < 4 * near


SKILL = Leave
