"""Steps onto ground that only looks solid, and logs it if the player really goes through."""

import math
from collections.abc import Iterator

from playgoblin.analysis.derived.space import from_map
from playgoblin.pilot.navigation.holes import MAX_TRIES, Hole
from playgoblin.pilot.navigation.level import Level
from playgoblin.pilot.navigation.moves import NO_JUMP, Move
from playgoblin.pilot.navigation.steering import way_to
from playgoblin.pilot.navigation.terrain import Spot, tile_of
from playgoblin.pilot.probe import Probe
from playgoblin.pilot.skill import Offer, Priority
from playgoblin.pilot.visit import Visit
from playgoblin.pilot.world.observation import Observation
from playgoblin.protocol.events import OutOfWorld, Vec

Launches = dict[Spot, tuple[Hole, Vec]]
"""The spots from which a hole can be stepped or jumped onto, each with the point to aim at."""

SAME_HOLE_M = 3.0
MAX_DROP_M = 6.0
BETWEEN_TRIES_S = 10.0
OUT_OF_REACH_S = 30.0


class HoleProbe(Probe):
    ON_FOOT = True
    _next_t = 2 * BETWEEN_TRIES_S

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if seen.t >= self._next_t and self.world.walker.level.terrain.holes.untried():
            yield Offer("hole", self.run, priority=Priority.SOON)

    def run(self, until: float) -> None:
        with self.world.walker.stretch() as level:
            launches: Launches = {}
            for hole in level.terrain.holes.untried():
                if any(
                    math.dist(known, own) < SAME_HOLE_M for known in level.memory.holes for own in hole.points
                ):
                    hole.tries = MAX_TRIES
                else:
                    launches |= self._launches(level, hole)
            self._approach(level, launches)

    def repeat(self, visit: Visit) -> bool:
        """The whole line from the last firm ground may be open, and falling through any of it counts."""
        game, approach = self.game, visit.errand.aim.approach
        if not (approach and visit.recall_player()):
            return False
        level, start, place = (
            self.world.walker.level,
            game.feet_of(approach.start),
            game.feet_of(approach.place),
        )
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
            if level.memory.holes or visit.has_been:
                return self.finish(visit)
        return False

    def _launches(self, level: Level, hole: Hole) -> Launches:
        controls, terrain = self.world.walker.steering.controls, level.terrain
        jump = controls.best_jump or NO_JUMP
        reach = controls.reach(jump, 0) * 0.8 + self.game.width + 2 * terrain.cell
        ways = [
            (math.dist(spot.pos, point), index, spot, point)
            for index, point in enumerate(hole.points[:: len(hole.points) // 8 + 1])
            for spot in terrain.around(terrain.column_of(point), math.ceil(reach / terrain.cell))
            if -0.8 * jump.height - 0.2 <= spot.pos[2] - point[2] <= MAX_DROP_M and not spot.avoided
        ]
        shortest = min((way[0] for way in ways), default=0)
        # The middle of a small hole is the surest aim.
        return {
            spot: (hole, hole.points[0] if math.dist(point, hole.points[0]) < SAME_HOLE_M / 2 else point)
            for distance, _, spot, point in sorted(ways, key=lambda way: way[:2], reverse=True)
            if distance <= shortest + 1.5 * terrain.cell
        }

    def _approach(self, level: Level, launches: Launches) -> None:
        spot, is_there = self.world.walker.go_to_nearest(launches.__contains__) if launches else (None, False)
        if spot and is_there:
            self._step_on(level, spot, *launches[spot])
        if is_there or not spot:
            self._next_t = self.game.t + (OUT_OF_REACH_S if launches and not spot else BETWEEN_TRIES_S)

    def _step_on(self, level: Level, source: Spot, hole: Hole, point: Vec) -> None:
        game, terrain, displacements = self.game, level.terrain, self.game.displacements
        hole.tries += 1
        passing: list[Vec] = []
        gap = min(math.dist(source.pos, own) for own in hole.points)
        adjoins = gap < 2.5 * terrain.cell + game.width and source.pos[2] > point[2] - 0.2
        target = Spot(terrain.column_of(point), point, tile_of(point))
        game.observers.append(lambda: passing.extend([game.pos] * (game.displacements == displacements)))
        self.world.walker.steering.drop_onto(level, Move(source, target, "drop" if adjoins else "jump", 0))
        game.observers.pop()
        above = [pos for pos in passing if pos[2] > point[2] - 0.25 * game.height][-1:]
        off = min((math.dist(pos[:2], own[:2]) for pos in above for own in hole.points), default=math.inf)
        if off < game.width + terrain.cell / 2 and passing[-1][2] < point[2] - 0.7 * game.height:
            hole.tries = MAX_TRIES
            level.memory.holes.append(point)
            level.beware(point)
            game.log(OutOfWorld(reason="through_ground"), pos=from_map(game.view, hole.points[0]))
            game.picture()


PROBE = HoleProbe
