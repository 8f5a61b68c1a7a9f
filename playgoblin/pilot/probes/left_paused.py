"""Notices that a pause has outlasted its menu, or that a way out of it leads nowhere."""

import math
from collections.abc import Iterator

from playgoblin.analysis.derived.laws.readings import LEFT_PAUSED, PAUSED, PRESSED, WAITED
from playgoblin.analysis.derived.vocabulary import RESUMES, STARTS_OVER, TO_TITLE, Leads, leads, words
from playgoblin.analysis.derived.words import one_line
from playgoblin.pilot.probe import Probe
from playgoblin.pilot.skill import Offer, Priority
from playgoblin.pilot.trip import Trip
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.pointer import SETTLE_S, Pointer
from playgoblin.pilot.world.rescue import Rescue
from playgoblin.pilot.world.sight import Eyes, Sight, family_of
from playgoblin.protocol.events import LawTested
from playgoblin.protocol.messages import Button

PATIENCE_S = 6.0
"""For a fade, or a count from three."""
KNOWN_AFTER_S = 1.0
"""What is seen for less may be a menu that fades in or out."""
MAX_TESTS = 3
MAX_LETTERS = 300

_Page = tuple[str, frozenset[str]]


class LeftPausedProbe(Probe):
    AT_A_PLACE = False

    eyes: Eyes
    keymap: Keymap
    pointer: Pointer
    rescue: Rescue

    def __post_init__(self) -> None:
        self._first_t: dict[_Page, float] = {}
        self._running: dict[_Page, set[str]] = {}
        """The screens that have been seen unpaused, with all that they have said."""
        self._plainly_paused: set[_Page] = set()
        """Those that the game pauses with no menu, as a strategy game does."""
        self._levels: set[str] = set()
        self._has_had_a_menu = False
        """In this pause."""
        self._plain_since = math.inf
        self._tests = 0
        self._ways_out_tested: set[str] = set()
        self.eyes.watchers.append(self._note)

    def _note(self, sight: Sight) -> None:
        if not sight.paused:
            self._has_had_a_menu, self._plain_since = False, math.inf
        elif not self._is_familiar(sight) and (sight.buttons or sight.says_paused):
            if not self._has_had_a_menu:
                self._levels.add(sight.scene)
            self._has_had_a_menu = True

    def offers(self, seen: Observation) -> Iterator[Offer]:
        sight, page = seen.sight, _page_of(seen.sight)
        if not sight.paused:
            if seen.t - self._first_t.setdefault(page, seen.t) >= KNOWN_AFTER_S:
                self._running.setdefault(page, set()).update(sight.wordings)
        elif self._is_familiar(sight) and page not in self._plainly_paused:
            if not self._has_had_a_menu:
                self._plain_since = min(self._plain_since, seen.t)
                if seen.t - self._plain_since >= KNOWN_AFTER_S:
                    self._plainly_paused.add(page)
            elif self._tests < MAX_TESTS:
                yield Offer("left paused", lambda until: self._test_and_go_on(), priority=Priority.URGENT)
        elif (name := seen.menu.last_pressed) in seen.menu.clickable.keys() - self._ways_out_tested:
            button = seen.menu.clickable[name]
            is_a_way_out = (TO_TITLE | STARTS_OVER).intersection(words(button.label)) and not button.toggle
            if is_a_way_out and seen.menu.has_stayed:
                yield Offer(
                    "way out", lambda until: self._test_way_out(name, button), priority=Priority.URGENT
                )

    def repeat(self, trip: Trip) -> bool:
        test = trip.errand.aim.test
        if not (trip.tests and self.game.state.paused and isinstance(test, LawTested)):
            return True
        # On another build, the same keys may have ended in the pause menu.
        if is_same_screen := _said_by(self.eyes.look()) == test.label:
            self._is_stuck(test.subject, test.steps[0])
        return is_same_screen

    def _is_familiar(self, sight: Sight) -> bool:
        said = self._running.get(_page_of(sight))
        can_resume = any(RESUMES.intersection(words(button.label)) for button in sight.buttons.values())
        return (
            said is not None and sight.wordings <= said and not (can_resume and sight.scene in self._levels)
        )

    def _test_way_out(self, name: str, button: Button) -> None:
        self._ways_out_tested.add(name)
        self._is_stuck(button.path, PRESSED)

    def _test_and_go_on(self) -> None:
        self._tests += 1
        sight = self.eyes.look()
        is_a_title = sight.scene not in self._levels and not self.game.state.player
        onward = (one.path for one in self.pointer.clickable(sight).values() if leads(one) == Leads.INTO_PLAY)
        button = next(onward, "") if is_a_title else ""
        if is_a_title and not button:
            self._plainly_paused.add(_page_of(sight))
        elif self._is_stuck(button, PAUSED):
            for action in self.keymap.actions.pause[:1] * 2:
                if self.game.state.paused:
                    self.game.tap(action.input, SETTLE_S)
            if self.game.state.paused and not self.rescue.restart():
                self.rescue.give_up()

    def _is_stuck(self, button_path: str, first_step: str) -> bool:
        """Waits, and then tries that button, or else the keys. It logs the test if nothing changes."""
        game, before, began, loads = self.game, self.eyes.look(), round(self.game.t, 3), self.game.state.loads

        def has_changed() -> bool:
            now = self.eyes.look()
            return (game.state.loads, now.signature, now.wordings) != (
                loads,
                before.signature,
                before.wordings,
            )

        def wait() -> None:
            until = game.t + PATIENCE_S
            while game.t < until and not has_changed():
                game.wait(SETTLE_S)

        with game.overtime(3 * PATIENCE_S):
            wait()
            for button in before.screen.buttons:
                if button.path == button_path and not has_changed():
                    if not self.pointer.click(button):
                        return False
                    wait()
            actions = self.keymap.actions
            for key in [*(action.input for action in actions.accept[:2]), *actions.moves[:1]]:
                if not (has_changed() or button_path):
                    game.tap(key, SETTLE_S)
        if has_changed():
            return False
        game.picture()
        times = [began, round(game.t, 3)]
        game.log(LawTested([first_step, WAITED], times, button_path, _said_by(before)), LEFT_PAUSED)
        return True


def _said_by(sight: Sight) -> str:
    return one_line(" | ".join(sorted(sight.wordings)), MAX_LETTERS)


def _page_of(sight: Sight) -> _Page:
    return sight.scene, frozenset(map(family_of, sight.buttons))


PROBE = LeftPausedProbe
