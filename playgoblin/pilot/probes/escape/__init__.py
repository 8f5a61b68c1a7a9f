"""Notices that the player is frozen or shut in, and finds out whether that is for good."""

import math
from collections.abc import Iterator

from playgoblin.pilot.navigation.jumping import land
from playgoblin.pilot.navigation.moves import straight_ways
from playgoblin.pilot.navigation.steering import way_to
from playgoblin.pilot.probe import Probe
from playgoblin.pilot.probes.button import test_an_untried_button
from playgoblin.pilot.probes.escape.ways_out import EscapeTest, extent, max_room
from playgoblin.pilot.probes.freeze import answers_again
from playgoblin.pilot.skill import Offer, Priority
from playgoblin.pilot.skills.dialogue import MAX_DIALOGUE_S, press_on
from playgoblin.pilot.skills.menus import click_onward
from playgoblin.pilot.visit import Visit
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.rescue import rescue
from playgoblin.pilot.world.trail import TEXT_LEAD_S
from playgoblin.pilot.world.world import LostError
from playgoblin.protocol.events import Vec

FROZEN_S = 2.0
QUIET_TRIES = 6
MAX_SUSPECTS = 6
CONFINED_S = 20.0
LOOK_EVERY_S = 3.0
REST_S = 10.0
"""After a test."""
VERDICT_GRACE_S = 240.0
LEAVE_S = 45.0
RIM_STEPS = 6


class EscapeProbe(Probe):
    ON_FOOT = True
    _next_look_t = _next_reading_t = 0.0
    _read_load = -1
    _has_escaped = False

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if self.world.trail.pushed_s > FROZEN_S:
            yield Offer("escape thaw", self._thaw, priority=Priority.URGENT)
        elif outside := self._ground_outside():
            since, places = outside[-1][0] + 0.5, [place for _, place in outside]
            yield Offer("escape", lambda until: self._escape(since, places), priority=Priority.URGENT)

    def prepare(self) -> None:
        self.game.observers.append(self._read_screen)

    def repeat(self, visit: Visit) -> bool:
        """Drops in and plays on as the pilot always does, which tests a trap when it notices one."""
        game, approach = self.game, visit.errand.aim.approach
        if not (approach and visit.recall_player()):
            return False
        place = game.feet_of(approach.place)
        if not visit.has_been:
            visit.cross(approach, 0)
        way = way_to(game.pos, place)
        for _ in range(RIM_STEPS):  # A place against a pit's wall is reached from above, still on the rim.
            if game.in_play and game.grounded and game.pos[2] > place[2] + game.height / 2:
                self.world.walker.steering.push(way, 0.05)
        return visit.has_been and (not visit.tests or self._play_on(visit, place)) and self.finish(visit)

    def _play_on(self, visit: Visit, place: Vec) -> bool:
        game, world, until, displacements = (
            self.game,
            self.world,
            self.game.t + LEAVE_S,
            self.game.displacements,
        )
        game.wait(0.1)
        land(game)
        world.walker.level.begin_lap()
        world.may_rescue, outside_m = False, visit.errand.aim.room_m + 2 * game.width + 2
        try:
            while game.t < until and game.plays_on(displacements) and world.known_walker:
                if game.grounded and math.dist(game.pos, place) > outside_m:
                    break
                visit.on_foot.take_turn()
        except LostError:
            return True
        finally:
            world.may_rescue = True
        is_out = game.t < until or game.displacements != displacements or self._has_escaped
        return is_out and world.known_walker is not None

    def _read_screen(self) -> None:
        """New text spoils the proof of a trap, so it must be known how long each has been up."""
        game, trail = self.game, self.world.trail
        if game.in_play and game.t >= self._next_reading_t:
            (trail.look if self._read_load == game.state.loads else trail.treat_text_as_scenery)()
            self._next_reading_t, self._read_load = game.t + 1, game.state.loads

    def _thaw(self, until: float) -> None:
        """The player has not moved for a while: a wall, a dialogue, a cutscene or a wedge."""
        game, world, trail = self.game, self.world, self.world.trail
        since, quiet, trail.pushed_s = trail.moved_t, 0, 0.0
        suspects = trail.pressed_before(since + 1)[:MAX_SUSPECTS]
        while quiet < QUIET_TRIES:
            texts = trail.look().texts
            if self._can_move(since):
                return
            while test_an_untried_button(world):
                pass
            for key in suspects if quiet == 1 else ():
                game.tap(key, 0.3)
                if self._can_move(since):
                    world.actions.retire(key)
                    return
                game.tap(key)
            if quiet:
                click_onward(world)
            press_on(world, quiet)
            is_talking = trail.look().texts != texts and trail.says_something_since(game.t - TEXT_LEAD_S)
            quiet = 0 if is_talking and game.t - since < MAX_DIALOGUE_S else quiet + 1
        has_spoken = trail.says_something_since(since - TEXT_LEAD_S)
        if has_spoken and not game.screen().buttons:
            if not answers_again(world, since):
                rescue(world, "game_over")
        elif has_spoken or len(trail.places) < 2:
            world.lose_control()
        else:
            self._escape(since, [])
        trail.note_a_move()

    def _can_move(self, since: float) -> bool:
        steering = self.world.walker.steering
        for way in straight_ways(self.game):
            steering.push(way, 0.8 if steering.controls.turns else 0.25)
            if self.world.trail.moved_t > since or not self.game.in_play:
                return True
        return False

    def _ground_outside(self) -> list[tuple[float, Vec]]:
        """Where the player has stood before, if it seems shut in. With none, it is only in a small level."""
        game, walker, places = self.game, self.world.walker, self.world.trail.places
        region, walker.region, limit = walker.region, None, max_room(game.height)
        if game.t < self._next_look_t or not (game.grounded or game.velocity[2] == 0):
            return []
        if region and extent(inside := [spot.pos for spot in region]) < limit:
            margin = walker.level.terrain.cell + game.width
        elif game.t - walker.progress_t > CONFINED_S:
            inside, margin = (
                [game.pos, *(place for t, place in places if t > game.t - CONFINED_S)],
                game.width,
            )
        else:
            return []
        self._next_look_t = game.t + LOOK_EVERY_S
        candidates = places if extent(inside) <= limit else ()
        return [
            (t, place) for t, place in candidates if all(math.dist(place, own) > margin for own in inside)
        ]

    def _escape(self, since: float, outside: list[Vec]) -> None:
        game, world, walker, place, level = (
            self.game,
            self.world,
            self.world.walker,
            self.game.pos,
            self.world.walker.level,
        )
        if not any(math.dist(place, trap) < 2 + game.width for trap in level.memory.traps):
            test = EscapeTest(walker.steering, world.actions, outside, list(world.trail.places))
            with game.overtime(VERDICT_GRACE_S):
                escaped = test.run(since, lambda: world.trail.says_something_since(since - TEXT_LEAD_S))
            self._next_look_t, walker.progress_t = game.t + REST_S, game.t
            if escaped:
                self._has_escaped = True
                if test.has_opened:
                    level.survey_again()
                return
            if test.is_held and answers_again(world, since):
                return
            level.memory.traps.append(place)
            level.beware(place)
        rescue(world, "trapped")


PROBE = EscapeProbe
