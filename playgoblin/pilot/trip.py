"""One try at an errand: whether the player has really been at its place, and the last steps there."""

import math

from playgoblin.analysis.derived.aim import Approach
from playgoblin.pilot.errand import Errand
from playgoblin.pilot.loop import Loop
from playgoblin.pilot.navigation.bearings import along, way_to
from playgoblin.pilot.navigation.controls import Controls
from playgoblin.pilot.navigation.jumping import land
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.protocol.events import Vec
from playgoblin.session.session import Session

REACH_M, REACH_WIDTHS = 0.75, 0.75
"""A player that passes within either of the place has been there."""
LEVEL_HEIGHTS = 0.25
"""Of the player. Two places that differ by less in height are level."""
AT_M = 1.0
"""A player is at a place if it is level with it and within its own width, give or take so much."""
ON_M = 0.3
"""The last steps end this close, or closer than this share of a wider player's width."""
CROSS_S = 8.0
LAST_STEPS_M, LAST_STEPS_S = 2.0, 2.5
"""The end of the way is walked straight, without the map."""
TAKE_OFF_S, BEFORE_A_JUMP_S = 0.1, 0.2


class Trip:
    def __init__(
        self, game: Session, avatar: Avatar, keymap: Keymap, errand: Errand, on_foot: Loop, *, tests: bool
    ) -> None:
        self.errand = errand
        self.on_foot = on_foot
        """Plays on with the skills that click no button."""
        self.tests = tests
        """Without tests, the pilot stops where a person would want to take over."""
        self.is_steered = False
        self.has_been = False
        """Only if it has can a fault's absence mean a fix."""
        self._game = game
        self._avatar = avatar
        self._keymap = keymap
        self._last: tuple[int, Vec] | None = None
        self._game.observers.append(self._observe)

    def recall_player(self) -> bool:
        """Takes up the finding's player and, if they are still bound, its controls. True if it has."""
        game, avatar, errand = self._game, self._avatar, self.errand
        if (known := errand.players.get(game.state.scene)) and not (game.state.player or game.state.paused):
            game.follow(known)
        if game.in_play and errand.controls and not avatar.has_played:
            controls = Controls.recall(errand.controls, game)
            bound = {binding.action: binding.inputs for binding in self._keymap.bindings}
            is_bound = all(move.input in bound.get(move.name, [move.input]) for move in controls.moves)
            if is_bound and controls.go_every_way(game):
                avatar.take_control(controls)
        return avatar.in_control

    def is_at(self, origin: Vec) -> bool:
        game, place = self._game, self._game.feet_of(origin)
        is_level = abs(game.pos[2] - place[2]) < AT_M + LEVEL_HEIGHTS * game.height
        return (
            game.in_play
            and game.grounded
            and is_level
            and math.dist(game.pos[:2], place[:2]) < AT_M + game.width
        )

    def cross(self, approach: Approach, beyond_s: float) -> None:
        """Goes over the place and on, with the presses that were made there."""
        game, walker, displacements = self._game, self._avatar.walker, self._game.displacements
        place, steering = game.feet_of(approach.place), walker.steering
        jump = steering.controls.jump_keys
        if approach.airborne and set(jump) & set(approach.presses):
            steering.hop(way_to(game.pos, place), double=True)
            game.wait(TAKE_OFF_S)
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
        while is_further_than(ON_M * max(1, game.width)):
            steering.nudge(place, 0)
        for name in approach.presses if game.displacements == displacements else ():
            if name not in jump:
                game.tap(name)
            elif approach.airborne:
                game.wait(BEFORE_A_JUMP_S)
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
            level = place[2] - AT_M <= game.pos[2] <= max(start[2], place[2]) + game.height + AT_M
            self.has_been |= level and _passes(was, game.pos, place) <= max(
                REACH_M, REACH_WIDTHS * game.width
            )


def _passes(start: Vec, end: Vec, point: Vec) -> float:
    """Measures how near to the point a step came, along the ground."""
    du, dv = way = way_to(start, end)
    nearest = min(max(along(start, point, way), 0), math.dist(start[:2], end[:2]))
    return math.dist((start[0] + du * nearest, start[1] + dv * nearest), point[:2])
