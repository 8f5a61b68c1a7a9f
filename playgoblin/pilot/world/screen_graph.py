"""Screens by their structure, the clicks between them, and the buttons that are still untried."""

from collections import Counter, deque
from collections.abc import Sequence

from playgoblin.pilot.memory import Memory
from playgoblin.pilot.world.sight import Sight, family_of, has_a_number_changed

MAX_ALIKE = 6
"""So many slots of an inventory or a grid of levels are tried."""
CHANGE_WORTH = 0.7
"""Of a number that changes, against novelty."""
CLICKS_A_NIGHT = 4
"""A button that earlier runs have clicked this often counts as tried."""


def worth_of_change(before: Sequence[str], after: Sequence[str]) -> float:
    """Prices what has happened to the numbers on screen, in novelty."""
    return CHANGE_WORTH if has_a_number_changed(before, after) else 0


class ScreenGraph:
    def __init__(self, memory: Memory) -> None:
        self.tried = {name for name, count in memory.clicks.items() if count >= CLICKS_A_NIGHT}
        self.pause_menu = ""
        """The signature of the screen that the pause key opens."""
        self.dull_s: dict[str, float] = {}
        """The time spent on each screen since it last brought novelty, or a number on it changed."""
        self._numbers: dict[str, Sequence[str]] = {}
        self._clickable: dict[str, list[str]] = {}
        self._links: dict[str, dict[str, str]] = {}

    def note(self, signature: str, clickable: list[str]) -> None:
        self._clickable[signature] = clickable

    def link(self, signature: str, button: str, result: str) -> None:
        self._links.setdefault(signature, {})[button] = result

    def spend(self, sight: Sight, seconds: float, novelty: float) -> None:
        signature = sight.signature
        kept = max(0, 1 - novelty - worth_of_change(self._numbers.get(signature, []), sight.numbers))
        self._numbers[signature] = sight.numbers
        self.dull_s[signature] = (self.dull_s.get(signature, 0) + seconds) * kept

    def opening(self, signature: str) -> set[str]:
        """Finds the buttons of a screen that have brought up others."""
        shown, links = set(self._clickable.get(signature, ())), self._links.get(signature, {})
        opened = {
            result for result in set(links.values()) if not shown.issuperset(self._clickable.get(result, ()))
        }
        return {button for button, result in links.items() if result in opened}

    def openers_of(self, signature: str) -> list[str]:
        others = (links for origin, links in self._links.items() if origin != signature)
        return [button for links in others for button, result in links.items() if result == signature]

    def untried(self, signature: str) -> list[str]:
        names = [name for name in self._clickable.get(signature, ()) if name not in self.tried]
        alike = Counter(map(family_of, self.tried if names else ()))
        return [name for name in names if alike[family_of(name)] < MAX_ALIKE]

    def toward_untried(self, signature: str) -> str | None:
        """Finds the first click of the shortest way to another screen that has an untried button."""
        firsts: dict[str, str | None] = {signature: None}
        queue = deque([signature])
        while queue:
            if firsts[here := queue.popleft()] and self.untried(here):
                return firsts[here]
            for button, result in self._links.get(here, {}).items():
                if result not in firsts and button in self._clickable.get(here, ()):
                    firsts[result] = firsts[here] or button
                    queue.append(result)
        return None
