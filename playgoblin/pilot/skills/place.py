"""Clicks a button that picks a card, a tool or a tower, and then places to use it on."""

from collections.abc import Iterator, Sequence
from functools import partial

from playgoblin.analysis.derived.vocabulary import Leads, leads
from playgoblin.pilot import shares
from playgoblin.pilot.novelty import Novelty
from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.choosing import Chooser, anywhere, point_in
from playgoblin.pilot.world.observation import Menu, Observation
from playgoblin.pilot.world.pointer import Pointer
from playgoblin.pilot.world.screen_graph import worth_of_change
from playgoblin.pilot.world.sight import Eyes
from playgoblin.protocol.events import CLICK
from playgoblin.protocol.messages import Flat, Target

PLACES_A_PICK = 6
BEAT_S = 0.08
ON_A_THING_CHANCE, BESIDE_CHANCE = 0.35, 0.4
BESIDE_SHARE = 0.12
"""Of the window's height: about the next tile."""
FIND_AGAIN_S = 0.5
"""Things are asked for this often."""


class UseTools(Skill):
    eyes: Eyes
    novelty: Novelty
    pointer: Pointer

    def __post_init__(self) -> None:
        self._chooser = Chooser(self.rng)

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if not (seen.paused or seen.in_control) and _things(seen.targets) and (tools := _tools(seen.menu)):
            best = max(self._chooser.promise(tool.kind) for tool in tools)
            yield Offer("place", partial(self._use_one_of, seen.menu), shares.SMALL + shares.MAIN * best)

    def _use_one_of(self, menu: Menu, until: float) -> None:
        game, scene, tool = self.game, self.game.state.scene, self._chooser.choose(_tools(menu))
        if not self.pointer.click(menu.clickable[tool.path]):
            self._chooser.reward(tool.kind, 0)
            return
        novelty, numbers, gain = self.novelty.total, self.eyes.look().numbers, 0.0
        for _ in range(PLACES_A_PICK):
            if gain or game.state.paused or game.state.scene != scene:
                break
            game.hold((), BEAT_S, pointer=self._place(game.screen().size))
            game.hold([] if game.hovered else [CLICK], BEAT_S)
            game.wait(BEAT_S)
            gain = worth_of_change(numbers, self.eyes.look().numbers)
        self._chooser.reward(tool.kind, gain + self.novelty.total - novelty)

    def _place(self, size: Flat) -> Flat:
        chance, things = self.rng.random(), _things(self.game.targets(max_age_s=FIND_AGAIN_S))
        if not things or chance > ON_A_THING_CHANCE + BESIDE_CHANCE:
            return anywhere(size, self.rng)
        x, y = point_in(self.rng.choice(things), self.rng)
        reach = BESIDE_SHARE * size[1] if chance > ON_A_THING_CHANCE else 0
        return round(x + self.rng.uniform(-reach, reach)), round(y + self.rng.uniform(-reach, reach))


def _tools(menu: Menu) -> list[Target]:
    """Picks the buttons that lead nowhere, by name. Those with the same label are of a kind."""
    return [
        Target(name, button.label, "card")
        for name, button in menu.clickable.items()
        if leads(button) == Leads.NOWHERE and name not in menu.opening
    ]


def _things(targets: Sequence[Target]) -> list[Target]:
    return [target for target in targets if target.rect and target.pos]


SKILL = UseTools
