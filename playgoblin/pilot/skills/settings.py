"""Changes each option of a settings screen, leaves, and opens the screen again."""

from collections.abc import Callable, Iterator
from functools import partial

from playgoblin.analysis.derived.options import is_of_settings
from playgoblin.analysis.derived.vocabulary import APPLIES, Leads, leads, words, words_of
from playgoblin.pilot import shares
from playgoblin.pilot.skill import Offer, Priority, Skill
from playgoblin.pilot.world.choosing import point_in
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.pointer import QUICK_S, SETTLE_S, Pointer
from playgoblin.pilot.world.sight import Eyes
from playgoblin.protocol.events import CLICK
from playgoblin.protocol.messages import Button

MAX_OPTIONS = 8
MAX_SCREENS = 3
LOOK_S = 1.2
"""At the screen once it is open again, so that the writer logs its values."""


class ChangeOptions(Skill):
    eyes: Eyes
    pointer: Pointer

    def __post_init__(self) -> None:
        self._done: set[str] = set()

    def offers(self, seen: Observation) -> Iterator[Offer]:
        """Offers once the screen's buttons are tested, besides those that leave it."""
        signature, buttons = seen.sight.signature, seen.sight.buttons
        openers = [name for name in seen.menu.opened_by if is_of_settings(name.rpartition("/")[2])]
        is_due = openers and signature not in self._done and len(self._done) < MAX_SCREENS
        if is_due and all(leads(buttons[name]) != Leads.NOWHERE for name in seen.menu.untried):
            yield Offer(
                "settings", partial(self._change, signature, openers[0]), shares.FOREMOST, Priority.SOON
            )

    def _change(self, signature: str, opener: str, until: float) -> None:
        game, pointer = self.game, self.pointer
        self._done.add(signature)
        buttons = pointer.clickable(self.eyes.look()).values()
        toggles = [button for button in buttons if button.toggle][:MAX_OPTIONS]
        sliders = [thing for thing in game.targets() if thing.role == "slider" and thing.rect][:MAX_OPTIONS]
        for slider in sliders:
            game.hold((), QUICK_S, pointer=point_in(slider, self.rng))
            game.tap(CLICK)
        for toggle in toggles:
            pointer.click(toggle)
            if any(thing.role == "list" and thing.path.startswith(toggle.path) for thing in game.targets()):
                self._choose_from(toggle.path)
        if not (toggles or sliders):
            return
        self._click_first(lambda button: not APPLIES.isdisjoint(words(button.label)))
        self._click_first(lambda button: leads(button) in (Leads.BACK, Leads.TO_TITLE))
        game.wait(SETTLE_S)
        if again := pointer.clickable(self.eyes.look()).get(opener):
            pointer.click(again)
            game.wait(LOOK_S)

    def _click_first(self, is_wanted: Callable[[Button], bool]) -> None:
        buttons = self.pointer.clickable(self.eyes.look()).values()
        plain = (button for button in buttons if not (button.toggle or "cancel" in words_of(button)))
        if way := next(filter(is_wanted, plain), None):
            self.pointer.click(way)

    def _choose_from(self, drop_down: str) -> None:
        shown = next(thing for thing in self.game.targets() if thing.path.startswith(drop_down))
        self.game.hold((), SETTLE_S, pointer=point_in(shown, self.rng))
        self.game.tap(CLICK, QUICK_S)


SKILL = ChangeOptions
