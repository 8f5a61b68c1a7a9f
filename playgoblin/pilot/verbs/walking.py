"""Walks the player to a thing or a place, and first finds out how if the pilot does not know yet."""

import math
from collections.abc import Callable
from copy import copy

from playgoblin.analysis.derived.space import to_map
from playgoblin.analysis.derived.vocabulary import words
from playgoblin.config import Config
from playgoblin.errors import StepError
from playgoblin.pilot.navigation.bearings import apart
from playgoblin.pilot.navigation.grid import Grid
from playgoblin.pilot.navigation.jumping import land, learn_jump
from playgoblin.pilot.navigation.moves import Move
from playgoblin.pilot.navigation.terrain import Spot
from playgoblin.pilot.probes.controls.calibration import calibrate
from playgoblin.pilot.verbs.aiming import LOOK_AGAIN_S, Wanted
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.world import World
from playgoblin.protocol.events import Vec
from playgoblin.protocol.messages import Match
from playgoblin.session.looking import PlayerPlace, direction, look
from playgoblin.session.session import Session

REACH_M = 1.5
"""Beyond the player's own width: about the length of an arm."""
TOUCH_M = 0.25
"""From so near, the player comes no nearer."""
PROGRESS_M = 0.02
STALLED_S = 0.25
"""With no progress for so long, the player is up against the thing."""
MAX_TRIALS, BETWEEN_TRIALS_S = 3, 2.0
"""Of the controls. A level may begin with a moment in which the player cannot move."""
MAX_SURVEYS = 2
"""Of the ground, for one walk. A door may have opened since the first."""
MOVED_AWAY_M = 2.0
"""A route is planned again once the thing is so far from where it was."""
FIND_AGAIN_S = 0.5


