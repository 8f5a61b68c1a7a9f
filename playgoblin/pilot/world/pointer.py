"""Clicks buttons with the real pointer, and tells the screen graph where each click led."""

from collections import Counter

from playgoblin.analysis.derived.features import wording
from playgoblin.pilot.safety import CLICK, Safety
from playgoblin.pilot.world.lockstep import Lockstep
from playgoblin.pilot.world.screen_graph import ScreenGraph, buttons_of, name_of, signature_of
from playgoblin.protocol.events import CLICK_S, KeptOff
from playgoblin.protocol.messages import Button, Screen

HOVER_S = 0.3
PRESS_S = 0.05
SETTLE_S = CLICK_S + 0.1
QUICK_S = 0.3
DOUBLE_CLICK_S = 0.08
MAX_KEPT_OFF = 50


class Pointer:
    def __init__(self, game: Lockstep, safety: Safety, screens: ScreenGraph) -> None:
        self.presses: Counter[str] = Counter()
        self.working: set[str] = set()
        """The buttons that this run has seen change the screen."""
        self._covered: dict[tuple[int, str], tuple[float, float]] = {}
        """By sight and path: until when a button is left alone, and for how long that was."""
        self._kept_off: set[str] = set()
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
            self._game.log(KeptOff(), button.label)
        return False

    def click(self, button: Button, *, is_vouched_for: bool = False, twice: bool = False) -> bool:
        """Returns whether the pointer reached the button. One that is known to work gets less time."""
        game, self._safety.vouched_for = self._game, button.path * is_vouched_for
        is_known = name_of(button.path, button.label) in self.working
        game.hold((), QUICK_S / 3 if is_known else HOVER_S, pointer=button.point)
        hovered = game.screen()
        signature = signature_of(game.state, hovered)
        if hovered.aimed_at != button.path:
            if any((other.path, other.point) == (button.path, button.point) for other in hovered.buttons):
                # What covers it may be a transition or a tooltip, so it is tried again, ever more seldom.
                key = self._sight(hovered), button.path
                wait_s = 2 * self._covered.get(key, (0, 1))[1]
                self._covered[key] = game.t + wait_s, wait_s
            return False
        self.presses[name_of(button.path, button.label)] += 1
        for wait_s in (*[DOUBLE_CLICK_S] * twice, QUICK_S if is_known else SETTLE_S):
            game.hold([CLICK], PRESS_S)
            game.wait(wait_s)
        self._safety.vouched_for = ""
        for name in (name for name, own in buttons_of(hovered).items() if own.path == button.path):
            self._screens.link(signature, name, signature_of(game.state, game.screen()))
        return True
