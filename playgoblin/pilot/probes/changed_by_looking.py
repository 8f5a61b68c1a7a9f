"""Opens and closes a screen several times with its key, and does nothing else."""

from collections.abc import Callable
from functools import partial

from playgoblin.analysis.derived.laws.readings import CLOSED, OPENED, WAITED
from playgoblin.analysis.derived.vocabulary import ACCEPTS, words
from playgoblin.pilot.laws.law_probe import LawProbe
from playgoblin.pilot.laws.readings import Readings
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.sight import Eyes, Sight
from playgoblin.protocol.events import Data, LawTested

LOOKS_S = ((0.6, 0.3), (0.6, 1.4), (1.3, 0.3), (0.6, 0.3))
"""For how long each look lasts, and the wait after it. They differ, so that time cannot pass for a look."""
CLOSE_S = 0.6
FIRST_AFTER_S, REST_S = 12.0, 25.0
"""Of play, so that there is something in the bag."""
TRIES_OF_A_KEY, TESTS_OF_A_KEY = 1, 3


class LookingProbe(LawProbe):
    eyes: Eyes

    def __post_init__(self) -> None:
        self._next_s: dict[str, float] = {}
        self._tests_left: dict[str, int] = {}

    def due_test(self, seen: Observation) -> Callable[[], object] | None:
        if not seen.is_playing or (seen.footing and seen.footing.is_in_flight):
            return None
        actions, played_s = seen.actions, self.play_time.seconds(seen)
        # A key that uses something may rightly do so each time.
        declared = [
            action.input
            for action in (*actions.others, *actions.pause[:1], *actions.held_back)
            if action.declared and action not in actions.rescue and ACCEPTS.isdisjoint(words(action.name))
        ]
        for key in (*declared, *sorted(actions.openers - {action.input for action in actions.accept})):
            is_due = played_s >= self._next_s.get(key, FIRST_AFTER_S)
            if is_due and self._tests_left.get(key, TRIES_OF_A_KEY) and not key.startswith("mouse:"):
                return partial(self._try, key, played_s)
        return None

    def test_again(self, test: Data) -> bool:
        return isinstance(test, LawTested) and self._test(test.subject)

    def _try(self, key: str, played_s: float) -> None:
        is_tested = self._test(key)
        self._tests_left[key] = self._tests_left.get(key, TESTS_OF_A_KEY if is_tested else TRIES_OF_A_KEY) - 1
        self._next_s[key] = played_s + REST_S

    def _test(self, key: str) -> bool:
        game, closed, readings = self.game, self.eyes.look(), Readings(self.game)
        for open_s, wait_s in LOOKS_S:
            game.tap(key, open_s)
            if not _has_opened(closed, self.eyes.look()):
                return False
            readings.take(OPENED)
            game.tap(key, CLOSE_S)
            if _has_opened(closed, self.eyes.look()):
                return False
            readings.take(CLOSED)
            game.wait(wait_s)
            readings.take(WAITED)
        return readings.log("changed_by_looking", key)


def _has_opened(closed: Sight, now: Sight) -> bool:
    """One line of text is no screen, but the state of a lamp or a weapon."""
    return (
        now.paused
        or bool(now.buttons.keys() - closed.buttons.keys())
        or len(now.wordings - closed.wordings) > 1
    )


PROBE = LookingProbe
