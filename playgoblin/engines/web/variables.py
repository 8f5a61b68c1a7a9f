"""Names the holders that the page tells of, across the pages that a game may load."""

from collections import Counter
from typing import Any

from msgspec import Struct

from playgoblin.protocol.events import Variables
from playgoblin.variables.names import keys_of
from playgoblin.variables.values import Scalar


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
    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        """Of the holders that are there, by key."""
        self._counts = Counter[str]()

    def event(self, frame: int, change: PageChange) -> Variables:
        """Applies the next change of the record."""
        gone = [self._names.pop(key) for key in (list(self._names) if change.is_first else change.gone)]
        self._name_newcomers(change)
        return self._named(frame, change, gone)

    def reading(self, frame: int, change: PageChange) -> Variables:
        """Names the answer to a request. A holder has the same name in each answer."""
        self._name_newcomers(change)
        return self._named(frame, change, [])

    def _name_newcomers(self, change: PageChange) -> None:
        for key, (root, *_) in change.came.items():
            if self._names.get(key, "").partition("#")[0] != root:
                self._counts[root] += 1
                self._names[key] = root if self._counts[root] == 1 else f"{root}#{self._counts[root]}"

    def _named(self, frame: int, change: PageChange, gone: list[str]) -> Variables:
        return Variables(
            frame,
            gone=gone,
            came={self._names[key]: roots[1:] for key, roots in change.came.items()},
            unset={self._names[key]: paths for key, paths in change.unset.items()},
            set={self._names[key]: values for key, values in change.set.items()},
            left_out=change.left_out,
        )


def for_the_page(names: list[str]) -> list[dict[str, Any]]:
    """Takes names apart, so that the page need not read their spelling."""
    steps = ((name, keys_of(name)) for name in names)
    return [{"text": name, "root": keys[0], "keys": keys[1:]} for name, keys in steps if keys]
