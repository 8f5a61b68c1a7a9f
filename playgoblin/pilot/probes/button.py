"""Clicks each new button, twice if nothing changes, so that a dead one shows."""

from collections.abc import Iterator

from playgoblin.analysis.derived.vocabulary import LOADS, RESUMES, Leads, leads, words
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.probe import Probe
from playgoblin.pilot.skill import Offer, Priority
from playgoblin.pilot.trip import Trip
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.pointer import Pointer
from playgoblin.pilot.world.screen_graph import ScreenGraph
from playgoblin.pilot.world.senses import Senses
from playgoblin.pilot.world.sight import Eyes, name_of
from playgoblin.pilot.world.temper import Temper
from playgoblin.pilot.world.trail import LastAnswer, Trail
from playgoblin.protocol.messages import Button

EAGER_S = 20.0
"""For so long a run that is eager, or has a save, clicks first what leads into play."""


class ButtonProbe(Probe):
    AT_A_PLACE = False

    avatar: Avatar
    eyes: Eyes
    memory: Memory
    pointer: Pointer
    screens: ScreenGraph
    senses: Senses
    temper: Temper
    trail: Trail

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if seen.menu.untried:
            yield Offer("button", lambda until: self.test_an_untried(), priority=Priority.SOON)

    def is_ready(self, trip: Trip) -> bool:
        return self._subject(trip) is not None and not self.game.state.captured

    def repeat(self, trip: Trip) -> bool:
        """Tests the button again, unless a tape has clicked it already."""
        button = self._subject(trip)
        return (not trip.is_steered or bool(button and self._test(button))) and self.finish(trip)

    def test_an_untried(self) -> bool:
        """Tests one button, and returns whether there was one. Those that leave the screen come last."""
        self.game.screen()  # The senses would make do with an older look.
        sight = self.senses.read_screen()
        buttons, names = sight.buttons, self.screens.untried(sight.signature)
        is_beginning = not self.avatar.has_played and self.game.t < EAGER_S
        # A pause menu can be opened again after Resume, but perhaps not after the others.
        if sight.signature == self.screens.pause_menu:
            names = [name for name in names if RESUMES.intersection(words(buttons[name].label))] or names
        elif self.temper.has_a_save and is_beginning:
            names = [name for name in names if (RESUMES | LOADS) & set(words(buttons[name].label))] or names
        if self.temper.is_eager and is_beginning:
            names = [name for name in names if leads(buttons[name]) == Leads.INTO_PLAY][::-1] or names
        name = min(
            names,
            key=lambda name: (leads(buttons[name]), self.pointer.presses[name], self.memory.clicks[name]),
            default=None,
        )
        if name and self._test(buttons[name]):
            self.screens.tried.add(name)
        return name is not None

    def _subject(self, trip: Trip) -> Button | None:
        shown = self.game.screen().buttons
        return next((button for button in shown if button.path == trip.errand.aim.subject), None)

    def _test(self, button: Button) -> bool:
        game, pointer, name = self.game, self.pointer, name_of(button.path, button.label)
        pointer.working.discard(name)  # It is judged anew, in full.
        loads, before = game.state.loads, self.eyes.look()
        if not pointer.click(button, twice=self.temper.is_hasty and leads(button) == Leads.INTO_PLAY):
            return False
        after = self.eyes.look()
        has_worked = (game.state.loads, after.signature, after.wordings) != (
            loads,
            before.signature,
            before.wordings,
        )
        if has_worked:
            self.trail.last_answer = LastAnswer(loads, before.wordings)
            pointer.working.add(name)
        # Twice tells a dead button from a missed click, and puts a toggle back.
        if not has_worked or button.toggle:
            pointer.click(button)
        return True


PROBE = ButtonProbe
