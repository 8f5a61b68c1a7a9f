"""Notices that something stands across the way after a death, and finds out whether that is for good."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from playgoblin.analysis.derived.space import from_map
from playgoblin.pilot.memory import SceneMemory
from playgoblin.pilot.navigation.bearings import way_to
from playgoblin.pilot.navigation.level import KnownLevel
from playgoblin.pilot.probe import Probe
from playgoblin.pilot.probes.escape.mechanisms import Things, level_steps, waist_of
from playgoblin.pilot.skill import Offer, Priority
from playgoblin.pilot.trip import Trip
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Observation
from playgoblin.protocol.events import Vec, WayTested

MAX_PLACES = 1500
SETTLE_S = 1.5
"""A gate may take so long to open again."""
WALK_S, PUSH_S = 40.0, 0.6
WAITS, WAIT_S = 12, 5.0
TEST_S = 150.0


class _Life(NamedTuple):
    trail: list[tuple[float, Vec]]
    ended_t: float


class WayProbe(Probe):
    AT_A_PLACE = False
    ON_FOOT = True

    avatar: Avatar
    keymap: Keymap

    def __post_init__(self) -> None:
        self._trail: deque[tuple[float, Vec]] = deque(maxlen=MAX_PLACES)
        self._loads, self._displacements = self.game.state.loads, self.game.displacements
        self._last_life: _Life | None = None
        self._shut_in: set[int] = set()
        self.game.observers.append(self._observe)

    def offers(self, seen: Observation) -> Iterator[Offer]:
        life = self._last_life
        if life and seen.t > life.ended_t + SETTLE_S and seen.footing and not seen.footing.is_in_flight:
            yield Offer("way on", lambda until: self._test(life), priority=Priority.URGENT)

    def is_ready(self, trip: Trip) -> bool:
        return self._last_life is not None and self.avatar.in_control

    def repeat(self, trip: Trip) -> bool:
        if (life := self._last_life) is None or not trip.recall_player():
            return False
        if trip.tests:
            self._test(life)
        return True

    def _observe(self) -> None:
        """A scene that is loaded anew has all its gates and keys as they were at first."""
        game = self.game
        if game.state.loads != self._loads:
            self._loads, self._last_life = game.state.loads, None
            self._trail.clear()
        elif game.displacements != self._displacements and self._trail:
            near = 2 * game.width
            is_put_back = any(math.dist(place, game.pos) < near for _, place in self._trail)
            if is_put_back and self._loads not in self._shut_in:
                self._last_life = _Life(list(self._trail), game.t)
            self._trail.clear()
        self._displacements = game.displacements
        if game.in_play and game.grounded:
            last = self._trail[-1][1] if self._trail else None
            if last is None or math.dist(last, game.pos) > game.width / 2:
                self._trail.append((game.t, game.pos))

    def _test(self, life: _Life) -> None:
        game, self._last_life = self.game, None
        if not (blocked := self._blocked_steps(life)):
            return
        level = KnownLevel(game, self.avatar.walker.steering.controls, SceneMemory(), (0, 0))
        reach = level.terrain.cell + game.width
        route, region = level.route(level.here(), lambda spot: math.dist(spot.pos, life.trail[-1][1]) < reach)
        if route is not None or level.terrain.blind:
            return
        self._shut_in.add(self._loads)
        start, end = min(blocked, key=lambda step: min(math.dist(step[0], spot.pos) for spot in region))
        things, displacements = Things(game).within([spot.pos for spot in region], set()), game.displacements
        with game.overtime(TEST_S):
            is_there = self._go_to(start)
            is_open = any(not self._is_blocked(start, end) for _ in self._tries(start, end))
            is_open = is_open or not game.plays_on(displacements)
            game.picture()
        if is_open:
            self._shut_in.discard(self._loads)
            self.avatar.walker.level.survey_again()
        doubt = self._doubt(has_things=bool(things)) if is_there else "The bot did not get up to it."
        game.log(WayTested(round(life.ended_t, 2), is_open, doubt), pos=from_map(game.view, start))

    def _blocked_steps(self, life: _Life) -> list[tuple[Vec, Vec]]:
        game = self.game
        steps = level_steps(game, life.trail)
        hits = game.rays(
            [(waist_of(game, start), waist_of(game, end)) for start, end in steps], from_inside=False
        )
        return [step for step, distance in zip(steps, hits.distance, strict=True) if distance >= 0]

    def _is_blocked(self, start: Vec, end: Vec) -> bool:
        game = self.game
        return game.rays([(waist_of(game, start), waist_of(game, end))], from_inside=False).distance[0] >= 0

    def _go_to(self, place: Vec) -> bool:
        game, walker, until = self.game, self.avatar.walker, self.game.t + WALK_S
        walker.level.survey_again()
        while game.t < until and game.in_play:
            route, _ = walker.level.route(
                walker.level.here(),
                lambda spot: math.dist(spot.pos, place) < walker.level.terrain.cell + game.width,
            )
            if route is None or walker.head_for(place, route):
                return route is not None
        return False

    def _tries(self, start: Vec, end: Vec) -> Iterator[None]:
        """Pushes at it, presses every action there, and waits. It is looked at after each."""
        game, actions, steering = self.game, self.keymap.actions, self.avatar.walker.steering
        for key in dict.fromkeys(action.input for action in chain(actions.accept, actions.others)):
            steering.push(way_to(start, end), PUSH_S)
            game.tap(key, PUSH_S)
            yield
        for _ in range(WAITS):
            game.wait(WAIT_S)
            yield

    def _doubt(self, *, has_things: bool) -> str:
        walker = self.avatar.walker
        if has_things:
            return "There are things within reach, of which one may open it."
        if walker.steering.controls.jump:
            return "There may be a way round, by a jump that the bot does not make."
        if walker.level.exits:
            return "The level has another exit."
        return ""


PROBE = WayProbe
