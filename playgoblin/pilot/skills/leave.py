"""Takes the least used exit of a level that is done. With none to take, begins a new lap."""

import math
from collections.abc import Iterator
from functools import partial

from playgoblin.pilot.navigation.jumping import learn_jump
from playgoblin.pilot.navigation.level import RUBBING_A_LAP_S
from playgoblin.pilot.navigation.terrain import Spot
from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Observation
from playgoblin.protocol.events import Vec

TRIES_AT_AN_EXIT = 3
THROUGH_S = 1.0
"""Of pushing at an exit."""
HEIGHT_LEEWAY = 4
"""A door may have been met in mid-jump, so its height counts so many times less."""


class Leave(Skill):
    ON_FOOT = True

    avatar: Avatar
    keymap: Keymap

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if (footing := seen.footing) and not footing.has_ground_left and footing.rubbing_s >= RUBBING_A_LAP_S:
            yield Offer("leave", self.run)

    def run(self, until: float) -> None:
        game, walker, scene = self.game, self.avatar.walker, self.game.state.scene
        with walker.stretch() as level:
            for place in sorted(level.exits, key=level.exits.__getitem__):
                near = 2 * level.terrain.cell + game.width
                spot, is_there = walker.go_to_nearest(partial(_is_beside, place, near))
                if is_there:
                    level.exits[place] += 1
                    walker.steering.push((place[0] - game.pos[0], place[1] - game.pos[1]), THROUGH_S)
                    if game.state.scene != scene:
                        level.lap.rubbing_s = 0
                    elif level.exits[place] >= TRIES_AT_AN_EXIT:
                        del level.exits[place]
                if spot:
                    return
            level.report_ground()
            level.begin_lap()
            controls = walker.steering.controls
            jumps = [controls.jump_action] if controls.jump_action else self.keymap.actions.jumps[:2]
            learn_jump(game, controls, jumps)  # It may have been won since.


def _is_beside(place: Vec, near: float, spot: Spot) -> bool:
    return math.dist(spot.pos[:2], place[:2]) < near and abs(spot.pos[2] - place[2]) < HEIGHT_LEEWAY * near


SKILL = Leave
