"""Opens and closes a screen several times with its key or its button, and does nothing else."""

from collections.abc import Callable, Iterator
from functools import partial

from playgoblin.analysis.derived.features import wording
from playgoblin.analysis.derived.laws.readings import CLOSED, OPENED, WAITED, is_a_button
from playgoblin.analysis.derived.vocabulary import ACCEPTS, Leads, leads, words
from playgoblin.analysis.derived.words import without_instance_ids
from playgoblin.pilot.laws.law_probe import LawProbe
from playgoblin.pilot.laws.readings import Readings
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.pointer import Pointer
from playgoblin.pilot.world.sight import Eyes, Sight
from playgoblin.protocol.events import Data, LawTested

LOOKS_S = ((0.6, 0.3), (0.6, 1.4), (1.3, 0.3), (0.6, 0.3))
"""For how long each look lasts, and the wait after it. They differ, so that time cannot pass for a look."""
CLOSE_S = 0.6
FIRST_AFTER_S, REST_S = 12.0, 25.0
"""Of play, so that there is something in the bag."""
TRIES_OF_A_KEY, TESTS_OF_A_KEY = 1, 3
MAX_BUTTONS = 3


class LookingProbe(LawProbe):
    eyes: Eyes
    pointer: Pointer

    def __post_init__(self) -> None:
        self._next_s: dict[str, float] = {}
        self._tests_left: dict[str, int] = {}

    def due_test(self, seen: Observation) -> Callable[[], object] | None:
        if not seen.is_playing or (seen.footing and seen.footing.is_in_flight):
            return None
        played_s = self.play_time.seconds(seen)
        for opener in _openers(seen):
            name = without_instance_ids(opener)
            is_due = played_s >= self._next_s.get(name, FIRST_AFTER_S)
            if is_due and self._tests_left.get(name, TRIES_OF_A_KEY) and not opener.startswith("mouse:"):
                return partial(self._try, opener, played_s)
        return None

    def test_again(self, test: Data) -> bool:
        return isinstance(test, LawTested) and self._test(test.subject)

    def _try(self, opener: str, played_s: float) -> None:
        name, tests = without_instance_ids(opener), TESTS_OF_A_KEY if self._test(opener) else TRIES_OF_A_KEY
        self._tests_left[name] = self._tests_left.get(name, tests) - 1
        self._next_s[name] = played_s + REST_S

    def _test(self, opener: str) -> bool:
        game, closed, readings = self.game, self.eyes.look(), Readings(self.game)
        label = next((button.label for button in closed.screen.buttons if button.path == opener), "")
        for open_s, wait_s in LOOKS_S:
            self._press(opener, open_s)
            if not _has_opened(closed, self.eyes.look()):
                return False
            readings.take(OPENED)
            if not self._close(opener, label, closed):
                return False
            readings.take(CLOSED)
            game.wait(wait_s)
            readings.take(WAITED)
        return readings.log("changed_by_looking", opener, label)

    def _press(self, opener: str, wait_s: float) -> None:
        if not is_a_button(opener):
            self.game.tap(opener, wait_s)
            return
        for button in self.pointer.clickable(self.eyes.look()).values():
            if button.path == opener and self.pointer.click(button):
                self.game.wait(wait_s)

    def _close(self, opener: str, label: str, closed: Sight) -> bool:
        """A button may buy or roll, and say so in a window. One that looks closes it too, or heads it."""
        page = self.eyes.look()
        heading, news = wording(label).lower(), page.wordings - closed.wordings
        is_repeated = page.screen.texts.count(label) > closed.screen.texts.count(label)
        is_headed = bool(heading) and (is_repeated or any(heading in text.lower() for text in news))
        buttons = self.pointer.clickable(page)
        backs = [
            one for name, one in buttons.items() if name not in closed.buttons and leads(one) == Leads.BACK
        ]
        if not (backs and is_a_button(opener)):
            self._press(opener, CLOSE_S)
            if not _has_opened(closed, self.eyes.look()):
                return True
        is_clicked = any(map(self.pointer.click, backs))
        return is_clicked and is_headed and not _has_opened(closed, self.eyes.look())


def _openers(seen: Observation) -> Iterator[str]:
    actions, menu = seen.actions, seen.menu
    # A key that uses something may rightly do so each time.
    for action in (*actions.others, *actions.pause[:1], *actions.held_back):
        if action.declared and action not in actions.rescue and ACCEPTS.isdisjoint(words(action.name)):
            yield action.input
    yield from sorted(actions.openers - {action.input for action in actions.accept})
    buttons = [button for name, button in menu.clickable.items() if name in menu.opening]
    is_a_title = not seen.in_control and Leads.INTO_PLAY in map(leads, menu.clickable.values())
    if not is_a_title:
        yield from [button.path for button in buttons if leads(button) == Leads.NOWHERE][:MAX_BUTTONS]


def _has_opened(closed: Sight, now: Sight) -> bool:
    """One line of text is no screen, but the state of a lamp or a weapon."""
    return (
        now.paused
        or bool(now.buttons.keys() - closed.buttons.keys())
        or len(now.wordings - closed.wordings) > 1
    )


PROBE = LookingProbe
