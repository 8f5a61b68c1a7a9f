"""Walks up to people, chests, doors, pick-ups and enemies, points at them, and uses every action there."""

import math
from collections.abc import Iterator
from functools import partial

from playgoblin.analysis.derived.space import to_map
from playgoblin.pilot.navigation.steering import way_to
from playgoblin.pilot.navigation.terrain import Spot
from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.choosing import Chooser, point_in
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.world import World
from playgoblin.protocol.events import CLICK, Vec
from playgoblin.protocol.messages import Target

NEAREST = 12
MAX_SPOTS = 3000
WALK_S = 15.0
NEAR_M = 1.5
USE_S = 1.5
FIGHT_S = 8.0
BEAT_S = 0.12


class Approach(Skill):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._chooser = Chooser(self.rng)

    def offers(self, seen: Observation) -> Iterator[Offer]:
        things = [own for own in self.game.targets(max_age_s=2) if own.pos] if seen.in_control else []
        if promise := max((self._chooser.promise(own.kind) for own in things), default=0):
            yield Offer("approach", self.run, weight=min(0.4, 0.02 + promise))

    def run(self, until: float) -> None:
        game, before = self.game, self.world.novelty.besides_ground
        things = sorted(
            (own for own in game.targets() if own.pos), key=lambda own: math.dist(self._place(own), game.pos)
        )
        nearest_of_a_kind = {own.kind: own for own in reversed(things)}.values()
        if things:
            target = self._chooser.choose(
                things[:NEAREST] + [own for own in nearest_of_a_kind if own not in things[:NEAREST]]
            )
            with self.world.walker.stretch():
                if self._go_to(target):
                    self._use(target)
            self._chooser.reward(target.kind, self.world.novelty.besides_ground - before)

    def _place(self, target: Target) -> Vec:
        return to_map(self.game.view, target.pos or (0, 0, 0))

    def _found_again(self, target: Target) -> Target | None:
        is_on = self.world.walker.is_undisturbed
        return next(
            (own for own in self.game.targets(max_age_s=0.3) if own.path == target.path and is_on), None
        )

    def _go_to(self, target: Target) -> bool:
        game, walker, until = self.game, self.world.walker, self.game.t + WALK_S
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
        """What moves is followed and hit for longer."""
        game, rng, actions, steering = self.game, self.rng, self.world.actions, self.world.walker.steering
        keys = list(dict.fromkeys(own.input for own in (*actions.accept, *actions.others) if own.declared))
        keys, began = keys or [own.input for own in actions.accept], game.t
        while (now := self._found_again(target)) and game.t - began < (
            USE_S if now.pos == target.pos else FIGHT_S
        ):
            if now.rect and not game.state.captured:
                game.hold((), 0.02, pointer=point_in(now, rng))
            way, pressed = way_to(game.pos, self._place(now)), rng.sample(keys, min(1, len(keys)))
            steering.push(way, BEAT_S)
            game.hold([name for name in pressed if name != CLICK or not game.hovered], BEAT_S)


def _is_within(metres: float, place: Vec, spot: Spot) -> bool:
    return math.dist(spot.pos, place) < metres


SKILL = Approach
