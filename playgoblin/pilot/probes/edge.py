"""Walks on past the edge of a level seen from above. A door or an unseen wall may still stop it."""

from collections.abc import Iterator

from playgoblin.analysis.derived.space import from_map
from playgoblin.pilot.navigation.bearings import way_to
from playgoblin.pilot.probe import Probe
from playgoblin.pilot.skill import Offer, Priority
from playgoblin.pilot.trip import Trip
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.observation import Observation
from playgoblin.protocol.events import OutOfWorld, Vec
from playgoblin.protocol.messages import Flat, GetBounds

WALK_LEEWAY = 1.5
"""It walks so many times as long as it should need to get well outside."""


class EdgeProbe(Probe):
    ON_FOOT = True
    BEYOND_S = 0.6

    avatar: Avatar

    def __post_init__(self) -> None:
        self._is_tested = False

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if seen.footing and seen.footing.is_out_of_bounds:
            yield Offer("edge", self.run, priority=Priority.URGENT)
        else:
            self._is_tested = False

    def run(self, until: float) -> None:
        """Walks out once, and then back in."""
        game, walker, (u, v, _) = self.game, self.avatar.walker, self.game.pos
        with walker.stretch() as level:
            left, bottom, right, top = level.terrain.bounds
            ways_out = {(-1, 0): left - u, (0, -1): bottom - v, (1, 0): u - right, (0, 1): v - top}
            if self._is_tested:
                walker.steering.nudge(walker.last_inside, 0)
            else:
                self._is_tested = True
                self._walk_out(
                    max(ways_out, key=ways_out.__getitem__), from_map(game.view, walker.last_inside)
                )

    def repeat(self, trip: Trip) -> bool:
        game, approach = self.game, trip.errand.aim.approach
        if not (approach and trip.recall_player()):
            return False
        is_at_the_gap = trip.is_at(approach.start)  # A wall that mends it keeps the player from the place.
        trip.cross(approach, self.BEYOND_S)
        if self.avatar.walker.level.terrain.beyond_bounds(game.pos) > 0:
            self._walk_out(
                way_to(game.feet_of(approach.place), game.feet_of(approach.onward)), approach.place
            )
        return (trip.has_been or is_at_the_gap) and self.finish(trip)

    def _walk_out(self, way: Flat, edge: Vec) -> None:
        game, steering, level = self.game, self.avatar.walker.steering, self.avatar.walker.level
        terrain, displacements = level.terrain, game.displacements
        if level.memory.holes:
            return
        steering.push(way, WALK_LEEWAY * terrain.well_outside_m / steering.controls.speed)
        if game.plays_on(displacements):
            terrain.bounds[:] = game.ask(GetBounds()).bounds  # A world that is made on the way has grown.
            if terrain.beyond_bounds(game.pos) > terrain.well_outside_m:
                level.memory.holes.append(game.pos)
                game.log(OutOfWorld(reason="left_level"), pos=edge)
                game.picture()


PROBE = EdgeProbe
