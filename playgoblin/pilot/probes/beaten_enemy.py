"""Stands on an enemy whose health has run out, and then apart from it."""

import math
from collections.abc import Callable
from itertools import cycle

from playgoblin.analysis.derived.laws.readings import STOOD_APART, TOUCHED, WAITED, WALKED
from playgoblin.analysis.derived.space import to_map
from playgoblin.pilot.laws.law_probe import LawProbe
from playgoblin.pilot.laws.readings import Readings
from playgoblin.pilot.laws.things import Thing, things_of
from playgoblin.pilot.navigation.bearings import apart, way_to
from playgoblin.pilot.trip import Trip
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Observation
from playgoblin.protocol.events import Data, LawTested, Vec

LOOK_EVERY_S = 1.5
SEEK_EVERY_S = 8.0
"""While nothing has health."""
DYING_S = 3.0
"""A death's animation and its knock-back are over by then."""
NEAR_M = 10.0
CROWD_M = 2.0
"""From so near, a living enemy may have done what happened."""
COMING_M = 2 * CROWD_M
FIGHT_S, BLOW_S = 3.0, 0.2
MAX_TESTS, ROUNDS = 4, 3
ONTO_S, TOUCH_S, AWAY_S, REST_S = 2.5, 1.1, 0.6, 1.1
CROWDED = "crowded"


class BeatenProbe(LawProbe):
    ON_FOOT = True

    avatar: Avatar
    keymap: Keymap

    def __post_init__(self) -> None:
        self._next_t = 0.0
        self._tests = 0
        self._have_lived: set[str] = set()
        """The kinds that have been seen with health."""
        self._beaten_t: dict[str, float] = {}

    def due_test(self, seen: Observation) -> Callable[[], object] | None:
        has_things = any(target.pos for target in seen.targets)
        is_due = seen.in_control and has_things and seen.t >= self._next_t and self._tests < MAX_TESTS
        return self._look if is_due else None

    def repeat(self, trip: Trip) -> bool:
        return trip.recall_player() and super().repeat(trip)

    def test_again(self, test: Data) -> bool:
        if not isinstance(test, LawTested):
            return False
        beaten = [thing for thing in things_of(self.game) if thing.is_beaten and test.label in thing.healths]
        same = [thing for thing in beaten if thing.target.path == test.subject]
        enemy = min(same or beaten, key=self._distance_to, default=None)
        return enemy is None or self._test(enemy)

    def _look(self) -> None:
        game, things = self.game, things_of(self.game)
        self._next_t = game.t + (LOOK_EVERY_S if any(one.healths for one in things) else SEEK_EVERY_S)
        self._have_lived.update(one.target.kind for one in things if one.healths and not one.is_beaten)
        beaten = [one for one in things if one.is_beaten and one.target.kind in self._have_lived]
        self._beaten_t = {one.target.path: self._beaten_t.get(one.target.path, game.t) for one in beaten}
        due = (one for one in beaten if game.t - self._beaten_t[one.target.path] >= DYING_S)
        enemy = min(due, key=self._distance_to, default=None)
        if enemy and self._distance_to(enemy) < NEAR_M and not self._is_crowded():
            self._tests += 1
            self._beaten_t[enemy.target.path] = math.inf
            self._test(enemy)

    def _test(self, enemy: Thing) -> bool:
        game, steering, displacements = self.game, self.avatar.walker.steering, self.game.displacements
        readings, path = Readings(game), enemy.target.path
        du, dv = way_to(self._place(enemy), game.pos)
        away = (du, dv) if du or dv else (1.0, 0.0)
        for _ in range(ROUNDS):
            if (now := self._still_beaten(path)) is None:
                break
            until = game.t + ONTO_S
            while game.t < until and game.plays_on(displacements) and self._distance_to(now) > game.width / 4:
                steering.nudge(self._place(now), 0)
            readings.take(WALKED)
            for _ in range(2):
                if self._fight_off():
                    readings.take(CROWDED)
                readings.take(TOUCHED if self._is_left_alone(TOUCH_S) else CROWDED)
            steering.push(away, AWAY_S)
            readings.take(WALKED)
            readings.take(STOOD_APART if self._is_left_alone(REST_S) else WAITED)
            away = (-away[0], 0) if game.view == "side" else (-away[1], away[0])
        is_revived = any(one.target.path == path and not one.is_beaten for one in things_of(game))
        return is_revived or readings.log("plays_when_dead", path, min(enemy.healths))

    def _fight_off(self) -> bool:
        """Uses the game's actions while a living enemy is near, and returns whether one was."""
        game, began = self.game, self.game.t
        keys = cycle(action.input for action in self.keymap.actions.others if action.declared)
        while game.t < began + FIGHT_S and self._is_crowded(COMING_M) and (key := next(keys, "")):
            game.tap(key, BLOW_S)
        return game.t > began

    def _is_left_alone(self, seconds: float) -> bool:
        """Waits, and returns whether no living enemy was near."""
        was_crowded = self._is_crowded()
        self.game.wait(seconds)
        return not (was_crowded or self._is_crowded())

    def _still_beaten(self, path: str) -> Thing | None:
        return next((one for one in things_of(self.game) if one.target.path == path and one.is_beaten), None)

    def _is_crowded(self, within_m: float = CROWD_M) -> bool:
        living = (thing for thing in things_of(self.game) if thing.healths and not thing.is_beaten)
        return any(self._distance_to(thing) < within_m for thing in living)

    def _place(self, thing: Thing) -> Vec:
        return to_map(self.game.view, thing.pos)

    def _distance_to(self, thing: Thing) -> float:
        return apart(self._place(thing), self.game.pos)


PROBE = BeatenProbe
