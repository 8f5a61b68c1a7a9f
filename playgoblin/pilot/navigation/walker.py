"""Takes the player about its level. The skills that walk choose the goals."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from playgoblin.analysis.derived.features import tile_feature
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.navigation.controls import rotate
from playgoblin.pilot.navigation.level import KnownLevel
from playgoblin.pilot.navigation.moves import Move
from playgoblin.pilot.navigation.steering import WALK_S, Steering
from playgoblin.pilot.navigation.terrain import Spot, tile_of
from playgoblin.pilot.novelty import Novelty
from playgoblin.protocol.events import SAMPLE_S, Vec

FLOOD_SPOTS_A_SECOND = 60
"""Of game time on the ground. At that rate the map of what is walkable spreads ahead of the player."""
GROUND_EVERY_S = 2.0
"""Often, since what is unreported when the scene changes would be missing from the map."""
CONTROLS_EVERY_S = 15.0
"""Speed and jumps are still being learned, and a replay steers by the best that is known."""
STRETCH_S = 6.0
"""A longer route is left after so long, so that other skills have a turn."""
LEAN = 0.12
"""The share by which one direction is cheaper in this run."""
FASTER_THAN_SURVEYED = 1.25
"""A player that turns out so much faster can make jumps that the map lacks."""
THERE_CELLS = 1.5
STUMBLE_S = (0.1, 0.4)


class Walker:
    def __init__(self, steering: Steering, memory: Memory, novelty: Novelty, reaction_s: float) -> None:
        self.steering = steering
        self._game = game = steering.game
        self.region: list[Spot] | None = None
        """All that can be reached from here, when the last search found nothing new in it."""
        self.progress_t = game.t
        """When the player last stood somewhere new to this lap."""
        self.resting = False
        """While another body may be on trial, whose steps are not this one's."""
        self.last_ground = self.last_inside = self._last_seen = game.pos
        self._last_velocity: Vec = (0, 0, 0)
        self._memory = memory
        self._novelty = novelty
        self._reaction_s = reaction_s
        self._levels: dict[str, KnownLevel] = {}
        self._observed_t = game.t
        self._next_ground = self._next_controls = 0.0
        self._described = steering.controls.describe(game)
        self._displacements = game.displacements

    @property
    def level(self) -> KnownLevel:
        scene = self._game.state.scene
        if scene not in self._levels:
            lean = rotate((LEAN, 0), self.steering.rng.uniform(0, math.tau))
            memory = self._memory.scene(scene)
            self._levels[scene] = KnownLevel(self._game, self.steering.controls, memory, lean)
        return self._levels[scene]

    @property
    def is_undisturbed(self) -> bool:
        return self._game.plays_on(self._displacements)

    @contextmanager
    def stretch(self) -> Iterator[KnownLevel]:
        """Surrounds each piece of walking: slows it by reaction_ms, and learns from where it ended."""
        game, level, scene = self._game, self.level, self._game.state.scene
        if game.displacements != self._displacements:
            level.lap.goal = 0
        self._displacements, self.region = game.displacements, None
        if self.steering.controls.speed > FASTER_THAN_SURVEYED * level.surveyed_speed:
            level.survey_again()
        with game.reacting_after(self._reaction_s):
            yield level
        if game.state.scene != scene and game.state.player:
            level.exits.setdefault(self._last_seen, 0)
            level.avoid(self.last_ground, level.terrain.cell / 2)

    def observe(self) -> None:
        """Follows one step in play."""
        game = self._game
        step_s, self._observed_t = min(game.t - self._observed_t, SAMPLE_S), game.t
        if self.resting:
            return
        if not self.is_undisturbed:
            self._guess_last_place(step_s)
            return
        self._last_seen, self._last_velocity, level = game.pos, game.velocity, self.level
        if level.terrain.beyond_bounds(game.pos) < 0:
            self.last_inside = game.pos
        if game.grounded:
            self.last_ground = game.pos
            if game.at_sample and level.stand(game.pos):
                self.progress_t = game.t
                if (tile := tile_of(game.pos)) not in level.memory.visited:
                    self._novelty.note([tile_feature(game.state.scene, tile)])
            level.flood(round(FLOOD_SPOTS_A_SECOND * step_s))
        if game.t >= self._next_ground:
            self._next_ground = game.t + GROUND_EVERY_S
            level.report_ground()
        if game.t >= self._next_controls:
            self._next_controls = game.t + CONTROLS_EVERY_S
            self._report_controls()

    def hand_over(self) -> None:
        """Leaves what it has seen to the run's log, and to a walker with other controls."""
        for level in self._levels.values():
            level.memory.visited |= level.visited
        if not self.resting and self._game.in_play:
            self.level.report_ground()
            self._report_controls()

    def go_to_nearest(self, is_goal: Callable[[Spot], bool]) -> tuple[Spot | None, bool]:
        """Goes a stretch of the way. Returns the goal, if one is within reach, and whether it is there."""
        route, searched = self.level.route(self.level.here(), is_goal)
        return (None, False) if route is None else (searched[-1], self.travel(route))

    def route_to(self, place: Vec) -> list[Move] | None:
        level = self.level
        near, reach = level.terrain.under(place), level.terrain.cell + self._game.width
        if near in level.terrain.spots(near.column):
            return level.route(level.here(), lambda spot: spot is near, place)[0]
        return level.route(level.here(), lambda spot: math.dist(spot.pos, place) < reach, place)[0]

    def head_for(self, place: Vec, route: list[Move]) -> bool:
        """Goes a stretch of the way, and returns whether it is there."""
        game, began = self._game, self._game.t
        self._displacements, self.progress_t = game.displacements, game.t
        arrived = self.travel(route)
        if game.t == began:
            self.steering.nudge(place, 0)
        return arrived

    def travel(self, route: list[Move], done: Callable[[], bool] = lambda: False) -> bool:
        """Returns whether the route was followed to its end."""
        game, scene, level, until = self._game, self._game.state.scene, self.level, self._game.t + STRETCH_S
        failed = self.steering.follow(level, route, lambda: done() or (game.t > until and game.grounded))
        if failed and game.state.scene != scene:
            level.give_up_on(failed.target.tile)
        elif failed and not game.state.paused:
            level.fail(failed)
            was_put_back = game.displacements != self._displacements or not game.state.player
            if was_put_back and abs(self._last_seen[2] - self.last_ground[2]) < game.height:
                level.died_at(self.last_ground)
        end = route[-1].target.pos if route else game.pos
        return not failed and math.dist(game.pos, end) < THERE_CELLS * level.terrain.cell + game.width

    def stumble(self) -> None:
        """Takes a blind step, for when the map has nothing to offer."""
        rng = self.steering.rng
        self.steering.push(rotate((1, 0), rng.uniform(0, math.tau)), rng.uniform(*STUMBLE_S))

    def _guess_last_place(self, step_s: float) -> None:
        """Moves the last place on: a player that met a door or its death in a stride got about half way."""
        (u, v, height), (du, dv, _), unseen_s = self._last_seen, self._last_velocity, (step_s - WALK_S) / 2
        if unseen_s > 0 and self.last_ground == self._last_seen:
            self.last_ground = self._last_seen = u + du * unseen_s, v + dv * unseen_s, height
        self._last_velocity = (0, 0, 0)

    def _report_controls(self) -> None:
        if (described := self.steering.controls.describe(self._game)) != self._described:
            self._described = described
            self._game.log(described, self._game.path)
