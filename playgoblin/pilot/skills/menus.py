"""Clicks buttons again, mostly those that lead on, and goes back to screens that have untried ones."""

from collections.abc import Iterator

from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.screen_graph import name_of, signature_of
from playgoblin.pilot.world.vocabulary import RESTARTS, Leads, leads, words_of
from playgoblin.pilot.world.world import World
from playgoblin.protocol.messages import Button

CHANCES = {Leads.INTO_PLAY: 6, Leads.BACK: 3, Leads.NOWHERE: 1, Leads.TO_TITLE: 0.1}
MAX_DULL_S = 40.0
RESTART_CHANCE = 0.15
"""Since it undoes what the run has got to."""


class Menus(Skill):
    def offers(self, seen: Observation) -> Iterator[Offer]:
        clickable = self.world.pointer.clickable(seen.screen)
        if not clickable:
            return
        best, dull_s = max(map(_chance, clickable.values())), self.world.screens.dull_s.get(seen.signature, 0)
        # Once nothing else on a screen has an effect, it is time for End Turn, or for Back.
        weight = min(best, 1) * (0.2 + min(dull_s, MAX_DULL_S) / 2) + (best > 1)
        # A button that opens a known screen is no way on, however dull this one is.
        if all(self.world.screens.opens_a_screen(seen.signature, name) for name in clickable) and best <= 1:
            weight *= max(_chances(self.world, seen.signature, clickable))
        if not seen.in_control or best >= 1:
            yield Offer(
                "menus onward", lambda until: click_onward(self.world), 0.03 if seen.in_control else weight
            )
        button = clickable.get(self.world.screens.toward_untried(seen.signature) or "")
        if button and not seen.in_control:
            yield Offer("menus back", lambda until: self.world.pointer.click(button), weight=0.5)


def click_onward(world: World) -> None:
    screen = world.game.screen()
    if buttons := world.pointer.clickable(screen):
        chances = _chances(world, signature_of(world.game.state, screen), buttons)
        world.pointer.click(world.rng.choices(list(buttons.values()), chances)[0])


def _chances(world: World, signature: str, buttons: dict[str, Button]) -> list[float]:
    """A button is the less likely the more it has been clicked, and much less if it opens a screen."""
    return [
        _chance(own)
        / (1 + world.pointer.presses[name_of(own.path, own.label)])
        ** (1.5 if world.screens.opens_a_screen(signature, name) else 0.3)
        for name, own in buttons.items()
    ]


def _chance(button: Button) -> float:
    return RESTART_CHANCE if RESTARTS & words_of(button) else CHANCES[leads(button)]


SKILL = Menus
