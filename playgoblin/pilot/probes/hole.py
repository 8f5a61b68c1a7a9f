"""Steps onto ground that only looks solid, and logs it if the player really goes through."""

import math
from collections.abc import Iterator
from itertools import product

from playgoblin.analysis.derived.space import from_map
from playgoblin.pilot.navigation.bearings import way_to
from playgoblin.pilot.navigation.holes import MAX_TRIES, Hole
from playgoblin.pilot.navigation.level import KnownLevel
from playgoblin.pilot.navigation.moves import NO_JUMP, Move
from playgoblin.pilot.navigation.terrain import Spot, tile_of
from playgoblin.pilot.probe import Probe
from playgoblin.pilot.skill import Offer, Priority
from playgoblin.pilot.trip import Trip
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.observation import Observation
from playgoblin.protocol.events import OutOfWorld, Vec

Launches = dict[Spot, tuple[Hole, Vec]]
"""The spots from which a hole can be stepped or jumped onto, each with the point to aim at."""

SAME_HOLE_M = 3.0
MAX_DROP_M = 6.0
BETWEEN_TRIES_S = 10.0
OUT_OF_REACH_S = 30.0
"""Until the next try, when no way to a hole was found."""
MAX_AIMS = 8
"""Points of one hole."""
SURE_JUMP_SHARE = 0.8
"""Of the player's best jump, which it makes every time."""
STEP_M = 0.2
"""So small a rise needs no jump."""
AS_NEAR_CELLS, ADJOINING_CELLS = 1.5, 2.5
"""A spot this little further off than the nearest does as well, and from this close no jump is needed."""
ABOVE_HEIGHTS, THROUGH_HEIGHTS = 0.25, 0.7
"""Of the player. Sunk by less than the first, it is on top; by more than the second, it is through."""


class HoleProbe(Probe):
    ON_FOOT = True

    avatar: Avatar

    def __post_init__(self) -> None:
        self._next_t = 2 * BETWEEN_TRIES_S

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if seen.t >= self._next_t and seen.footing and seen.footing.has_untried_holes:
            yield Offer("hole", self.run, priority=Priority.SOON)

    def run(self, until: float) -> None:
        with self.avatar.walker.stretch() as level:
            launches: Launches = {}
            for hole in level.terrain.holes.untried():
                if any(math.dist(*pair) < SAME_HOLE_M for pair in product(level.memory.holes, hole.points)):
                    hole.tries = MAX_TRIES
                else:
                    launches |= self._launches(level, hole)
            self._approach(level, launches)

    def repeat(self, trip: Trip) -> bool:
        """Steps on again. The whole line from the last firm ground may be open, and any of it counts."""
        game, approach = self.game, trip.errand.aim.approach
        if not (approach and trip.recall_player()):
            return False
        level = self.avatar.walker.level
        start, place = game.feet_of(approach.start), game.feet_of(approach.place)
        (du, dv), cell, half = way_to(start, place), level.terrain.cell, game.height / 2
        backs = (step * cell for step in range(1, int(math.dist(start[:2], place[:2]) / cell)))
        line = [(place[0] - du * back, place[1] - dv * back, place[2]) for back in backs]
        below = game.rays([((u, v, h + half), (u, v, h - half)) for u, v, h in line], from_inside=True)
        hole = Hole([place, *(point for point, far in zip(line, below.distance, strict=True) if far < 0)])
        for point in (start, place):
            level.terrain.under(point)  # Surveys the ground there.
        launches = self._launches(level, hole)
        for _ in range(MAX_TRIES):
            self._approach(level, launches)
            if level.memory.holes or trip.has_been:
                return self.finish(trip)
        return False

    def _launches(self, level: KnownLevel, hole: Hole) -> Launches:
        controls, terrain = self.avatar.walker.steering.controls, level.terrain
        jump = controls.best_jump or NO_JUMP
        reach = controls.reach(jump, 0) * SURE_JUMP_SHARE + self.game.width + 2 * terrain.cell
        ways = [
            (math.dist(spot.pos, point), index, spot, point)
            for index, point in enumerate(hole.points[:: len(hole.points) // MAX_AIMS + 1])
            for spot in terrain.around(terrain.column_of(point), math.ceil(reach / terrain.cell))
            if -SURE_JUMP_SHARE * jump.height - STEP_M <= spot.pos[2] - point[2] <= MAX_DROP_M
            and not spot.avoided
        ]
        shortest = min((way[0] for way in ways), default=0)
        # The middle of a small hole is the surest aim.
        return {
            spot: (hole, hole.points[0] if math.dist(point, hole.points[0]) < SAME_HOLE_M / 2 else point)
            for distance, _, spot, point in sorted(ways, key=lambda way: way[:2], reverse=True)
            if distance <= shortest + AS_NEAR_CELLS * terrain.cell
        }

    def _approach(self, level: KnownLevel, launches: Launches) -> None:
        spot, is_there = (
            self.avatar.walker.go_to_nearest(launches.__contains__) if launches else (None, False)
        )
        if spot and is_there:
            self._step_on(level, spot, *launches[spot])
        if is_there or not spot:
            self._next_t = self.game.t + (OUT_OF_REACH_S if launches and not spot else BETWEEN_TRIES_S)

    def _step_on(self, level: KnownLevel, source: Spot, hole: Hole, point: Vec) -> None:
        game, terrain, displacements = self.game, level.terrain, self.game.displacements
        hole.tries += 1
        passing: list[Vec] = []
        gap = min(math.dist(source.pos, part) for part in hole.points)
        adjoins = gap < ADJOINING_CELLS * terrain.cell + game.width and source.pos[2] > point[2] - STEP_M
        target = Spot(terrain.column_of(point), point, tile_of(point))

        def note_passing() -> None:
            if game.displacements == displacements:
                passing.append(game.pos)

        game.observers.append(note_passing)
        self.avatar.walker.steering.drop_onto(level, Move(source, target, "drop" if adjoins else "jump", 0))
        game.observers.pop()
        above = [pos for pos in passing if pos[2] > point[2] - ABOVE_HEIGHTS * game.height][-1:]
        off = min((math.dist(pos[:2], part[:2]) for pos in above for part in hole.points), default=math.inf)
        if off < game.width + terrain.cell / 2 and passing[-1][2] < point[2] - THROUGH_HEIGHTS * game.height:
            hole.tries = MAX_TRIES
            level.memory.holes.append(point)
            level.beware(point)
            game.log(OutOfWorld(reason="through_ground"), pos=from_map(game.view, hole.points[0]))
            game.picture()


PROBE = HoleProbe
