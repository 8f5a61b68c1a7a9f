"""Names the holders that the page tells of, across the pages that a game may load."""

from collections import Counter
from typing import Any

from msgspec import Struct

from playgoblin.protocol.events import Variables
from playgoblin.variables.names import keys_of
from playgoblin.variables.scalars import Scalar


class PageChange(Struct):
    """A `variables_changed` event, with the page's keys for the holders."""

    gone: list[str]
    came: dict[str, list[str]]
    """With all their roots."""
    unset: dict[str, list[str]]
    set: dict[str, dict[str, Scalar]]
    left_out: dict[str, str]
    is_first: bool = False
    """Of its page, so all that an earlier page held has gone."""


class HolderNames:
    """A request changes no name in the record, since a replay makes no requests."""

    def __init__(self) -> None:
        self._recorded: dict[str, str] = {}
        """Of the holders that are there, by key."""
        self._counts = Counter[str]()
        self._answered: dict[tuple[str, str], str] = {}
        """By key and root."""
        self._answered_names: set[str] = set()
        self._answered_counts = Counter[str]()

    def event(self, frame: int, change: PageChange) -> Variables:
        """Applies the next change of the record."""
        gone = [self._recorded.pop(key) for key in (list(self._recorded) if change.is_first else change.gone)]
        for key, roots in change.came.items():
            self._recorded[key] = _next_name(roots[0], self._counts)
        return _named(frame, change, self._recorded, gone)

    def name_of(self, key: str) -> str:
        """Empty for a holder that is not in the record."""
        return self._recorded.get(key, "")

    def reading(self, frame: int, change: PageChange) -> Variables:
        """Names an answer. A holder has one name in all answers, which is the record's where that can be."""
        names = {key: self._name_in_answers(key, roots[0]) for key, roots in change.came.items()}
        return _named(frame, change, names, [])

    def _name_in_answers(self, key: str, root: str) -> str:
        if (key, root) not in self._answered:
            name = self._recorded.get(key)
            while name is None or name in self._answered_names:
                self._answered_counts[root] = max(self._answered_counts[root], self._counts[root])
                name = _next_name(root, self._answered_counts)
            self._answered[key, root] = name
            self._answered_names.add(name)
        return self._answered[key, root]


def _next_name(root: str, counts: Counter[str]) -> str:
    counts[root] += 1
    return root if counts[root] == 1 else f"{root}#{counts[root]}"


def _named(frame: int, change: PageChange, names: dict[str, str], gone: list[str]) -> Variables:
    return Variables(
        frame,
        gone=gone,
        came={names[key]: roots[1:] for key, roots in change.came.items()},
        unset={names[key]: paths for key, paths in change.unset.items()},
        set={names[key]: values for key, values in change.set.items()},
        left_out=change.left_out,
    )


def for_the_page(names: list[str]) -> list[dict[str, Any]]:
    """Takes names apart, so that the page need not read their spelling."""
    steps = ((name, keys_of(name)) for name in names)
    return [{"text": name, "root": keys[0], "keys": keys[1:]} for name, keys in steps if keys]
