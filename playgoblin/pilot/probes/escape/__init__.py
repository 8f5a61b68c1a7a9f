"""Notices that the player is frozen or shut in, and finds out whether that is for good."""

import math
from collections.abc import Iterator, Sequence

from playgoblin.pilot.navigation.bearings import way_to
from playgoblin.pilot.navigation.jumping import land
from playgoblin.pilot.navigation.moves import straight_ways
from playgoblin.pilot.navigation.terrain import Spot
from playgoblin.pilot.probe import Probe
from playgoblin.pilot.probes.button import ButtonProbe
from playgoblin.pilot.probes.escape.ways_out import EscapeTest, extent, max_room
from playgoblin.pilot.probes.freeze import FreezeProbe
from playgoblin.pilot.skill import Offer, Priority
from playgoblin.pilot.skills.dialogue import MAX_DIALOGUE_S, TO_CLOSE_S, Dialogue
from playgoblin.pilot.skills.menus import Menus
from playgoblin.pilot.trip import TAKE_OFF_S, Trip
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Footing, Observation
from playgoblin.pilot.world.rescue import LostError, Rescue
from playgoblin.pilot.world.trail import TEXT_LEAD_S, Trail
from playgoblin.protocol.events import Vec

FROZEN_S = 2.0
"""Of steering with no move."""
QUIET_TRIES = 6
MAX_SUSPECTS, SUSPECT_LAG_S = 6, 1.0
"""The last keys that were pressed until so long after the last move may have opened a screen."""
CONFINED_S = 20.0
"""With no new ground."""
LOOK_EVERY_S = 3.0
REST_S = 10.0
"""After a test."""
VERDICT_GRACE_S = 240.0
LEAVE_S = 45.0
RIM_STEPS, RIM_STEP_S = 6, 0.05
GETTING_IN_S = 0.5
"""From the last ground outside, until the player is taken to be inside."""
SAME_TRAP_M = 2.0
READ_EVERY_S = 1.0
PUSH_S, TURN_AND_PUSH_S = 0.25, 0.8
"""To see whether the player moves. One that steers by turning needs longer."""


