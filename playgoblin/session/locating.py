"""Finds a thing in a game by what a person would call it: its text, its path or its name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from playgoblin.errors import GoblinError
from playgoblin.protocol.events import Vec
from playgoblin.protocol.messages import Button, Target

MAX_NAMED_IN_A_MISS = 20
"""So that the message stays one that can be read."""

Thing = TypeVar("Thing", bound=Button | Target)


class NotThereError(GoblinError):
    """The game does not show what was asked for. The message says what it shows."""


@dataclass(frozen=True)
class Look:
    """What the game shows at one moment."""

    scene: str
    texts: Sequence[str]
    buttons: Sequence[Button]
    targets: Sequence[Target]
    player: Vec | None

    def find(self, wanted: str) -> Button | Target | None:
        things: list[Button | Target] = [*self.buttons, *self.targets]
        return called(wanted, things)

    def miss(self, wanted: str) -> NotThereError:
        shown = {
            "buttons": [button.label or _name_of(button) for button in self.buttons],
            "targets": [_name_of(target) for target in self.targets],
            "texts": self.texts,
        }
        lists = [f"the {kind} {_listed(names)}" for kind, names in shown.items() if names]
        instead = "; ".join(lists) or "no button, target or text"
        return NotThereError(f"there is no “{wanted}” in {self.scene or 'the game'}. It shows {instead}")


def called(wanted: str, things: Sequence[Thing]) -> Thing | None:
    """The first thing with that text, or else with that path, or else with that name. Case does not count."""
    wanted = wanted.casefold()
    for word_for in (_text_of, _path_of, _name_of):
        for thing in things:
            if wanted and word_for(thing).casefold() == wanted:
                return thing
    return None


def _text_of(thing: Button | Target) -> str:
    return thing.label if isinstance(thing, Button) else ""


def _path_of(thing: Button | Target) -> str:
    return thing.path


def _name_of(thing: Button | Target) -> str:
    return thing.path.rpartition("/")[2]


def _listed(names: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(names))
    text = ", ".join(f"“{name}”" for name in distinct[:MAX_NAMED_IN_A_MISS])
    if len(distinct) > MAX_NAMED_IN_A_MISS:
        return f"{text} and {len(distinct) - MAX_NAMED_IN_A_MISS} more"
    return text
