"""Clicks buttons again, mostly those that lead on, and goes back to screens that have untried ones."""

from collections.abc import Iterator

from playgoblin.analysis.derived.vocabulary import RESTARTS, Leads, leads, words_of
from playgoblin.pilot import shares
from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.observation import Menu, Observation
from playgoblin.pilot.world.pointer import Pointer
from playgoblin.pilot.world.sight import Eyes
from playgoblin.protocol.messages import Button

CHANCES = {Leads.INTO_PLAY: 6, Leads.BACK: 3, Leads.NOWHERE: 1, Leads.TO_TITLE: 0.1}
"""Of a button, against one that stays on its screen."""
RESTART_CHANCE = 0.15
"""Since it undoes what the run has got to."""
DULL_S_A_SHARE, MAX_DULL_S = 2.0, 40.0
"""Once nothing else on a screen has an effect, it is time for End Turn, or for Back."""
WEAR, OPENERS_WEAR = 0.3, 1.5
"""A button's chance falls by this power of its clicks. One that only opens a known screen soon wears out."""


class Menus(Skill):
    eyes: Eyes
    pointer: Pointer

    def offers(self, seen: Observation) -> Iterator[Offer]:
        menu = seen.menu
        if not menu.clickable:
            return
        best = max(map(_chance, menu.clickable.values()))
        if seen.in_control:
            if best >= CHANCES[Leads.NOWHERE]:
                yield Offer("menus onward", lambda until: self.click_onward(), shares.RARE)
            return
        weight = shares.SMALL + min(seen.dull_s, MAX_DULL_S) / DULL_S_A_SHARE
        if best > CHANCES[Leads.NOWHERE]:
            weight += shares.USUAL
        else:
            weight *= best
            # A button that opens a known screen is no way on, however dull this one is.
            if menu.clickable.keys() <= menu.opening:
                weight *= max(_chances(menu))
        yield Offer("menus onward", lambda until: self.click_onward(), weight)
        if button := menu.toward_untried:
            yield Offer("menus back", lambda until: self.pointer.click(button), shares.HALF)

    def click_onward(self) -> None:
        if (menu := self.pointer.menu(self.eyes.look())).clickable:
            self.pointer.click(self.rng.choices(list(menu.clickable.values()), _chances(menu))[0])


def _chances(menu: Menu) -> list[float]:
    return [
        _chance(button) / (1 + menu.presses[name]) ** (OPENERS_WEAR if name in menu.opening else WEAR)
        for name, button in menu.clickable.items()
    ]


def _chance(button: Button) -> float:
    return RESTART_CHANCE if RESTARTS & words_of(button) else CHANCES[leads(button)]


SKILL = Menus
