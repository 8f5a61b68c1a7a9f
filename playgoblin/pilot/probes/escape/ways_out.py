"""Proves a trap by trying every way out."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from playgoblin.pilot.memory import SceneMemory
from playgoblin.pilot.navigation.bearings import way_to
from playgoblin.pilot.navigation.controls import rotate
from playgoblin.pilot.navigation.level import KnownLevel
from playgoblin.pilot.navigation.moves import Move, straight_ways
from playgoblin.pilot.navigation.steering import Steering
from playgoblin.pilot.navigation.terrain import Spot
from playgoblin.pilot.probes.escape.mechanisms import Things, Walls, corners, waist_of, was_shut_in
from playgoblin.pilot.probes.escape.workings import Workings
from playgoblin.pilot.world.actions import Actions
from playgoblin.protocol.events import Escape, Vec
from playgoblin.protocol.messages import Flat, GetContacts

MAX_ROOM_M = 12.0
"""A place with more room than this, for a player of ordinary size, is an area and not a trap."""
WAIT_FOR_LIFTS_S = 4.0
MAP_TRIES = 8
MAP_TRY_S = 10.0
WAIT_FOR_TIMERS_S = 120.0
"""From when the game shut the player in."""
ROOM_WIDTHS = 3.0
"""So many of the player's widths, or metres, make a room that someone has laid out."""
MAX_OPENINGS = 4
MAX_TOUCHING = 4
DIRECTIONS = 8
STRIDES, STRIDE_S, TURNING_STRIDE_S = 12, 0.3, 0.6
"""To cross a room. A player that steers by turning needs longer strides."""
STOPPED_M = 0.05
RUN_UP_S, RUN_UP_SHARE, IN_THE_AIR_S = 0.35, 0.6, 0.4
"""A jump backs off for the first, and runs for a share of that, so that it takes off short of the wall."""
WALL_JUMP_SIDES = (1, 1, 1, 1, -1, 1)
"""At one wall, and then from one to the other."""
USE_S = 0.5
GRAB_S, DROP_S, CLIMB_S = 0.2, 0.3, 1.0
FLAILS, FLAIL_PUSHES, FLAIL_PUSH_S = 6, 6, (0.1, 0.5)
FLAIL_KEY_CHANCE, FLAIL_JUMPS = 0.6, 3
"""Of a key with a push. The jump is so many times as likely as any other."""
LIFT_WAITS = 3
SETTLE_LOOKS, SETTLE_LOOK_S = 20, 0.1
PLUNGE_M_S = 10.0
"""A player that falls faster has left its floor for good."""
SAME_GROUND_M = 0.5


def max_room(player_height: float) -> float:
    return MAX_ROOM_M * max(1.0, player_height / 2)


def extent(points: list[Vec]) -> float:
    return max(high - low for low, high in zip(*corners(points), strict=True))


