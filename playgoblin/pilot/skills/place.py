"""Clicks a button that picks a card, a tool or a tower, and then places to use it on."""

from collections.abc import Iterator

from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.choosing import Chooser, anywhere, point_in
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.screen_graph import CHANGE_WORTH, has_a_number_changed, numbers_on
from playgoblin.pilot.world.vocabulary import Leads, leads
from playgoblin.pilot.world.world import World
from playgoblin.protocol.events import CLICK
from playgoblin.protocol.messages import Button, Flat, Target

PLACES_A_PICK = 6
BEAT_S = 0.08
ON_A_THING_CHANCE, BESIDE_CHANCE = 0.35, 0.4
BESIDE_SHARE = 0.12
"""Of the window's height: about the next tile."""


class Place(Skill):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._chooser = Chooser(self.rng)

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if (
            not (seen.paused or seen.in_control)
            and (tools := self._tools(seen))
            and self._things(max_age_s=2)
        ):
            best = max(self._chooser.promise(tool.kind) for tool, _ in tools)
            yield Offer("place", self.run, weight=0.2 + 4 * best)

    def run(self, until: float) -> None:
        game, world = self.game, self.world
        if not (tools := self._tools(seen := world.observe())):
            return
        tool = self._chooser.choose([tool for tool, _ in tools])
        if not world.pointer.click(next(button for own, button in tools if own is tool)):
            self._chooser.reward(tool.kind, 0)
            return
        novelty, numbers, gain = world.novelty.total, numbers_on(game.screen()), 0.0
        for _ in range(PLACES_A_PICK):
            if gain or game.state.paused or game.state.scene != seen.scene:
                break
            game.hold((), BEAT_S, pointer=self._place(game.screen().size))
            game.hold([CLICK] * (not game.hovered), BEAT_S)
            game.wait(BEAT_S)
            gain = CHANGE_WORTH * has_a_number_changed(numbers, numbers_on(game.screen()))
        self._chooser.reward(tool.kind, gain + world.novelty.total - novelty)

    def _tools(self, seen: Observation) -> list[tuple[Target, Button]]:
        """The buttons that lead nowhere. Those with the same label are of a kind."""
        return [
            (Target(name, button.label, "card"), button)
            for name, button in self.world.pointer.clickable(seen.screen).items()
            if leads(button) == Leads.NOWHERE and not self.world.screens.opens_a_screen(seen.signature, name)
        ]

    def _things(self, max_age_s: float = 0) -> list[Target]:
        return [own for own in self.game.targets(max_age_s=max_age_s) if own.rect and own.pos]

    def _place(self, size: Flat) -> Flat:
        chance, things = self.rng.random(), self._things(max_age_s=0.5)
        if not things or chance > ON_A_THING_CHANCE + BESIDE_CHANCE:
            return anywhere(size, self.rng)
        x, y = point_in(self.rng.choice(things), self.rng)
        reach = BESIDE_SHARE * size[1] * (chance > ON_A_THING_CHANCE)
        return round(x + self.rng.uniform(-reach, reach)), round(y + self.rng.uniform(-reach, reach))


SKILL = Place
