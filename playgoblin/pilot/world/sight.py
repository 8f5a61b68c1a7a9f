"""One look at the screen, with all that is worked out from it. That is done once for an unchanged screen."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from playgoblin.analysis.derived.features import wording
from playgoblin.analysis.derived.vocabulary import words
from playgoblin.protocol.messages import Button, Screen
from playgoblin.session.session import Session

MAX_COUNTER_LENGTH = 40
"""In letters. A longer text is no score or price."""

_NUMBER = re.compile(r"\D{0,12}\d[\d\W]*\D{0,6}")
_GENERATED = re.compile(r"@(\w+)@\d+")


@dataclass(frozen=True)
class Sight:
    screen: Screen
    scene: str
    paused: bool

    @cached_property
    def buttons(self) -> Mapping[str, Button]:
        """By a name that is the same in every launch."""
        buttons, alike = {}, Counter[str]()
        for button in self.screen.buttons:
            alike[name := name_of(button.path, button.label)] += 1
            buttons[name if alike[name] == 1 else f"{name}#{alike[name]}"] = button
        return buttons

    @cached_property
    def signature(self) -> str:
        """The screen by its structure."""
        families = sorted(set(map(family_of, self.buttons)))
        return "\n".join([self.scene, "paused" if self.paused else "", *families])

    @cached_property
    def wordings(self) -> frozenset[str]:
        return said_on(self.screen) - {""}

    @cached_property
    def numbers(self) -> Sequence[str]:
        """The texts that are little more than a number."""
        texts = self.screen.texts
        return sorted(text for text in texts if len(text) < MAX_COUNTER_LENGTH and _NUMBER.fullmatch(text))

    def has_come_to_say_paused(self, before: "Sight") -> bool:
        return any(map(_says_paused, set(self.screen.texts) - set(before.screen.texts)))

    @cached_property
    def says_paused(self) -> bool:
        return any(map(_says_paused, self.screen.texts))

    def names_of(self, button: Button) -> list[str]:
        return [name for name, shown in self.buttons.items() if shown.path == button.path]


class Eyes:
    def __init__(self, game: Session) -> None:
        self._game = game
        self._last = Sight(Screen(), "", False)
        self.passed: set[tuple[int, str]] = set()
        """The wordings that have come and gone, each with the load of its scene."""
        self.watchers: list[Callable[[Sight], None]] = []
        """Each is told of every new sight."""
        self._loads = game.state.loads

    def look(self, *, max_age_s: float = 0, with_look: bool = False) -> Sight:
        """Gives the last sight again, for as long as nothing in it has changed."""
        screen, state = self._game.screen(max_age_s=max_age_s, with_look=with_look), self._game.state
        if (screen, state.scene, state.paused) != (self._last.screen, self._last.scene, self._last.paused):
            before, self._last = self._last, Sight(screen, state.scene, state.paused)
            self.passed.update((self._loads, letters) for letters in before.wordings - self._last.wordings)
            for watcher in self.watchers:
                watcher(self._last)
        self._loads = state.loads
        return self._last


def said_on(screen: Screen) -> frozenset[str]:
    return frozenset(map(wording, screen.texts))


def _says_paused(text: str) -> bool:
    return not {"pause", "paused", "resume"}.isdisjoint(words(text))


@lru_cache(4096)
def name_of(path: str, label: str) -> str:
    """Names a button alike in every launch. Where the engine made up its node's name, the label stands in."""
    name = _GENERATED.sub(r"\1", path)
    return f"{name}|{wording(label)}" if _GENERATED.fullmatch(path.rpartition("/")[2]) else name


@lru_cache(4096)
def family_of(name: str) -> str:
    """Names what the slots of an inventory, or a grid of levels, have in common."""
    return re.sub(r"#?\d+", "", name)


def has_a_number_changed(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether one has replaced another. Those that only come or only go belong to a panel."""
    return before != after and bool(Counter(before) - Counter(after) and Counter(after) - Counter(before))