class EscapeProbe(Probe):
    ON_FOOT = True

    avatar: Avatar
    buttons: ButtonProbe
    dialogue: Dialogue
    freeze: FreezeProbe
    keymap: Keymap
    menus: Menus
    rescue: Rescue
    trail: Trail

    def __post_init__(self) -> None:
        self._next_look_t = self._next_reading_t = 0.0
        self._read_load = -1
        self._has_escaped = False
        self._last_region: Sequence[Spot] | None = None

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if (footing := seen.footing) is None:
            return
        if footing.pushed_s > FROZEN_S:
            yield Offer("escape thaw", self._thaw, priority=Priority.URGENT)
        elif outside := self._ground_outside(seen.t, footing):
            since, places = outside[-1][0] + GETTING_IN_S, [place for _, place in outside]
            yield Offer("escape", lambda until: self._escape(since, places), priority=Priority.URGENT)

    def prepare(self) -> None:
        self.game.observers.append(self._read_screen)

    def repeat(self, trip: Trip) -> bool:
        """Drops in and plays on as the pilot always does, which tests a trap when it notices one."""
        game, approach = self.game, trip.errand.aim.approach
        if not (approach and trip.recall_player()):
            return False
        place = game.feet_of(approach.place)
        if not trip.has_been:
            trip.cross(approach, 0)
        way = way_to(game.pos, place)
        for _ in range(RIM_STEPS):  # A place against a pit's wall is reached from above, still on the rim.
            if game.in_play and game.grounded and game.pos[2] > place[2] + game.height / 2:
                self.avatar.walker.steering.push(way, RIM_STEP_S)
        return trip.has_been and (not trip.tests or self._play_on(trip, place)) and self.finish(trip)

    def _play_on(self, trip: Trip, place: Vec) -> bool:
        game, until, displacements = self.game, self.game.t + LEAVE_S, self.game.displacements
        game.wait(TAKE_OFF_S)
        land(game)
        self.avatar.walker.level.begin_lap()
        outside_m = trip.errand.aim.room_m + 2 * game.width + SAME_TRAP_M
        self.rescue.is_allowed = False
        try:
            while game.t < until and game.plays_on(displacements) and self.avatar.known_walker:
                if game.grounded and math.dist(game.pos, place) > outside_m:
                    break
                trip.on_foot.take_turn()
        except LostError:
            return True
        finally:
            self.rescue.is_allowed = True
        is_out = game.t < until or game.displacements != displacements or self._has_escaped
        return is_out and self.avatar.known_walker is not None

    def _read_screen(self) -> None:
        """Notes how long each text has been up, since new text spoils the proof of a trap."""
        game, trail = self.game, self.trail
        if game.in_play and game.t >= self._next_reading_t:
            (trail.look if self._read_load == game.state.loads else trail.treat_text_as_scenery)()
            self._next_reading_t, self._read_load = game.t + READ_EVERY_S, game.state.loads

    def _thaw(self, until: float) -> None:
        """Finds out why the player has not moved: a wall, a dialogue, a cutscene or a wedge."""
        game, trail = self.game, self.trail
        since, quiet, trail.pushed_s = trail.moved_t, 0, 0.0
        suspects = trail.pressed_before(since + SUSPECT_LAG_S)[:MAX_SUSPECTS]
        while quiet < QUIET_TRIES:
            texts = trail.look().screen.texts
            if self._can_move(since):
                return
            while self.buttons.test_an_untried():
                pass
            for key in suspects if quiet == 1 else ():
                game.tap(key, TO_CLOSE_S)
                if self._can_move(since):
                    self.keymap.retire(key)
                    return
                game.tap(key)
            if quiet:
                self.menus.click_onward()
            self.dialogue.press_on(quiet)
            is_talking = trail.look().screen.texts != texts and trail.says_something_since(
                game.t - TEXT_LEAD_S
            )
            quiet = 0 if is_talking and game.t - since < MAX_DIALOGUE_S else quiet + 1
        has_spoken = trail.says_something_since(since - TEXT_LEAD_S)
        if has_spoken and not game.screen().buttons:
            if not self.freeze.answers_again(since):
                self.rescue.bring_back("game_over")
        elif has_spoken or len(trail.places) < 2:
            self.avatar.lose_control()
        else:
            self._escape(since, [])
        trail.note_a_move()

    def _can_move(self, since: float) -> bool:
        steering = self.avatar.walker.steering
        for way in straight_ways(self.game):
            steering.push(way, TURN_AND_PUSH_S if steering.controls.turns else PUSH_S)
            if self.trail.moved_t > since or not self.game.in_play:
                return True
        return False

    def _ground_outside(self, now: float, footing: Footing) -> list[tuple[float, Vec]]:
        """Finds where a player that seems shut in has stood before. With none, its level is only small."""
        region = None if footing.region is self._last_region else footing.region  # Each is judged once.
        self._last_region, limit = footing.region, max_room(footing.height)
        if now < self._next_look_t or footing.is_in_flight:
            return []
        if region and extent(inside := [spot.pos for spot in region]) < limit:
            margin = footing.cell_m + footing.width
        elif now - footing.progress_t > CONFINED_S:
            inside = [footing.pos, *(place for t, place in footing.stood if t > now - CONFINED_S)]
            margin = footing.width
        else:
            return []
        self._next_look_t = now + LOOK_EVERY_S
        if extent(inside) > limit:
            return []
        return [
            (t, place) for t, place in footing.stood if all(math.dist(place, at) > margin for at in inside)
        ]

    def _escape(self, since: float, outside: list[Vec]) -> None:
        game, walker = self.game, self.avatar.walker
        place, level = game.pos, walker.level
        if not any(math.dist(place, trap) < SAME_TRAP_M + game.width for trap in level.memory.traps):
            test = EscapeTest(walker.steering, self.keymap.actions, outside, list(self.trail.places))
            with game.overtime(VERDICT_GRACE_S):
                escaped = test.run(since, lambda: self.trail.says_something_since(since - TEXT_LEAD_S))
            self._next_look_t, walker.progress_t = game.t + REST_S, game.t
            if escaped:
                self._has_escaped = True
                if test.has_opened:
                    level.survey_again()
                return
            if test.is_held:
                if self.freeze.answers_again(since):
                    return
                if self.trail.says_something_since(since - TEXT_LEAD_S):
                    self.rescue.bring_back("game_over")
                    return
            level.memory.traps.append(place)
            level.beware(place)
        self.rescue.bring_back("trapped")


PROBE = EscapeProbe