class Walk:
    def __init__(self, world: World, goal: Wanted | Vec, within_s: float) -> None:
        self._game = world.get(Session)
        self._avatar = world.get(Avatar)
        self._keymap = world.get(Keymap)
        self._player = world.get(Config).pilot.player
        self._goal = goal
        self._within_s = within_s
        self._deadline = self._game.t + within_s
        self._path = ""
        """Of the one thing that was chosen among those of its name."""
        self._pos: Vec = (0, 0, 0)
        self._found_t = -math.inf
        self._nearest_m = self._last_gap_m = math.inf
        self._grid: Grid | None = None

    def run(self, find_within_s: float) -> None:
        """Raises StepError with why it did not get there, and how near it came."""
        game = self._game
        self._wait_for(self._look_for_goal, self._miss, game.t + find_within_s)
        self._take_control()
        self._path, scene, surveys = "", game.state.scene, 0
        self._look_for_goal()  # Only now is it known which is the nearest.
        self._grid = self._measure_grid()
        while game.t < self._deadline:
            if not self._avatar.in_control:
                self._wait_for(lambda: self._avatar.in_control, lambda: self._failure(self._why_no_control()))
            began, loads = game.t, game.state.loads
            land(game)
            if game.state.loads == loads:
                has_way, is_there = self._step_on(self._grid) if self._grid else self._go_a_stretch()
                if is_there:
                    return
            if game.state.loads != loads or not game.in_play or not self._look_for_goal():
                # A coin is taken, a door leads on, and a sign opens a dialogue.
                if self._last_gap_m <= self._reach_m + self._stride_m:
                    return
                self._go_on_in(scene)
            elif not has_way:
                if (surveys := surveys + 1) > MAX_SURVEYS:
                    raise self._failure(self._why_no_way())
                self._look_for_other_ways()
            if game.t == began:
                game.wait(LOOK_AGAIN_S)
        raise self._failure(f"{self._within_s:g} s were not enough")

    def _measure_grid(self) -> Grid | None:
        game, walker = self._game, self._avatar.walker
        if game.view != "top" or not walker.level.terrain.blind or walker.steering.controls.turns:
            return None
        self._note_gap()
        return Grid.measure(game, walker.steering.controls, self._place)

    def _step_on(self, grid: Grid) -> tuple[bool, bool]:
        """Returns whether there is a way, and whether the player is there: on the thing, or up against it."""
        steps = grid.way_to(self._place)
        self._note_gap()
        if steps:
            grid.step(steps[0])
        return steps is not None, steps is not None and len(steps) <= 1

    def _go_a_stretch(self) -> tuple[bool, bool]:
        """Returns whether there is a way, and whether the player is there."""
        with self._avatar.walker.stretch():
            route, is_whole = self._route()
            return bool(route), (self._follow(route) or not route) and is_whole and self._close_in()

    def _go_on_in(self, scene: str) -> None:
        """Raises StepError unless the walk can go on, as it can after a fall that began the scene again."""
        if self._game.state.scene != scene:
            raise self._failure(f"{self._game.state.scene} was loaded on the way")
        self._path = ""
        if self._game.in_play and not self._look_for_goal():
            raise self._failure("it went away")

    @property
    def _place(self) -> Vec:
        return to_map(self._game.view, self._pos)

    @property
    def _reach_m(self) -> float:
        return REACH_M + self._game.width

    @property
    def _stride_m(self) -> float:
        """How far the player may have gone unseen."""
        return self._grid.side_m if self._grid else self._avatar.walker.level.terrain.cell

    def _gap_m(self, feet: Vec) -> float:
        """Measures from a player that stands there, whose hands reach as high as its head."""
        above = self._place[2] - feet[2]
        return math.hypot(apart(feet, self._place), max(0, -above, above - self._game.height))

    def _note_gap(self) -> None:
        self._last_gap_m = self._gap_m(self._game.pos)
        self._nearest_m = min(self._nearest_m, self._last_gap_m)

    def _look_for_goal(self) -> bool:
        """Returns whether it is there."""
        game = self._game
        if not isinstance(self._goal, Wanted):
            self._pos = self._goal
            return True
        found = (Wanted(self._path) if self._path else self._goal).find(game, self._suits)
        if not found.matches or found.is_ambiguous or (self._path and not found.is_exact):
            return False
        here = game.player_position() or (0, 0, 0)
        nearest = min(found.matches, key=lambda match: math.dist(match.pos or here, here))
        self._path, self._pos, self._found_t = nearest.path, nearest.pos or here, game.t
        return True

    def _suits(self, match: Match) -> bool:
        is_the_players = self._game.path and f"{match.path}/".startswith(f"{self._game.path}/")
        return match.pos is not None and not is_the_players

    def _miss(self) -> StepError:
        assert isinstance(self._goal, Wanted)
        return self._goal.miss(self._game, self._suits, "has no place in the world to walk to")

    def _wait_for(
        self, is_there: Callable[[], object], failure: Callable[[], StepError], until: float = math.inf
    ) -> None:
        while not is_there():
            if self._game.t >= min(until, self._deadline):
                raise failure()
            self._game.wait(LOOK_AGAIN_S)

    def _take_control(self) -> None:
        """Tries the moves, and only a jump that is named so, since another key may open a menu."""
        game = self._game
        for _ in range(MAX_TRIALS):
            self._wait_for(
                lambda: not game.state.paused and (game.in_play or game.bodies()),
                lambda: StepError(self._why_no_control()),
            )
            if self._avatar.in_control:
                return
            self._keymap.read()
            actions, began = copy(self._keymap.actions), game.t
            actions.jumps = [action for action in actions.jumps if "jump" in words(action.name)]
            if controls := calibrate(game, actions, self._player):
                self._avatar.take_control(controls)
                game.log(controls.describe(game), game.path)
                self._deadline += game.t - began
                return
            game.wait(BETWEEN_TRIALS_S)
        raise StepError(
            "no body answers to the controls. A dialogue may hold the player, or [pilot] player may help\n"
            f"{look(game)}"
        )

    def _why_no_control(self) -> str:
        return "the game is paused" if self._game.state.paused else "there is no player"

    def _why_no_way(self) -> str:
        cannot_jump = self._game.view == "side" and self._avatar.walker.steering.controls.jump is None
        return "the pilot found no way there" + (", and no key that jumps" if cannot_jump else "")

    def _route(self) -> tuple[list[Move], bool]:
        """Plans a way, and says whether it ends within reach. If not, it leads as near as any."""
        level = self._avatar.walker.level

        def is_near(spot: Spot) -> bool:
            return self._gap_m(spot.pos) <= max(level.terrain.cell, self._game.width)

        route, searched = level.route(level.here(), is_near, self._place)
        if route is not None:
            return route, True
        nearest = min(searched, key=lambda spot: self._gap_m(spot.pos))
        is_whole = self._gap_m(nearest.pos) <= self._reach_m
        if not is_whole and self._gap_m(nearest.pos) > self._gap_m(self._game.pos) - level.terrain.cell:
            return [], False
        return level.route(level.here(), lambda spot: spot is nearest, nearest.pos)[0] or [], is_whole

    def _follow(self, route: list[Move]) -> bool:
        """Goes a stretch of the way, and returns whether the goal is then within reach."""
        game, planned_for, began = self._game, self._place, self._game.t

        def is_outdated() -> bool:
            if game.plays_on(displacements):
                self._note_gap()
            is_gone = game.t - self._found_t >= FIND_AGAIN_S and not self._look_for_goal()
            return is_gone or game.t >= self._deadline or math.dist(planned_for, self._place) > MOVED_AWAY_M

        displacements = game.displacements
        self._avatar.walker.travel(route, is_outdated)
        is_outdated()
        is_within_reach = game.plays_on(displacements) and self._gap_m(game.pos) <= self._reach_m
        if game.t == began and route and not is_within_reach:
            self._avatar.walker.steering.nudge(route[-1].target.pos, 0)
        return is_within_reach

    def _close_in(self) -> bool:
        """Takes the last steps, until the player touches the thing. Returns whether it is within reach."""
        game, displacements = self._game, self._game.displacements
        closest_m, progress_t = math.inf, game.t
        while game.plays_on(displacements) and game.t < self._deadline and self._look_for_goal():
            self._note_gap()
            if (apart_m := apart(game.pos, self._place)) < closest_m - PROGRESS_M:
                closest_m, progress_t = apart_m, game.t
            if apart_m <= TOUCH_M or game.t - progress_t > STALLED_S:
                break
            self._avatar.walker.steering.nudge(self._place, 0)
        return game.plays_on(displacements) and self._gap_m(game.pos) <= self._reach_m

    def _look_for_other_ways(self) -> None:
        """Tries the keys with which most games jump, if no jump is known, and forgets the map."""
        if self._grid:
            self._grid.forget_walls()
            return
        walker, actions = self._avatar.walker, self._keymap.actions
        controls = walker.steering.controls
        if controls.jump is None:
            ups = [pair.first.input for pair in actions.pairs if pair.axis == "along"]
            usual = {"key:Space", *ups} - {action.input for action in controls.moves}
            learn_jump(self._game, controls, [action for action in actions.jumps if action.input in usual])
        walker.level.survey_again()

    def _failure(self, why: str) -> StepError:
        game = self._game
        space = game.body.space or "3d"
        if self._nearest_m < math.inf:
            why += f". The player came within {game.units.length(self._nearest_m, space)}"
        if here := game.player_position():
            at = ", ".join(f"{part:g}" for part in game.units.axes(space).to_engine(here))
            way = direction(game, PlayerPlace(game.path, here, space), self._pos)
            why += f". It stands at ({at}), and the goal lies {way}"
        return StepError(why)
