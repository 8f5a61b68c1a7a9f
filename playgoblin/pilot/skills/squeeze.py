"""Presses in under ramps and leaning things, and slides along them, since that is where a player wedges."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import partial

from playgoblin.pilot import shares
from playgoblin.pilot.navigation.controls import rotate
from playgoblin.pilot.navigation.holes import Column
from playgoblin.pilot.navigation.level import KnownLevel
from playgoblin.pilot.navigation.terrain import Spot
from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.observation import Observation

NEAR_CELLS = 2
TRIES_A_SPOT = 2
PUSHES, PUSH_S = 4, (0.3, 0.7)
MAX_SLANT_RAD = 1.2


class Squeeze(Skill):
    ON_FOOT = True

    avatar: Avatar

    def __post_init__(self) -> None:
        self._tries: Counter[tuple[str, Column]] = Counter()
        self._done: dict[str, int] = {}
        """By scene, how many overhangs were known when none was left to try."""

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if (footing := seen.footing) and footing.overhangs > self._done.get(seen.scene, 0):
            is_walked = footing.is_level_known or not footing.has_ground_left
            yield Offer("squeeze", self.run, weight=shares.LARGE if is_walked else shares.RARE)

    def run(self, until: float) -> None:
        walker, scene, rng = self.avatar.walker, self.game.state.scene, self.rng
        with walker.stretch() as level:
            spot, is_there = walker.go_to_nearest(lambda spot: bool(self._ways_in(level, spot)))
            if spot is None:
                self._done[scene] = len(level.terrain.overhangs)
            elif is_there:
                way = rng.choice(self._ways_in(level, spot))
                self._tries[scene, spot.column] += 1
                slant = partial(rng.uniform, -MAX_SLANT_RAD, MAX_SLANT_RAD)
                for _ in range(PUSHES):
                    if walker.is_undisturbed:
                        walker.steering.push(rotate(way, slant()), rng.uniform(*PUSH_S))

    def _ways_in(self, level: KnownLevel, spot: Spot) -> list[tuple[float, float]]:
        (i, j), span = spot.column, range(-NEAR_CELLS, NEAR_CELLS + 1)
        if not spot.rim or self._tries[self.game.state.scene, spot.column] >= TRIES_A_SPOT:
            return []
        near = ((u, v) for u in span for v in span if (u or v) and (i + u, j + v) in level.terrain.overhangs)
        return [(u / math.hypot(u, v), v / math.hypot(u, v)) for u, v in near]


SKILL = Squeeze
