"""Walks up to people, chests, doors, pick-ups and enemies, points at them, and uses every action there."""

import math
from collections.abc import Iterator
from functools import partial

from playgoblin.analysis.derived.space import to_map
from playgoblin.pilot import shares
from playgoblin.pilot.navigation.bearings import way_to
from playgoblin.pilot.navigation.terrain import Spot
from playgoblin.pilot.novelty import Novelty
from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.choosing import Chooser, point_in
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Observation
from playgoblin.protocol.events import CLICK, Vec
from playgoblin.protocol.messages import Target

NEAREST = 12
"""So many things are chosen from, and the nearest of each other kind."""
MAX_SPOTS = 3000
"""Searched for a way to one thing."""
WALK_S = 15.0
NEAR_M = 1.5
"""Beyond the player's own width: about the reach of an arm."""
USE_S, FIGHT_S = 1.5, 8.0
"""At a thing that stands still, and at one that moves."""
CLOSER_M = 0.5
"""Less than this may be a body that sways against a wall."""
BEAT_S, AIM_S = 0.12, 0.02
FIND_AGAIN_S = 0.3
"""A thing's place is asked for this often."""


class WalkUp(Skill):
    avatar: Avatar
    keymap: Keymap
    novelty: Novelty

    def __post_init__(self) -> None:
        self._chooser = Chooser(self.rng)

    def offers(self, seen: Observation) -> Iterator[Offer]:
        kinds = {target.kind for target in seen.targets if target.pos}
        if seen.in_control and kinds:
            promise = max(map(self._chooser.promise, kinds))
            yield Offer("approach", self.run, weight=min(shares.HALF, shares.RARE + promise))

    def run(self, until: float) -> None:
        game, before = self.game, self.novelty.besides_ground
        things = [target for target in game.targets() if target.pos]
        things.sort(key=lambda thing: math.dist(self._place(thing), game.pos))
        nearest, nearest_of_a_kind = things[:NEAREST], {thing.kind: thing for thing in reversed(things)}
        if things:
            further = [thing for thing in nearest_of_a_kind.values() if thing not in nearest]
            target = self._chooser.choose(nearest + further)
            with self.avatar.walker.stretch():
                if self._go_to(target):
                    self._use(target)
            self._chooser.reward(target.kind, self.novelty.besides_ground - before)

    def _place(self, target: Target) -> Vec:
        return to_map(self.game.view, target.pos or (0, 0, 0))

    def _found_again(self, target: Target) -> Target | None:
        if not self.avatar.walker.is_undisturbed:
            return None
        things = self.game.targets(max_age_s=FIND_AGAIN_S)
        return next((thing for thing in things if thing.path == target.path), None)

    def _go_to(self, target: Target) -> bool:
        game, walker, until = self.game, self.avatar.walker, self.game.t + WALK_S
        near = NEAR_M + game.width + walker.level.terrain.cell
        while game.t < until and game.grounded and (now := self._found_again(target)):
            place, began = self._place(now), game.t
            route, _ = walker.level.route(
                walker.level.here(), partial(_is_within, near, place), place, MAX_SPOTS
            )
            if route is None or walker.travel(route) or game.t == began:
                return route is not None
        return False

    def _use(self, target: Target) -> None:
        """Presses every action at it. What moves is followed and hit for longer."""
        game, rng, actions, steering = self.game, self.rng, self.keymap.actions, self.avatar.walker.steering
        declared = [action for action in (*actions.accept, *actions.others) if action.declared]
        keys, began = list(dict.fromkeys(action.input for action in declared or actions.accept)), game.t
        nearest_m = math.inf
        while now := self._found_again(target):
            # Its time counts from when the player is within reach or gets no closer.
            apart_m = math.dist(game.pos, self._place(now))
            if NEAR_M < apart_m < nearest_m - CLOSER_M:
                nearest_m, began = apart_m, game.t
            if game.t - began >= (USE_S if now.pos == target.pos else FIGHT_S):
                return
            if now.rect and not game.state.captured:
                game.hold((), AIM_S, pointer=point_in(now, rng))
            way, pressed = way_to(game.pos, self._place(now)), rng.sample(keys, min(1, len(keys)))
            steering.push(way, BEAT_S)
            game.hold([name for name in pressed if name != CLICK or not game.hovered], BEAT_S)


def _is_within(metres: float, place: Vec, spot: Spot) -> bool:
    return math.dist(spot.pos, place) < metres


SKILL = WalkUp
