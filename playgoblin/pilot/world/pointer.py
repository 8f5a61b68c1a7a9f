"""Clicks buttons with the real pointer, and tells the screen graph where each click led."""

from collections import Counter

from playgoblin.analysis.derived.features import wording
from playgoblin.pilot.safety import Safety
from playgoblin.pilot.world.screen_graph import ScreenGraph, buttons_of, name_of, signature_of
from playgoblin.protocol.events import CLICK, CLICK_S, KeptOff
from playgoblin.protocol.messages import Button, Screen
from playgoblin.session.lockstep import Lockstep

HOVER_S = 0.3
PRESS_S = 0.05
SETTLE_S = CLICK_S + 0.1
QUICK_S = 0.3
DOUBLE_CLICK_S = 0.08
MAX_KEPT_OFF = 50
FIRST_WAIT_S = 2.0
MAX_FOCUS_MOVES, FOCUS_MOVE_S = 30, 0.035


class Pointer:
    def __init__(self, game: Lockstep, safety: Safety, screens: ScreenGraph) -> None:
        self.presses: Counter[str] = Counter()
        self.working: set[str] = set()
        """The buttons that this run has seen change the screen."""
        self._covered: dict[tuple[int, str], tuple[float, float]] = {}
        """By sight and path: until when a button is left alone, and for how long that was."""
        self._kept_off: set[str] = set()
        self._keys_worked_in: int | None = None
        """The load of a scene whose buttons take keys, and not the pointer."""
        self._game = game
        self._safety = safety
        self._screens = screens

    def clickable(self, screen: Screen) -> dict[str, Button]:
        state, sight = self._game.state, self._sight(screen) if self._covered else 0
        return {
            name: button
            for name, button in buttons_of(screen).items()
            if not state.captured
            and self._may_click(button)
            and state.t >= self._covered.get((sight, button.path), (0, 0))[0]
        }

    def _sight(self, screen: Screen) -> int:
        """With the text, since a cover that has gone takes its own away."""
        state = self._game.state
        return hash((state.loads, signature_of(state, screen), frozenset(map(wording, screen.texts))))

    def _may_click(self, button: Button) -> bool:
        if self._safety.may_click(button):
            return True
        if button.label not in self._kept_off and len(self._kept_off) < MAX_KEPT_OFF:
            self._kept_off.add(button.label)
            self._game.log(KeptOff(button.path), button.label)
        return False

    def click(self, button: Button, *, is_vouched_for: bool = False, twice: bool = False) -> bool:
        """Returns whether the pointer reached the button. One that is known to work gets less time.

        On a screen where the pointer reaches none, it is pressed with the keyboard instead.
        """
        game, self._safety.vouched_for = self._game, button.path * is_vouched_for
        is_known = name_of(button.path, button.label) in self.working
        game.hold((), QUICK_S / 3 if is_known else HOVER_S, pointer=button.point)
        hovered = game.screen()
        signature = signature_of(game.state, hovered)
        if hovered.aimed_at != button.path:
            if any((other.path, other.point) == (button.path, button.point) for other in hovered.buttons):
                # What covers it may be a transition or a tooltip, so it is tried again, ever more seldom.
                key = self._sight(hovered), button.path
                wait_s = 2 * self._covered[key][1] if key in self._covered else FIRST_WAIT_S
                self._covered[key] = game.t + wait_s, wait_s
                if self._takes_no_pointer(hovered) and self._press_by_keys(button, hovered):
                    del self._covered[key]
                    self._note_press(button, hovered, signature)
            return False
        for wait_s in (*[DOUBLE_CLICK_S] * twice, QUICK_S if is_known else SETTLE_S):
            game.hold([CLICK], PRESS_S)
            game.wait(wait_s)
        self._safety.vouched_for = ""
        self._note_press(button, hovered, signature)
        return True

    def _note_press(self, button: Button, before: Screen, signature: str) -> None:
        game = self._game
        self.presses[name_of(button.path, button.label)] += 1
        for name in (name for name, own in buttons_of(before).items() if own.path == button.path):
            self._screens.link(signature, name, signature_of(game.state, game.screen()))

    def _takes_no_pointer(self, screen: Screen) -> bool:
        """Every button has been found covered more than once, so it is no passing transition."""
        sight = self._sight(screen)
        waits = (
            self._covered.get((sight, own.path), (0, 0))[1] for own in screen.buttons if self._may_click(own)
        )
        return self._keys_worked_in == self._game.state.loads or min(waits, default=0) > FIRST_WAIT_S

    def _press_by_keys(self, button: Button, screen: Screen) -> bool:
        """Moves the focus to it, as a player with no mouse does."""
        game, passed = self._game, set[str]()
        for _ in range(MAX_FOCUS_MOVES):
            if game.state.focus == button.path:
                self._keys_worked_in = game.state.loads  # The press may load a scene that takes the pointer.
                game.tap("key:Enter", SETTLE_S)
                self._screens.tried.update(
                    name for name, own in buttons_of(screen).items() if own.path == button.path
                )
                return True
            if game.state.focus in passed:
                break
            passed |= {game.state.focus} - {""}
            game.hold(["key:Tab"], FOCUS_MOVE_S)
            game.wait(FOCUS_MOVE_S)
        return False
