"""Steers what does not walk: a car, a ship, a plane or a fish. It keeps the throttle down and turns."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from playgoblin.analysis.derived.features import tile_feature
from playgoblin.analysis.derived.space import View, to_map
from playgoblin.pilot import shares
from playgoblin.pilot.navigation.controls import rotate, turn_between
from playgoblin.pilot.navigation.terrain import tile_of
from playgoblin.pilot.novelty import Novelty
from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.choosing import Chooser
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Observation
from playgoblin.protocol.events import CLICK, Vec
from playgoblin.protocol.messages import PLAYER_HINTS, Body, Target

LIKELIEST_BODIES = 4
MAX_THROTTLE_KEYS = 5
TRIAL_S, BEAT_S, BACK_OFF_S, LEG_S = 0.8, 0.2, 1.0, 10.0
WAIT_FACTOR = 3
"""By which the wait grows after each trial that found no throttle, since most games have none."""
MOVING_M_S = 0.3
STALLED_BEATS = 5
ON_COURSE_RAD = 0.15
MAX_TURN_RAD = 0.5
"""In one beat. More is a bounce."""
ARRIVED_M, FAR_M = 1.5, 40.0
TRY_CHANCE, ACT_CHANCE = 0.1, 0.15
"""In each beat: of a steering key at random, to learn from, and of another action."""
TO_A_THING_CHANCE = 0.7
"""Other legs go in any direction."""
SPEED_UP = 1.3
"""A throttle makes a body go at least so many times as far as it coasts."""
FIND_AGAIN_S = 0.5
"""A thing's place is asked for this often."""


@dataclass
class _Vehicle:
    path: str
    view: View
    throttle: str
    reverse: list[str]
    opposites: dict[str, str]
    """The keys that may steer it, each with the one that should undo it."""
    turns: dict[str, float] = field(default_factory=dict)
    climbs: dict[str, float] = field(default_factory=dict)
    """By key, what it has done to the course and to the height, summed over all its presses."""

    def learn(self, keys: list[str], turn: float, climb: float) -> None:
        turn = max(-MAX_TURN_RAD, min(MAX_TURN_RAD, turn))
        for pressed in keys:
            for key, sign in ((pressed, 1), (self.opposites[pressed], -1)):
                self.turns[key] = self.turns.get(key, 0) + sign * turn
                self.climbs[key] = self.climbs.get(key, 0) + sign * climb


def _may_be_a_vehicle(body: Body) -> bool:
    """Whether its hints suggest one. A name is too little: a card game's hero is called Player too."""
    return bool(PLAYER_HINTS.intersection(body.hints)) and set(body.hints) != {"named"}


