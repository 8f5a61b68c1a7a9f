"""Changes each option of a settings screen, leaves, and opens the screen again."""

from collections.abc import Callable, Iterator
from functools import partial

from playgoblin.analysis.derived.options import is_of_settings
from playgoblin.pilot.skill import Offer, Priority, Skill
from playgoblin.pilot.world.choosing import point_in
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.pointer import QUICK_S, SETTLE_S
from playgoblin.pilot.world.screen_graph import buttons_of
from playgoblin.pilot.world.vocabulary import APPLIES, Leads, leads, words, words_of
from playgoblin.pilot.world.world import World
from playgoblin.protocol.events import CLICK
from playgoblin.protocol.messages import Button

MAX_OPTIONS = 8
MAX_SCREENS = 3
LOOK_S = 1.2


class Settings(Skill):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._done: set[str] = set()

    def offers(self, seen: Observation) -> Iterator[Offer]:
        """Once the screen's buttons are tested, besides those that leave it."""
        screens, buttons = self.world.screens, buttons_of(seen.screen)
        openers = [
            name for name in screens.openers_of(seen.signature) if is_of_settings(name.rpartition("/")[2])
        ]
        is_due = openers and seen.signature not in self._done and len(self._done) < MAX_SCREENS
        if is_due and all(leads(buttons[name]) != Leads.NOWHERE for name in screens.untried(seen.signature)):
            yield Offer("settings", partial(self._change, seen.signature, openers[0]), 10, Priority.SOON)

    def _change(self, signature: str, opener: str, until: float) -> None:
        game, pointer = self.game, self.world.pointer
        self._done.add(signature)
        toggles = [own for own in pointer.clickable(game.screen()).values() if own.toggle][:MAX_OPTIONS]
        sliders = [own for own in game.targets() if own.role == "slider" and own.rect][:MAX_OPTIONS]
        for slider in sliders:
            game.hold((), QUICK_S, pointer=point_in(slider, self.rng))
            game.tap(CLICK)
        for toggle in toggles:
            pointer.click(toggle)
            if any(own.role == "list" and own.path.startswith(toggle.path) for own in game.targets()):
                self._choose_from(toggle.path)
        if not (toggles or sliders):
            return
        self._click_first(lambda button: not APPLIES.isdisjoint(words(button.label)))
        self._click_first(lambda button: leads(button) in (Leads.BACK, Leads.TO_TITLE))
        game.wait(SETTLE_S)
        if again := pointer.clickable(game.screen()).get(opener):
            pointer.click(again)
            game.wait(LOOK_S)

    def _click_first(self, is_wanted: Callable[[Button], bool]) -> None:
        buttons = self.world.pointer.clickable(self.game.screen()).values()
        ways = (own for own in buttons if is_wanted(own) and not (own.toggle or "cancel" in words_of(own)))
        if way := next(ways, None):
            self.world.pointer.click(way)

    def _choose_from(self, drop_down: str) -> None:
        shown = next(own for own in self.game.targets() if own.path.startswith(drop_down))
        self.game.hold((), SETTLE_S, pointer=point_in(shown, self.rng))
        self.game.tap(CLICK, QUICK_S)


SKILL = Settings
