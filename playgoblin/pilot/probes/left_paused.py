"""Notices that the pause menu has gone while the game is still paused, and tries to get it going."""

from collections.abc import Iterator

from playgoblin.analysis.derived.laws.readings import LEFT_PAUSED, PAUSED, WAITED
from playgoblin.analysis.derived.vocabulary import RESUMES, Leads, leads, words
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

PATIENCE_S = 6.0
"""For a fade, or a count from three."""
KNOWN_AFTER_S = 1.0
"""A screen that runs for less may be a menu that fades out."""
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
        self._tests = 0
        self.eyes.watchers.append(self._note)

    def _note(self, sight: Sight) -> None:
        if not sight.paused:
            self._has_had_a_menu = False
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
                self._plainly_paused.add(page)
            elif self._tests < MAX_TESTS:
                yield Offer("left paused", lambda until: self._test_and_go_on(), priority=Priority.URGENT)

    def repeat(self, trip: Trip) -> bool:
        test = trip.errand.aim.test
        if not (trip.tests and self.game.state.paused and isinstance(test, LawTested)):
            return True
        # On another build, the same keys may have ended in the pause menu.
        if is_same_screen := _said_by(self.eyes.look()) == test.label:
            self._is_stuck(test.subject)
        return is_same_screen

    def _is_familiar(self, sight: Sight) -> bool:
        said = self._running.get(_page_of(sight))
        can_resume = any(RESUMES.intersection(words(button.label)) for button in sight.buttons.values())
        return (
            said is not None and sight.wordings <= said and not (can_resume and sight.scene in self._levels)
        )

    def _test_and_go_on(self) -> None:
        self._tests += 1
        sight = self.eyes.look()
        is_a_title = sight.scene not in self._levels and not self.game.state.player
        onward = (one.path for one in self.pointer.clickable(sight).values() if leads(one) == Leads.INTO_PLAY)
        button = next(onward, "") if is_a_title else ""
        if is_a_title and not button:
            self._plainly_paused.add(_page_of(sight))
        elif self._is_stuck(button):
            for action in self.keymap.actions.pause[:1] * 2:
                if self.game.state.paused:
                    self.game.tap(action.input, SETTLE_S)
            if self.game.state.paused and not self.rescue.restart():
                self.rescue.give_up()

    def _is_stuck(self, button_path: str) -> bool:
        """Waits and tries the keys. A title may work while it is paused, so there it clicks that button."""
        game, before, began = self.game, self.eyes.look(), round(self.game.t, 3)

        def has_changed() -> bool:
            now = self.eyes.look()
            return (now.signature, now.wordings) != (before.signature, before.wordings)

        with game.overtime(2 * PATIENCE_S):
            for button in (one for one in before.screen.buttons if one.path == button_path):
                self.pointer.click(button)
            until = game.t + PATIENCE_S
            while game.t < until and not has_changed():
                game.wait(SETTLE_S)
            actions = self.keymap.actions
            for key in [*(action.input for action in actions.accept[:2]), *actions.moves[:1]]:
                if not (has_changed() or button_path):
                    game.tap(key, SETTLE_S)
        if has_changed():
            return False
        game.picture()
        times = [began, round(game.t, 3)]
        game.log(LawTested([PAUSED, WAITED], times, button_path, _said_by(before)), LEFT_PAUSED)
        return True


def _said_by(sight: Sight) -> str:
    return one_line(" | ".join(sorted(sight.wordings)), MAX_LETTERS)


def _page_of(sight: Sight) -> _Page:
    return sight.scene, frozenset(map(family_of, sight.buttons))


PROBE = LeftPausedProbe
