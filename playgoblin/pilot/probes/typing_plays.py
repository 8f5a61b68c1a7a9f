"""Types the letters that move the player into a text field."""

from collections.abc import Callable
from functools import partial

from playgoblin.pilot.laws.law_probe import LawProbe
from playgoblin.pilot.laws.readings import COAST_S, Readings
from playgoblin.pilot.world.actions import Pair
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.pointer import QUICK_HOVER_S
from playgoblin.protocol.events import CLICK, Data, LawTested
from playgoblin.protocol.messages import Find


class TypingProbe(LawProbe):
    keymap: Keymap

    def __post_init__(self) -> None:
        self._tested: set[str] = set()

    def due_test(self, seen: Observation) -> Callable[[], object] | None:
        fields = (target.path for target in seen.listeners if target.role == "text")
        path = next((path for path in fields if path not in self._tested), None)
        return partial(self._test, path) if path and seen.in_play else None

    def test_again(self, test: Data) -> bool:
        return isinstance(test, LawTested) and self._test(test.subject)

    def _test(self, path: str) -> bool:
        game, readings = self.game, Readings(self.game)
        self._tested.add(path)
        pair = next(filter(_is_of_letters, self.keymap.actions.pairs), None)
        rect = next((target.rect for target in game.targets() if target.path == path), None)
        if not (pair and rect):
            return False
        game.hold((), QUICK_HOVER_S, pointer=(rect[0] + rect[2] / 2, rect[1] + rect[3] / 2))
        game.tap(CLICK, COAST_S)
        before = game.ask(Find("")).field
        readings.take("settled")
        readings.try_to_walk(pair)
        after = game.ask(Find("")).field
        is_typed = before and after and before.path == after.path == path and after.text != before.text
        return bool(is_typed) and readings.log("typing_plays", path)


def _is_of_letters(pair: Pair) -> bool:
    return all(len(action.input.removeprefix("key:")) == 1 for action in (pair.first, pair.second))


PROBE = TypingProbe