class EscapeTest:
    def __init__(
        self, steering: Steering, actions: Actions, outside: list[Vec], trail: list[tuple[float, Vec]]
    ) -> None:
        """`outside` is ground that the player stood on before coming here, and `trail` its way until now."""
        self._steering = steering
        self._game = steering.game
        self._actions = actions
        self._rng = steering.rng
        self._outside = outside
        self._stood = [self._game.pos]
        self._may_have_missed_a_way = False
        self._trail = trail
        self._things = Things(self._game)
        self._may_be_opened = False
        self._contacts: set[frozenset[str]] = set()
        self._urges: set[str] = set()
        self._displacements = self._game.displacements
        self.has_opened = False
        """A wall has moved, so the map is out of date."""
        self.is_held = False
        """The player cannot stir, though nothing is in the way. That is no trap."""

    def run(self, since: float, game_has_spoken: Callable[[], bool]) -> bool:
        """Tries every way, logs the outcome, and returns whether the player got out."""
        game = self._game
        position, touching = game.player_position(), game.ask(GetContacts()).touching
        escape = Escape(escaped=False, tries=0, since=round(since, 2), touching=touching[:MAX_TOUCHING])
        for attempt in self._attempts(since):
            attempt()
            self._settle()
            escape.tries += 1
            if self._is_out():
                escape.escaped = True
                break
        else:
            self.is_held = not (self._is_wedged() or self._is_walled_in())
            if self.is_held:
                return False
            # A person may make a jump that the pilot misses. New text may be an ending,
            # and a dead control is another fault.
            may_have_a_way = self._may_have_missed_a_way or self._may_be_opened
            escape.exhausted = (
                (self._is_wedged() or (not may_have_a_way and self._is_walled_in()))
                and not game_has_spoken()
                and self._steering.controls.go_every_way(game)
            )
            game.picture()
        escape.room_m = round(self._room(), 1)
        game.log(escape, pos=position)
        return escape.escaped

    def _attempts(self, since: float) -> Iterator[Callable[[], None]]:
        steering, game = self._steering, self._game
        count = 2 if game.view == "side" else DIRECTIONS
        ways = [rotate((1, 0), math.tau * index / count) for index in range(count)]
        yield from (partial(self._walk, way) for way in ways)
        if steering.controls.jump:
            yield from (partial(self._jump, way, run_up) for run_up in (0.0, RUN_UP_S) for way in ways)
            yield from (partial(self._wall_jump, way) for way in ways[:: count // 2])
        extras = [action.input for action in self._actions.others + self._actions.accept]
        for name in dict.fromkeys(extras):
            yield partial(self._use, name, self._rng.choice(ways))
        vertical = [
            a.input for pair in self._actions.pairs if pair.axis == "along" for a in (pair.first, pair.second)
        ]
        for name in dict.fromkeys(vertical if game.view == "side" else []):
            yield partial(self._climb, name, ways)
        for _ in range(FLAILS):
            yield partial(self._flail, ways, extras)
        for _ in range(LIFT_WAITS):
            yield partial(game.wait, WAIT_FOR_LIFTS_S)
        yield from self._ways_on_the_map()
        if self._is_walled_in() and not self._is_wedged():
            yield from self._mechanisms(since, list(dict.fromkeys(extras)))

    def _mechanisms(self, since: float, keys: list[str]) -> Iterator[Callable[[], None]]:
        """Works whatever may open the room, and makes for the way out as soon as a wall moves."""
        game, stood, openings = self._game, self._stood, 0
        walls, touched = Walls(game, stood), set[str]().union(*self._contacts)
        is_shut = was_shut_in(game, self._trail, stood)
        places = [self._things.place_of(thing) for thing in self._things.within(stood, touched)]
        workings = Workings(self._steering, keys, self._is_out)
        timers = workings.wait_until(since + WAIT_FOR_TIMERS_S) if is_shut else ()
        for work in chain(workings.use(places), workings.search(stood), timers):
            work()
            self._note_ground()
            if self._is_out():
                yield self._settle
            if walls.have_moved() and openings < MAX_OPENINGS:
                openings, self.has_opened = openings + 1, True
                yield from self._ways_on_the_map()
        self._may_be_opened = walls.can_move
        # In a mere cell all has now been tried. A room has space for a fight or a puzzle, which a person
        # may win. With a key that starts it again, one that the game has shut is a puzzle that can be lost.
        if self._room() > ROOM_WIDTHS * max(1.0, game.width):
            can_be_lost = is_shut and any(action.declared for action in self._actions.rescue)
            self._may_be_opened |= can_be_lost or bool(self._things.within(stood, touched))

    def _ways_on_the_map(self) -> Iterator[Callable[[], None]]:
        """Follows a fresh map, which knows of no failed move and sees a wall that has only now closed."""
        level = KnownLevel(self._game, self._steering.controls, SceneMemory(), (0, 0))
        # Flat ground that was walked into can mostly be left again, by a gap that only a map would show.
        is_flat_and_unmapped = level.terrain.blind and self._game.view == "top"
        self._may_have_missed_a_way |= is_flat_and_unmapped and self._room() > self._game.width
        for _ in range(0 if level.terrain.blind else MAP_TRIES):
            route, _ = level.route(level.here(), self._lies_outside)
            if route is None:
                return
            self._may_have_missed_a_way = True
            yield partial(self._follow, level, route)

    def _follow(self, level: KnownLevel, route: list[Move]) -> None:
        until = self._game.t + MAP_TRY_S
        if failed := self._steering.follow(level, route, lambda: self._game.t > until):
            level.fail(failed)
        elif route and not self._is_out():
            # A route ends on the first cell that lies outside, and the player stops short of its middle.
            self._walk(way_to(route[-1].source.pos, route[-1].target.pos))

    def _lies_outside(self, spot: Spot) -> bool:
        too_far = extent([*self._stood, spot.pos]) > max_room(self._game.height)
        return too_far or self._was_outside(spot.pos)

    def _walk(self, way: Flat) -> None:
        """Walks to the far side, however much room there is."""
        for _ in range(STRIDES):
            before = self._game.pos
            self._steering.push(way, TURNING_STRIDE_S if self._steering.controls.turns else STRIDE_S)
            self._note_ground()
            contacts = self._game.ask(GetContacts())
            self._contacts.add(frozenset(contacts.touching))
            self._urges.add(contacts.urged)
            if self._is_out() or (
                math.dist(before, self._game.pos) < STOPPED_M and not self._steering.controls.turns
            ):
                return

    def _jump(self, way: Flat, run_up: float) -> None:
        self._steering.push((-way[0], -way[1]), run_up)
        self._steering.push(way, RUN_UP_SHARE * run_up)
        self._steering.hop(way, double=True)
        self._steering.push(way, IN_THE_AIR_S)

    def _wall_jump(self, way: Flat) -> None:
        self._walk(way)
        for side in WALL_JUMP_SIDES:
            self._steering.hop((way[0] * side, way[1] * side), double=False)

    def _use(self, name: str, way: Flat) -> None:
        self._game.tap(name)
        self._steering.hop(way, double=False)
        self._steering.push(way, USE_S, [name])

    def _climb(self, name: str, ways: list[Flat]) -> None:
        """Tries ladders, and dropping through a platform."""
        self._game.hold([name], GRAB_S)
        self._game.hold([name, *self._steering.controls.jump_keys], DROP_S)
        for way in ways:
            self._steering.push(way, CLIMB_S, [name])

    def _flail(self, ways: list[Flat], extras: list[str]) -> None:
        keys = self._steering.controls.jump_keys * FLAIL_JUMPS + extras
        for _ in range(FLAIL_PUSHES):
            also = [self._rng.choice(keys)] if keys and self._rng.random() < FLAIL_KEY_CHANCE else []
            self._steering.push(self._rng.choice(ways), self._rng.uniform(*FLAIL_PUSH_S), also)
            self._note_ground()

    def _settle(self) -> None:
        game = self._game
        for _ in range(SETTLE_LOOKS):
            game.wait(SETTLE_LOOK_S)
            if game.grounded or not game.in_play or game.velocity[2] == 0:
                break
        self._note_ground()

    def _note_ground(self) -> None:
        if self._game.grounded or self._game.velocity[2] < -PLUNGE_M_S:
            self._stood.append(self._game.pos)

    def _is_wedged(self) -> bool:
        """Whether it cannot stir, though its contacts or velocity show that the game tries to move it."""
        is_urged = len(self._contacts - {frozenset()}) > 1 or len(self._urges) > 1
        return self._room() < self._game.width / 2 and is_urged

    def _is_walled_in(self) -> bool:
        """Whether walls hold it. One that cannot stir in the open is held by the game, perhaps on purpose."""
        game = self._game
        if self._room() > game.width / 2:
            return True
        u, v, waist = waist_of(game, game.pos)
        ways = straight_ways(game)
        rays = [((u, v, waist), (u + du * game.width, v + dv * game.width, waist)) for du, dv in ways]
        return sum(distance >= 0 for distance in game.rays(rays, from_inside=True).distance) >= 2

    def _room(self) -> float:
        return extent(self._stood)

    def _is_out(self) -> bool:
        game = self._game
        if not game.plays_on(self._displacements) or self._room() > max_room(game.height):
            return True
        # Whatever it has dropped into gets a test of its own.
        has_dropped = game.pos[2] < self._stood[0][2] - game.height
        return game.grounded and (has_dropped or self._was_outside(game.pos))

    def _was_outside(self, point: Vec) -> bool:
        return any(math.dist(point, place) < max(self._game.width, SAME_GROUND_M) for place in self._outside)
