"""Screens by their structure, the clicks between them, and the buttons that are still untried."""

import re
from collections import Counter, deque
from functools import lru_cache

from playgoblin.analysis.derived.features import wording
from playgoblin.protocol.messages import Button, Screen, State

MAX_ALIKE = 6
"""So many slots of an inventory or a grid of levels are tried."""
CHANGE_WORTH = 0.7
"""Of a number that changes, against novelty."""

_NUMBER = re.compile(r"\D{0,12}\d[\d\W]*\D{0,6}")
_GENERATED = re.compile(r"@(\w+)@\d+")


@lru_cache(4096)
def name_of(path: str, label: str) -> str:
    """A button's name in every launch. Where the engine made up its node's name, the label stands in."""
    is_made_up = _GENERATED.fullmatch(path.rpartition("/")[2])
    return _GENERATED.sub(r"\1", path) + (f"|{wording(label)}" if is_made_up else "")


def buttons_of(screen: Screen) -> dict[str, Button]:
    buttons, alike = {}, Counter[str]()
    for button in screen.buttons:
        alike[name := name_of(button.path, button.label)] += 1
        buttons[name if alike[name] == 1 else f"{name}#{alike[name]}"] = button
    return buttons


def numbers_on(screen: Screen) -> list[str]:
    return sorted(text for text in screen.texts if len(text) < 40 and _NUMBER.fullmatch(text))


def has_a_number_changed(before: list[str], after: list[str]) -> bool:
    """Numbers that only come or only go are a panel's, which has opened or closed."""
    return bool(Counter(before) - Counter(after) and Counter(after) - Counter(before))


def signature_of(state: State, screen: Screen) -> str:
    return "\n".join([state.scene, "paused" * state.paused, *sorted(set(map(_family, buttons_of(screen))))])


@lru_cache(4096)
def _family(name: str) -> str:
    return re.sub(r"#?\d+", "", name)


class ScreenGraph:
    def __init__(self, tried: set[str]) -> None:
        self.tried = tried
        self.pause_menu = ""
        """The signature of the screen that the pause key opens."""
        self.dull_s: dict[str, float] = {}
        """The time spent on each screen since it last brought novelty, or a number on it changed."""
        self._numbers: dict[str, list[str]] = {}
        self._clickable: dict[str, list[str]] = {}
        self._links: dict[str, dict[str, str]] = {}

    def note(self, signature: str, clickable: list[str]) -> None:
        self._clickable[signature] = clickable

    def link(self, signature: str, button: str, result: str) -> None:
        self._links.setdefault(signature, {})[button] = result

    def spend(self, signature: str, seconds: float, novelty: float, numbers: list[str]) -> None:
        has_changed = has_a_number_changed(self._numbers.get(signature, []), numbers)
        self._numbers[signature] = numbers
        kept = max(0, 1 - novelty - CHANGE_WORTH * has_changed)
        self.dull_s[signature] = (self.dull_s.get(signature, 0) + seconds) * kept

    def opens_a_screen(self, signature: str, button: str) -> bool:
        result = self._links.get(signature, {}).get(button, signature)
        return not set(self._clickable.get(result, ())) <= set(self._clickable.get(signature, ()))

    def openers_of(self, signature: str) -> list[str]:
        others = (links for origin, links in self._links.items() if origin != signature)
        return [button for links in others for button, result in links.items() if result == signature]

    def untried(self, signature: str) -> list[str]:
        names = [name for name in self._clickable.get(signature, ()) if name not in self.tried]
        alike = Counter(map(_family, self.tried if names else ()))
        return [name for name in names if alike[_family(name)] < MAX_ALIKE]

    def toward_untried(self, signature: str) -> str | None:
        """The first click of the shortest way to another screen that has an untried button."""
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
