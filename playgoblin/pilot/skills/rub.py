"""Pushes at walls, edges and ceilings, where bugs and doors sit."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from playgoblin.pilot import shares
from playgoblin.pilot.navigation.controls import rotate
from playgoblin.pilot.navigation.holes import Column
from playgoblin.pilot.navigation.level import RUBBING_A_LAP_S, KnownLevel
from playgoblin.pilot.navigation.terrain import Spot
from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Observation
from playgoblin.protocol.events import Vec
from playgoblin.session.lockstep import TAP_S

OVERHEAD: Column = (0, 0)
NUDGES = 8
"""To get right under a ceiling."""
STRAIGHT_S, SLANT_S = 0.5, (0.2, 0.6)
"""A wall is pushed at, and then slid along."""
HOP_CHANCE, DOUBLE_CHANCE = 0.5, 0.5


class Rub(Skill):
    ON_FOOT = True

    avatar: Avatar
    keymap: Keymap

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if (footing := seen.footing) and footing.rubbing_s < RUBBING_A_LAP_S:
            yield Offer("rub", self.run, weight=shares.SMALL if footing.has_ground_left else shares.LARGE)

    def run(self, until: float) -> None:
        """Rubs at one place. Those that may lead out of the level come first."""
        with self.avatar.walker.stretch() as level:
            lap, terrain, began = level.lap, level.terrain, self.game.t
            may_be_open = lap.edge_trips and terrain.bounds and not terrain.blind and not level.memory.holes
            at_an_edge = may_be_open and self._rub_nearest(level, partial(self._open_edges, level))
            lap.edge_trips = lap.edge_trips - 1 if at_an_edge else 0
            has_rubbed = at_an_edge or self._rub_nearest(level, partial(self._untried, level))
            if lap.goal is None:
                lap.rubbing_s += self.game.t - began if has_rubbed else math.inf

    def _rub_nearest(self, level: KnownLevel, untried: Callable[[Spot], list[Column]]) -> bool:
        spot, is_there = self.avatar.walker.go_to_nearest(lambda spot: bool(untried(spot)))
        if spot and is_there and (ways := untried(spot)):
            level.rubbed.add((spot.tile, way := self.rng.choice(ways)))
            self._push_at(level, spot, way)
        return spot is not None

    def _untried(self, level: KnownLevel, spot: Spot) -> list[Column]:
        jump = self.avatar.walker.steering.controls.best_jump
        if jump and spot.ceiling < jump.height and (spot.tile, OVERHEAD) not in level.rubbed:
            return [OVERHEAD]
        return [
            way for way in spot.rim if (spot.tile, way) not in level.rubbed and _is_safe(level, spot, way)
        ]

    def _open_edges(self, level: KnownLevel, spot: Spot) -> list[Column]:
        """Finds the untried ways in which the drawn level ends, and rays meet nothing to stop the player."""
        terrain = level.terrain
        ways = [
            w for w in self._untried(level, spot) if terrain.beyond_bounds(_ahead(spot, w, terrain.cell)) >= 0
        ]
        rays = [(spot.pos, _ahead(spot, way, terrain.well_outside_m)) for way in ways]
        distances = self.game.rays(rays, from_inside=False).distance
        return [way for way, distance in zip(ways, distances, strict=True) if distance < 0]

    def _push_at(self, level: KnownLevel, spot: Spot, way: Column) -> None:
        steering, actions, rng = self.avatar.walker.steering, self.keymap.actions, self.rng
        if way == OVERHEAD:
            for _ in range(NUDGES):
                steering.nudge(spot.pos, level.terrain.cell / 4)
            steering.hop(OVERHEAD, double=True)
            return
        steering.push(way, STRAIGHT_S)
        if actions.others:
            steering.push(way, TAP_S, [rng.choice(actions.others).input])
        slant = rotate(way, rng.choice((-1, 1)) * math.pi / 4)
        if rng.random() < HOP_CHANCE:
            steering.hop(slant, double=rng.random() < DOUBLE_CHANCE)
        steering.push(slant, rng.uniform(*SLANT_S))


def _ahead(spot: Spot, way: Column, metres: float) -> Vec:
    u, v, height = spot.pos
    return u + way[0] * metres, v + way[1] * metres, height


def _is_safe(level: KnownLevel, spot: Spot, way: Column) -> bool:
    """Whether it leads neither to a known hazard, nor off an edge once one fall has proved endless."""
    beyond = level.terrain.spots((spot.column[0] + way[0], spot.column[1] + way[1]))
    return not any(other.avoided for other in beyond) and (bool(beyond) or not level.memory.falls_are_endless)


SKILL = Rub
