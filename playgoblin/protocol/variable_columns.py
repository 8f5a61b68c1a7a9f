"""A run's variables, regrouped from one row an event into one column a variable."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from playgoblin.protocol.events import Variables
from playgoblin.variables.names import root_of
from playgoblin.variables.scalars import Scalar

MAX_ROOTS = 20_000
"""Of one run. No game has so many autoloads and classes, and each costs a kilobyte."""

Columns = defaultdict[str, list[Any]]
"""By path."""


class VariableColumns:
    """Holds all that a summary needs, and no times. The holders of one root share their columns."""

    def __init__(self) -> None:
        self.holders: defaultdict[str, list[str]] = defaultdict(list)
        """By root."""
        self.first_values: dict[str, dict[str, Scalar]] = {}
        """What each holder held when it came."""
        self.later_values: defaultdict[str, Columns] = defaultdict(lambda: defaultdict(list))
        """By root."""
        self.first_event: dict[str, int] = {}
        """For each holder, the index of the event that has its first values."""
        self.other_roots: dict[str, list[str]] = {}
        self.left_out: dict[str, str] = {}
        self.has_more_roots = False
        self._columns_of: dict[str, Columns] = {}
        self._events = 0

    def held_at(self, root: str, path: str) -> list[Scalar]:
        """Returns every value that the holders of a root have had at a path."""
        if root not in self.holders:
            return []
        first = (self.first_values[holder].get(path) for holder in self.holders[root])
        return [*first, *self.later_values[root].get(path, ())]

    def add(self, changes: Iterable[Variables]) -> None:
        # A night has tens of millions of values, so each is only appended.
        columns_of, index = self._columns_of, self._events
        for change in changes:
            for holder, values in change.set.items():
                if holder in columns_of:
                    columns = columns_of[holder]
                    for path, value in values.items():
                        columns[path].append(value)
                elif (root := root_of(holder)) not in self.holders and len(self.holders) >= MAX_ROOTS:
                    self.has_more_roots = True
                else:
                    columns_of[holder], self.first_event[holder] = self.later_values[root], index
                    self.first_values[holder] = values
                    self.holders[root].append(holder)
            if change.came:
                self.other_roots |= change.came
            if change.left_out:
                self.left_out |= change.left_out
            index += 1
        self._events = index