class Drive(Skill):
    avatar: Avatar
    keymap: Keymap
    novelty: Novelty

    def __post_init__(self) -> None:
        self._vehicle: _Vehicle | None = None
        self._chooser = Chooser(self.rng)
        self._failures: Counter[str] = Counter()
        self._next_t: dict[str, float] = {}
        self._last_distances: dict[str, float] = {}

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if not (seen.may_drive and seen.bodies):
            return
        if self._vehicle and any(body.path == self._vehicle.path for body in seen.bodies):
            yield Offer("drive", self.run, weight=shares.BEFORE_MASHING)
        elif seen.t >= self._next_t.get(seen.scene, 0) and _may_be_a_vehicle(seen.bodies[0]):
            yield Offer("drive trial", self._find_throttle)

    def run(self, until: float) -> None:
        game, vehicle, here = self.game, self._vehicle, self._place()
        if not (vehicle and here):
            return
        things, before = [thing for thing in game.targets() if _is_apart(thing, vehicle)], self.novelty.total
        target = self._chooser.choose(things) if things and self.rng.random() < TO_A_THING_CHANCE else None
        u, v = rotate((FAR_M, 0), self.rng.uniform(0, math.tau))
        self._head_for(vehicle, target, (here[0] + u, here[1] + v, here[2] + self.rng.uniform(-1, 1) * FAR_M))
        if target:
            self._chooser.reward(target.kind, self.novelty.total - before)

    def _find_throttle(self, until: float) -> None:
        """Finds the key that makes a likely body faster than it was with none, twice."""
        game, actions, scene, began = self.game, self.keymap.actions, self.game.state.scene, self.game.t
        ahead = [
            action for pair in actions.pairs if pair.axis == "along" for action in (pair.first, pair.second)
        ]
        keys = dict.fromkeys(action.input for action in (*ahead[:1], *actions.others, *ahead[1:2]))
        pairs = [(pair.first.input, pair.second.input) for pair in actions.pairs[:2]]
        opposites = dict(pairs) | {second: first for first, second in pairs}
        self._last_distances = {}
        for key in list(keys)[:MAX_THROTTLE_KEYS]:
            if (first := self._sped_up_by(key)) and (again := self._sped_up_by(key)):
                for body in (body for body in game.bodies() if body.path in first & again):
                    view: View = "plan" if body.space == "3d" else "top"
                    reverse = [opposites[key]] if key in opposites else []
                    steering = {one: other for one, other in opposites.items() if key not in (one, other)}
                    self._vehicle = _Vehicle(body.path, view, key, reverse, steering)
                    self.avatar.has_driven = True
                    return
        self._failures[scene] += 1
        self._next_t[scene] = began + (game.t - began) * WAIT_FACTOR ** self._failures[scene]

    def _sped_up_by(self, key: str) -> set[str]:
        least = MOVING_M_S * TRIAL_S
        is_at_rest = self._last_distances and max(self._last_distances.values()) < least
        coasting = self._last_distances if is_at_rest else self._distances([])
        driven = self._last_distances = self._distances([key])
        return {
            path for path, metres in driven.items() if metres > SPEED_UP * coasting.get(path, metres) + least
        }

    def _distances(self, keys: list[str]) -> dict[str, float]:
        """Measures how far each body goes in the second half of a press, since a vehicle is slow to start."""
        at_first = self._likeliest_places()
        self.game.hold(keys, TRIAL_S)
        if (before := self._likeliest_places()) != at_first:
            self.game.hold(keys, TRIAL_S)
        return {
            body.path: math.dist(body.pos, before[body.path])
            for body in self.game.bodies()
            if body.path in before
        }

    def _likeliest_places(self) -> dict[str, Vec]:
        return {body.path: body.pos for body in self.game.bodies()[:LIKELIEST_BODIES]}

    def _head_for(self, vehicle: _Vehicle, target: Target | None, goal: Vec) -> None:
        game, until, stalled = self.game, self.game.t + LEG_S, 0
        here, course, climb = self._place(), None, 0.0
        while here and game.t < until and not game.state.paused:
            goal = self._place_of(target, vehicle) or goal
            if math.dist(here, goal) < ARRIVED_M:
                game.hold([action.input for action in self.keymap.actions.accept[:1]], BEAT_S)
                return
            bearing = math.atan2(goal[1] - here[1], goal[0] - here[0])
            off = 0 if course is None else turn_between(course, bearing)
            keys = self._keys(vehicle, off if abs(off) > ON_COURSE_RAD else 0, goal[2] - here[2])
            game.hold([vehicle.throttle, *keys, *self._an_action()], BEAT_S)
            if not (now := self._place()):
                return
            was, is_moving = course, math.dist(here[:2], now[:2]) > MOVING_M_S * BEAT_S
            course = math.atan2(now[1] - here[1], now[0] - here[0]) if is_moving else None
            if was is not None and course is not None:
                vehicle.learn(keys, turn_between(was, course), now[2] - here[2] - climb)
            here, climb, stalled = now, now[2] - here[2], 0 if is_moving else stalled + 1
            self.novelty.note([tile_feature(game.state.scene, tile_of(here))])
            if stalled >= STALLED_BEATS:
                game.hold([*vehicle.reverse, *self._any_of(vehicle)], BACK_OFF_S)
                return

    def _keys(self, vehicle: _Vehicle, turn: float, climb: float) -> list[str]:
        """Picks those that have best turned and lifted it the wanted way. Now and then any, to learn from."""
        is_known = len(vehicle.turns) == len(vehicle.opposites)
        if self.rng.random() < (TRY_CHANCE if is_known else 1):
            return self._any_of(vehicle)
        lifts = {key: lift for key, lift in vehicle.climbs.items() if abs(lift) > abs(vehicle.turns[key])}
        best = (_best(vehicle.turns, turn), _best(lifts, climb if abs(climb) > ARRIVED_M else 0))
        return list(dict.fromkeys(filter(None, best)))

    def _any_of(self, vehicle: _Vehicle) -> list[str]:
        return self.rng.sample(list(vehicle.opposites), min(1, len(vehicle.opposites)))

    def _an_action(self) -> list[str]:
        others = self.keymap.actions.others
        keys = [action.input for action in others if action.input != CLICK or not self.game.hovered]
        return [self.rng.choice(keys)] if keys and self.rng.random() < ACT_CHANCE else []

    def _place(self) -> Vec | None:
        if (vehicle := self._vehicle) is None:
            return None
        places = (to_map(vehicle.view, body.pos) for body in self.game.bodies() if body.path == vehicle.path)
        return next(places, None)

    def _place_of(self, target: Target | None, vehicle: _Vehicle) -> Vec | None:
        if target is None:
            return None
        things = self.game.targets(max_age_s=FIND_AGAIN_S)
        now = next((thing.pos for thing in things if thing.path == target.path), None)
        return now and to_map(vehicle.view, now)


def _is_apart(target: Target, vehicle: _Vehicle) -> bool:
    """Whether it has a place, and is no part of the vehicle."""
    one, other = f"{vehicle.path}/", f"{target.path}/"
    return target.pos is not None and not one.startswith(other) and not other.startswith(one)


def _best(effects: dict[str, float], wanted: float) -> str:
    gain, key = max(((effect * wanted, key) for key, effect in effects.items()), default=(0, ""))
    return key if gain > 0 else ""


SKILL = Drive
