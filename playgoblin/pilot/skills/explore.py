"""Walks to the nearest ground that this lap has not stood on."""

from collections.abc import Callable, Iterator

from playgoblin.pilot.navigation.level import KnownLevel
from playgoblin.pilot.navigation.terrain import Spot
from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.observation import Observation

INTO_THE_TILE_S = 0.6
"""Long enough for two of the writer's samples of the position."""


class Explore(Skill):
    ON_FOOT = True

    avatar: Avatar

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if seen.footing and seen.footing.has_ground_left:
            yield Offer("explore", self.run)

    def run(self, until: float) -> None:
        """Seeks first what no run has stood on, then what was only crossed, then the rest."""
        with self.avatar.walker.stretch() as level:
            earlier, lap, stood = level.memory.visited, level.lap, level.this_lap
            goals: tuple[tuple[object, Callable[[Spot], bool]], ...] = (
                (earlier, lambda spot: spot.tile not in level.visited and spot.tile not in earlier),
                (level.glanced - stood, lambda spot: spot.tile in level.glanced and spot.tile not in stood),
                (True, lambda spot: spot.tile not in stood),
            )
            for number, (is_worth_a_search, is_wanted) in list(enumerate(goals))[lap.goal :]:
                if is_worth_a_search and self._visit(level, is_wanted):
                    lap.goal = number
                    return
            lap.goal = None

    def _visit(self, level: KnownLevel, is_wanted: Callable[[Spot], bool]) -> bool:
        game, walker = self.game, self.avatar.walker
        route, searched = level.route(level.here(), is_wanted)
        walker.region, goal = searched if route is None else None, searched[-1]
        if route is not None and walker.travel(route, lambda: not is_wanted(goal)) and is_wanted(goal):
            # On into the tile, until the run's record shows the player there.
            until = game.t + INTO_THE_TILE_S
            while is_wanted(goal) and game.t < until and walker.is_undisturbed:
                if not walker.steering.coast(level, goal.tile):
                    walker.steering.nudge(goal.pos, level.terrain.cell / 3)
            level.this_lap.add(goal.tile)
            level.visited.add(goal.tile)
        return route is not None


SKILL = Explore
