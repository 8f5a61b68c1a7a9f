"""Walks into a wall that is drawn like the solid ones, and that rays pass through."""

from collections.abc import Callable
from functools import partial

from playgoblin.analysis.derived.laws.readings import PASSED, STOPPED
from playgoblin.analysis.derived.space import from_map, to_map
from playgoblin.pilot.laws.law_probe import LawProbe
from playgoblin.pilot.laws.soft_walls import CLEAR_WIDTHS, SoftWall, soft_walls
from playgoblin.pilot.navigation.bearings import along, apart, way_to
from playgoblin.pilot.navigation.terrain import Spot
from playgoblin.pilot.trip import Trip
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.observation import Observation
from playgoblin.protocol.events import Data, LawTested, Vec
from playgoblin.protocol.messages import Wall
from playgoblin.session.session import Ray

MAX_WALLS, MAX_STRETCHES = 3, 4
"""Of a scene, and of the way to one wall."""
SETTLE_S = 1.0
"""A level may build its shapes after its pictures."""
STEP_UP_S, CROSS_S = 2.0, 4.0
IN_LINE_WIDTHS = 0.2
AREA_WITHIN_M = 0.5


class WallProbe(LawProbe):
    ON_FOOT = True

    avatar: Avatar

    def __post_init__(self) -> None:
        self._waiting: dict[str, list[SoftWall]] = {}
        """By scene, as they were at first. What turns soft later is a door."""

    def due_test(self, seen: Observation) -> Callable[[], object] | None:
        footing = seen.footing
        if not footing or footing.is_in_flight or self.play_time.seconds(seen) < SETTLE_S:
            return None
        if seen.scene not in self._waiting:
            return self._survey
        return partial(self._try, self._waiting[seen.scene]) if self._waiting[seen.scene] else None

    def repeat(self, trip: Trip) -> bool:
        return trip.recall_player() and super().repeat(trip)

    def test_again(self, test: Data) -> bool:
        if not isinstance(test, LawTested):
            return False
        start, end = (to_map(self.game.view, place or (0, 0, 0)) for place in test.places[test.subject])
        return self._test(test.subject, (start, end), test.counts)

    def _survey(self) -> None:
        game = self.game
        areas = [thing.pos for thing in game.targets() if thing.role == "area" and thing.pos]
        # An area on a wall is there to notice a player that walks into it.
        plain = (soft for soft in soft_walls(game) if not any(_is_on(soft.wall, area) for area in areas))
        self._waiting[game.state.scene] = list(plain)[:MAX_WALLS]

    def _try(self, waiting: list[SoftWall]) -> None:
        soft = waiting.pop(0)
        counts = {"solid": [soft.solid_ones] * 2} | ({} if soft.wall.collides is None else {"tile": [1, 1]})
        if self._test(soft.wall.path, soft.crossings[0], counts):
            waiting[:] = [other for other in waiting if other.wall.look != soft.wall.look]

    def _test(self, path: str, line: Ray, counts: dict[str, list[int]]) -> bool:
        game, displacements = self.game, self.game.displacements
        if not self._go_to_an_end(line):
            return False
        start, end = sorted(line, key=lambda place: apart(place, game.pos))
        self._walk_straight(start, STEP_UP_S)
        began, before = game.t, game.player_position()
        if apart(game.pos, start) > CLEAR_WIDTHS * game.width:
            return False
        trail = [game.pos, *self._walk_straight(end, CROSS_S)]
        if not game.plays_on(displacements):
            return False
        du, dv = way = way_to(start, end)
        is_straight = all(abs(along(start, place, (-dv, du))) < game.width for place in trail)
        is_level = abs(max(place[2] for place in trail) - trail[0][2]) < game.height / 2
        is_beyond = along(end, game.pos, way) > -CLEAR_WIDTHS * game.width
        game.picture()
        test = LawTested(
            ["begin", PASSED if is_straight and is_level and is_beyond else STOPPED],
            [round(began, 3), round(game.t, 3)],
            path,
            player=[before, game.player_position()],
            places={path: [from_map(game.view, start), from_map(game.view, end)]},
            counts=counts,
        )
        u, v, height = ((one + other) / 2 for one, other in zip(start, end, strict=True))
        game.log(test, "not_solid", from_map(game.view, (u, v, height)))
        return True

    def _go_to_an_end(self, line: Ray) -> bool:
        game, walker = self.game, self.avatar.walker

        def is_beside(spot: Spot) -> bool:
            """Its middle must be no higher than the player reaches, or the player would pass under it."""
            near = min(apart(spot.pos, end) for end in line) < walker.level.terrain.cell
            return near and 0 <= line[0][2] - spot.pos[2] <= 1.5 * game.height

        for _ in range(MAX_STRETCHES):
            with walker.stretch():
                spot, is_there = walker.go_to_nearest(is_beside)
            if is_there or spot is None or not game.in_play:
                return is_there
        return False

    def _walk_straight(self, place: Vec, seconds: float) -> list[Vec]:
        game, until, trail = self.game, self.game.t + seconds, []
        while game.t < until and game.in_play and apart(game.pos, place) > IN_LINE_WIDTHS * game.width:
            self.avatar.walker.steering.nudge(place, 0)
            trail.append(game.pos)
        return trail


def _is_on(wall: Wall, place: Vec) -> bool:
    axes = zip(place, wall.pos, wall.size, strict=True)
    return all(abs(at - middle) < size / 2 + AREA_WITHIN_M for at, middle, size in axes)


PROBE = WallProbe
