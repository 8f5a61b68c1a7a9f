"""Clicks buttons with the real pointer, and tells the screen graph where each click led."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from playgoblin.analysis.derived.vocabulary import words
from playgoblin.pilot.safety import Safety
from playgoblin.pilot.world.observation import Menu
from playgoblin.pilot.world.screen_graph import ScreenGraph
from playgoblin.pilot.world.sight import Eyes, Sight, name_of
from playgoblin.protocol.events import CLICK, CLICK_S, KeptOff
from playgoblin.protocol.messages import Button, Target
from playgoblin.session.lockstep import Hold
from playgoblin.session.session import Session

HOVER_S = 0.3
"""Before a press, so that what hovering alone changes is not put down to the click."""
PRESS_S = 0.05
SETTLE_S = CLICK_S + 0.1
"""After a press, until the writer has logged what it changed."""
QUICK_S, QUICK_HOVER_S = 0.3, 0.1
"""In place of those, where a click need not be judged."""
DOUBLE_CLICK_S = 0.08
MAX_KEPT_OFF = 50
FIRST_WAIT_S = 2.0
"""For which a covered button is left alone. It doubles each time."""
MAX_FOCUS_MOVES, FOCUS_MOVE_S = 30, 0.035


class _Cover(NamedTuple):
    """Why a button is left alone: the pointer did not reach it."""

    until_t: float = 0
    wait_s: float = 0


class Pointer:
    def __init__(self, game: Session, eyes: Eyes, safety: Safety, screens: ScreenGraph) -> None:
        self.presses: Counter[str] = Counter()
        self.working: set[str] = set()
        """The buttons that this run has seen change the screen."""
        self._last_pressed = self._last_pressed_on = ""
        """A button's name, and its screen's signature."""
        self._covers: dict[tuple[int, str, frozenset[str]], dict[str, _Cover]] = {}
        self._kept_off: set[str] = set()
        self._keys_worked_in: int | None = None
        """The load of a scene whose buttons take keys, and not the pointer."""
        self._game = game
        self._eyes = eyes
        self._safety = safety
        self._screens = screens

    def clickable(self, sight: Sight) -> dict[str, Button]:
        if self._game.state.captured:
            return {}
        covers = self._covers.get(self._key_of(sight), {})
        covered = {path for path, cover in covers.items() if self._game.t < cover.until_t}
        buttons = sight.buttons.items()
        return {
            name: button for name, button in buttons if self._may_click(button) and button.path not in covered
        }

    def menu(self, sight: Sight) -> Menu:
        screens, signature, clickable = self._screens, sight.signature, self.clickable(sight)
        return Menu(
            clickable=clickable,
            untried=screens.untried(signature),
            opening=screens.opening(signature),
            presses={
                name: self.presses[name_of(button.path, button.label)] for name, button in clickable.items()
            },
            toward_untried=clickable.get(screens.toward_untried(signature) or "") if clickable else None,
            opened_by=screens.openers_of(signature),
            last_pressed=self._last_pressed,
            has_stayed=self._last_pressed_on == signature,
        )

    def listeners(self, sight: Sight, targets: Sequence[Target]) -> list[Target]:
        """Picks what listens to the pointer, besides buttons. A writer with no targets may name cards."""
        if self._game.state.captured:
            return []
        if self._game.supports("targets"):
            return [target for target in targets if target.rect and target.role not in ("body", "area")]
        cards = filter(self._safety.may_click, sight.screen.cards)
        return [Target(card.path, card.path, "card", (*card.point, 0, 0)) for card in cards]

    def _key_of(self, sight: Sight) -> tuple[int, str, frozenset[str]]:
        """Tells sights apart by their text too, since a cover that has gone takes its own away."""
        return self._game.state.loads, sight.signature, sight.wordings

    def _may_click(self, button: Button) -> bool:
        if self._safety.may_click(button):
            return True
        if button.label not in self._kept_off and len(self._kept_off) < MAX_KEPT_OFF:
            self._kept_off.add(button.label)
            self._game.log(KeptOff(button.path), button.label)
        return False

    def click(self, button: Button, *, is_vouched_for: bool = False, twice: bool = False) -> bool:
        """Clicks it, and returns whether the pointer reached it. One that is known to work gets less time.

        On a screen where the pointer reaches none, it is pressed with the keyboard instead.
        """
        game = self._game
        self._safety.vouched_for = button.path if is_vouched_for else ""
        is_known = name_of(button.path, button.label) in self.working
        game.hold((), QUICK_HOVER_S if is_known else HOVER_S, pointer=button.point)
        hovered = self._eyes.look()
        if hovered.screen.aimed_at != button.path:
            if any(
                (other.path, other.point) == (button.path, button.point) for other in hovered.screen.buttons
            ):
                self._meet_cover(button, hovered)
            return False
        if twice:
            game.hold_in_turn(Hold([CLICK], PRESS_S), Hold((), DOUBLE_CLICK_S))
        game.hold_in_turn(Hold([CLICK], PRESS_S), Hold((), QUICK_S if is_known else SETTLE_S))
        self._safety.vouched_for = ""
        self._note_press(button, hovered)
        return True

    def click_one_that_says(self, *wanted: frozenset[str]) -> bool:
        """Clicks a button whose label has one of these words, and returns whether the pointer reached one."""
        buttons = self.clickable(self._eyes.look()).values()
        ways = (button for some in wanted for button in buttons if some.intersection(words(button.label)))
        return any(map(self.click, ways))

    def _meet_cover(self, button: Button, sight: Sight) -> None:
        """Puts the button off, ever longer, since what covers it may be a transition or a tooltip."""
        covers = self._covers.setdefault(self._key_of(sight), {})
        wait_s = 2 * covers[button.path].wait_s if button.path in covers else FIRST_WAIT_S
        covers[button.path] = _Cover(self._game.t + wait_s, wait_s)
        if self._takes_no_pointer(sight, covers) and self._press_by_keys(button, sight):
            del covers[button.path]
            self._note_press(button, sight)

    def _note_press(self, button: Button, before: Sight) -> None:
        self._last_pressed, self._last_pressed_on = name_of(button.path, button.label), before.signature
        self.presses[self._last_pressed] += 1
        for name in before.names_of(button):
            self._screens.link(before.signature, name, self._eyes.look().signature)

    def _takes_no_pointer(self, sight: Sight, covers: dict[str, _Cover]) -> bool:
        """Whether every button has been found covered more than once, so that it is no passing transition."""
        allowed = filter(self._may_click, sight.screen.buttons)
        waits = (covers.get(button.path, _Cover()).wait_s for button in allowed)
        return self._keys_worked_in == self._game.state.loads or min(waits, default=0) > FIRST_WAIT_S

    def _press_by_keys(self, button: Button, sight: Sight) -> bool:
        """Moves the focus to it, as a player with no mouse does."""
        game, passed = self._game, set[str]()
        for _ in range(MAX_FOCUS_MOVES):
            if game.state.focus == button.path:
                self._keys_worked_in = game.state.loads  # The press may load a scene that takes the pointer.
                game.tap("key:Enter", SETTLE_S)
                self._screens.tried.update(sight.names_of(button))
                return True
            if game.state.focus in passed:
                break
            passed |= {game.state.focus} - {""}
            game.hold(["key:Tab"], FOCUS_MOVE_S)
            game.wait(FOCUS_MOVE_S)
        return False
