"""Pauses for a long while, and reads what goes on meanwhile."""

from collections.abc import Callable
from functools import partial

from playgoblin.analysis.derived.laws.readings import PAUSED, RESUMED, WAIT_WITH_A_KEY, WAITED
from playgoblin.analysis.derived.vocabulary import RESUMES, words
from playgoblin.pilot.laws.law_probe import LawProbe
from playgoblin.pilot.laws.readings import WALK_S, Readings
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.pointer import SETTLE_S, Pointer
from playgoblin.pilot.world.sight import Eyes, Sight
from playgoblin.protocol.events import Data, LawTested

FIRST_AFTER_S, REST_S = 8.0, 25.0
"""Of play, so that there is something to go on."""
MAX_TESTS = 2
USUAL_PAUSE_KEY = "key:P"
FADE_S = 2.0
"""A menu slides in, and a counter rolls to its value."""
LOOKS_S = (2.0, 1.0, 3.0, 6.0)
"""The waits between readings. They begin short, since what goes on may soon end the game."""
RESUMED_S, A_TICK_S = 0.1, 1.0


class PauseProbe(LawProbe):
    eyes: Eyes
    keymap: Keymap
    pointer: Pointer

    def __post_init__(self) -> None:
        self._next_s = FIRST_AFTER_S
        self._tests_left = MAX_TESTS

    def due_test(self, seen: Observation) -> Callable[[], object] | None:
        keys = seen.actions.pause[:1]
        if not (keys and keys[0].declared):  # A key that the code names itself has no action's name to go by.
            keys = [action for action in seen.actions.others if action.input == USUAL_PAUSE_KEY] or keys
        # With no body, only a key that the game has declared is likely to pause, and not to go back or quit.
        if not (keys and seen.is_playing and (seen.in_control or keys[0].declared)) or not self._tests_left:
            return None
        played_s = self.play_time.seconds(seen)
        return partial(self._try, keys[0].input, played_s) if played_s >= self._next_s else None

    def test_again(self, test: Data) -> bool:
        return isinstance(test, LawTested) and self._test(test.subject)

    def _try(self, key: str, played_s: float) -> None:
        is_tested = self._test(key)
        self._next_s = played_s + (REST_S if is_tested else FIRST_AFTER_S)
        if is_tested or self.game.in_play:  # A game with no body may still have been in its menus.
            self._tests_left -= 1

    def _test(self, key: str) -> bool:
        game, before, readings = self.game, self.eyes.look(), Readings(self.game)
        game.tap(key, FADE_S)
        is_tested = not before.paused and self._is_a_pause(key, before)
        if is_tested and (looks := self._sit_through(readings)) < len(LOOKS_S):
            return bool(looks) and readings.log("pause_leak", key)
        if self.eyes.look().signature != before.signature or is_tested:
            self._resume(key, before)
        readings.take(RESUMED)
        if is_tested:
            game.wait(A_TICK_S)
            readings.take(WAITED)
        return is_tested and readings.log("pause_leak", key)

    def _sit_through(self, readings: Readings) -> int:
        """Returns after how many of its waits the pause menu was still up."""
        game, menu, loads = self.game, self.eyes.look(), self.game.state.loads
        readings.take(PAUSED)
        for looks, wait_s in enumerate(LOOKS_S):
            # A camera has no shape, and may rightly be moved in a pause.
            for pair in self.keymap.actions.pairs[:1] if looks == WAIT_WITH_A_KEY and game.body.size else ():
                game.hold([pair.first.input], WALK_S)
            game.wait(wait_s)
            if (game.state.loads, self.eyes.look().signature) != (loads, menu.signature):
                return looks
            readings.take(PAUSED)
        return len(LOOKS_S)

    def _is_a_pause(self, key: str, before: Sight) -> bool:
        """A game that has forgotten to stop may still say that it has, or put up the pause key's menu."""
        now = self.eyes.look()
        labels = {
            word
            for name in now.buttons.keys() - before.buttons.keys()
            for word in words(now.buttons[name].label)
        }
        has_a_menu = bool(labels) and (
            key == self.keymap.actions.named_pause or not RESUMES.isdisjoint(labels)
        )
        return now.scene == before.scene and (now.paused or has_a_menu or now.has_come_to_say_paused(before))

    def _resume(self, key: str, before: Sight) -> None:
        self.game.tap(key, RESUMED_S)
        if self.game.state.paused:
            self.game.wait(SETTLE_S)
        if self._is_a_pause(key, before):
            self.pointer.click_one_that_says(RESUMES)


PROBE = PauseProbe
