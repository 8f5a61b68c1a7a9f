"""The part of a run's record that some names are about."""

import math
from collections.abc import Iterable, Sequence
from functools import cache

from msgspec.structs import replace

from playgoblin.protocol.events import Event, Variables
from playgoblin.variables.names import Name, as_size, is_within, root_of, split_name

Changes = list[Event[Variables]]


def narrowed(changes: Iterable[Event[Variables]], names: Sequence[Name]) -> Changes:
    """Keeps only what concerns those names, so that a rule costs nothing where they do not change."""
    wanted_roots = {name.root for name in names}
    roots_of: dict[str, frozenset[str]] = {}

    @cache
    def concerns(roots: frozenset[str], path: str) -> bool:
        paths = (name.path for name in names if name.root in roots)
        return any(is_within(path, wanted) or path == as_size(wanted) for wanted in paths)

    kept: Changes = []
    for event in changes:
        change = event.data
        gone = [holder for holder in change.gone if roots_of.pop(holder, None)]
        came = {}
        for holder in [*change.came, *(holder for holder in change.set if holder not in roots_of)]:
            other_roots = change.came.get(holder, [])
            roots_of[holder] = frozenset(wanted_roots.intersection([root_of(holder), *other_roots]))
            if roots_of[holder]:
                came[holder] = other_roots
        unset = {
            holder: paths
            for holder, every in change.unset.items()
            if (roots := roots_of.get(holder))
            and (paths := [path for path in every if concerns(roots, path)])
        }
        values = {
            holder: held
            for holder, every in change.set.items()
            if (roots := roots_of[holder])
            and (held := {path: value for path, value in every.items() if concerns(roots, path)})
        }
        if gone or came or unset or values:
            kept.append(replace(event, data=Variables(change.frame, gone, came, unset, values)))
    return kept


class Wholeness:
    """Tells how far the record of a name can be trusted."""

    def __init__(self, changes: Iterable[Event[Variables]]) -> None:
        self._watched: set[str] = set()
        self._roots: dict[str, set[str]] = {}
        self._left_out: list[tuple[float, Name, str]] = []
        for event in changes:
            self._watched.update(event.data.watched)
            for holder, other_roots in event.data.came.items():
                self._roots.setdefault(root_of(holder), set()).update(other_roots)
            self._left_out += [(event.t, split_name(name), why) for name, why in event.data.left_out.items()]

    def is_watched(self, name: Name) -> bool:
        """Whether it was read at every frame."""
        return str(name) in self._watched

    def until(self, names: Iterable[Name]) -> tuple[float, str]:
        """When the record of one of them stops being whole, and why."""
        gaps = (
            (t, f"`{name}` was left out of the record: {why}")
            for name in names
            for t, left_out, why in self._left_out
            if self._spoils(left_out, name)
        )
        return min(gaps, default=(math.inf, ""))

    def _spoils(self, left_out: Name, name: Name) -> bool:
        root = root_of(left_out.root)
        if name.root != root and name.root not in self._roots.get(root, ()):
            return False
        if self.is_watched(name):
            return left_out.path == name.path and bool(name.path)
        return is_within(name.path, left_out.path) or is_within(left_out.path, name.path)
