"""One try at an errand: whether the player has really been at its place, and the last steps there."""

import math

from playgoblin.analysis.derived.aim import Approach
from playgoblin.pilot.errand import Errand
from playgoblin.pilot.loop import Loop
from playgoblin.pilot.navigation.controls import Controls
from playgoblin.pilot.navigation.jumping import land
from playgoblin.pilot.navigation.steering import along, way_to
from playgoblin.pilot.world.world import World
from playgoblin.protocol.events import Vec

REACH_M = 0.75
CROSS_S = 8.0
LAST_STEPS_M, LAST_STEPS_S = 2.0, 2.5


class Visit:
    def __init__(self, world: World, errand: Errand, on_foot: Loop, *, tests: bool) -> None:
        self.errand = errand
        self.on_foot = on_foot
        """Plays on with the skills that click no button."""
        self.tests = tests
        """Without tests, the pilot stops where a person would want to take over."""
        self.is_steered = False
        self.has_been = False
        """Only if it has can a fault's absence mean a fix."""
        self._world, self._game = world, world.game
        self._last: tuple[int, Vec] | None = None
        self._game.observers.append(self._observe)

    def recall_player(self) -> bool:
        """Takes up the finding's player and, if they are still bound, its controls. True if it has."""
        game, world, errand = self._game, self._world, self.errand
        if (known := errand.players.get(game.state.scene)) and not (game.state.player or game.state.paused):
            game.follow(known)
        if game.in_play and errand.controls and not world.has_played:
            controls, bound = (
                Controls.recall(errand.controls, game),
                {b.action: b.inputs for b in world.bindings},
            )
            is_bound = all(move.input in bound.get(move.name, [move.input]) for move in controls.moves)
            if is_bound and controls.go_every_way(game):
                world.take_control(controls)
        return world.in_control

    def is_at(self, origin: Vec) -> bool:
        game, place = self._game, self._game.feet_of(origin)
        is_level = abs(game.pos[2] - place[2]) < 1 + game.height / 4
        return (
            game.in_play
            and game.grounded
            and is_level
            and math.dist(game.pos[:2], place[:2]) < 1 + game.width
        )

    def cross(self, approach: Approach, beyond_s: float) -> None:
        """Over the place and on, with the presses that were made there."""
        game, walker, displacements = self._game, self._world.walker, self._game.displacements
        place, steering, jump = (
            game.feet_of(approach.place),
            walker.steering,
            walker.steering.controls.jump_keys,
        )
        if approach.airborne and set(jump) & set(approach.presses):
            steering.hop(way_to(game.pos, place), double=True)
            game.wait(0.1)
            land(game)
        until = game.t + CROSS_S

        def is_further_than(metres: float) -> bool:
            return (
                game.t < until
                and game.plays_on(displacements)
                and math.dist(game.pos[:2], place[:2]) > metres
            )

        while is_further_than(LAST_STEPS_M):
            if (route := walker.route_to(place)) is None or walker.head_for(place, route):
                break
        until = min(until, game.t + LAST_STEPS_S)
        while is_further_than(0.3 * max(1, game.width)):
            steering.nudge(place, 0)
        for name in approach.presses if game.displacements == displacements else ():
            if name not in jump:
                game.tap(name)
            elif approach.airborne:
                game.wait(0.2)
                steering.hop((0, 0), double=True)
        if game.displacements == displacements:
            steering.push(way_to(place, game.feet_of(approach.onward)), beyond_s)

    def _observe(self) -> None:
        game, approach = self._game, self.errand.aim.approach
        if game.state.scene != self.errand.scene:
            self._last = None
        elif approach is None:
            self.has_been = True
        elif game.state.player:
            was = self._last[1] if self._last and self._last[0] == game.displacements else game.pos
            self._last = game.displacements, game.pos
            start, place = game.feet_of(approach.start), game.feet_of(approach.place)
            # A pit that has been filled is passed over, at the height from which it was entered.
            level = place[2] - 1 <= game.pos[2] <= max(start[2], place[2]) + game.height + 1
            self.has_been |= level and _passes(was, game.pos, place) <= max(REACH_M, 0.75 * game.width)


def _passes(start: Vec, end: Vec, point: Vec) -> float:
    """How near to the point a step came, along the ground."""
    du, dv = way = way_to(start, end)
    nearest = min(max(along(start, point, way), 0), math.dist(start[:2], end[:2]))
    return math.dist((start[0] + du * nearest, start[1] + dv * nearest), point[:2])
