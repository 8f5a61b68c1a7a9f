"""Lists a night's variables, each with the values that it took. The holders of one root count as one."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from heapq import nlargest
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from playgoblin.analysis.derived.variable_changes import shortened
from playgoblin.analysis.derived.words import one_line
from playgoblin.protocol.secrets import HIDDEN, Scrubber
from playgoblin.protocol.variable_columns import MAX_ROOTS, Columns, VariableColumns
from playgoblin.protocol.variable_decoding import SharedValues
from playgoblin.protocol.variable_record import VariableRecord
from playgoblin.variables.names import joined, root_of, split_name
from playgoblin.variables.scalars import Scalar

MAX_VARIABLES = 50_000
MAX_VALUES = 8
"""Of one variable's flags and texts."""
MAX_LEFT_OUT = 500
MAX_OTHER_ROOTS = 12

_NUMBERS = frozenset((int, float))
_MAX_WAITING_VALUES = 40_000
"""About two megabytes. More would no longer stay in the processor's cache."""
_MAX_ADDED_VALUES = 100_000
"""So many first values are remembered, to be skipped when they come again: about ten megabytes."""
_LONG_COLUMN = 60
"""From this many values on, numpy finds the least and the most sooner than Python."""


class VariableRange(Struct, omit_defaults=True, gc=False):
    name: str
    changes: int
    """A holder's first value is no change."""
    least: float | None = None
    most: float | None = None
    values: list[Scalar] = []
    """The first few that were no number."""
    has_more_values: bool = False


class VariableList(Struct):
    """The contents of variables.json."""

    variables: list[VariableRange] = []
    """By name, with those that never changed last."""
    other_roots: dict[str, list[str]] = {}
    """What else the holders of a root answer to in a rule, such as their base classes."""
    left_out: dict[str, str] = {}
    """Why a writer's record of a name, and of all within it, is not whole."""
    notes: list[str] = []
    """What this list itself leaves out."""

    def __bool__(self) -> bool:
        return bool(self.variables or self.left_out)

    def to_json(self) -> bytes:
        """Gives each variable a line of its own, so that grep finds it whole."""
        rows = b",\n".join(map(msgspec.json.encode, self.variables))
        document = msgspec.structs.asdict(self) | {"variables": msgspec.Raw(b"[\n%s\n]" % rows)}
        return msgspec.json.encode(document) + b"\n"


@dataclass(slots=True)
class _Seen:
    """What one variable has held. Nothing in it is scrubbed yet."""

    readings: int = 0
    changes: int = 0
    least: float = math.inf
    most: float = -math.inf
    others: dict[Scalar, None] = field(default_factory=dict)

    def add(self, column: Sequence[Any]) -> None:
        self.readings += len(column)
        if len(column) >= _LONG_COLUMN:
            column = _ends_of_numbers(column) or column
        for value in dict.fromkeys(column):
            if type(value) not in _NUMBERS:
                if len(self.others) <= MAX_VALUES:
                    self.others[value] = None
            elif value < self.least or value > self.most:
                self.least, self.most = min(value, self.least), max(value, self.most)

    def add_changes(self, column: Sequence[Any]) -> None:
        self.add(column)
        self.changes += len(column)

    @property
    def ends(self) -> list[float]:
        return [self.least, self.most] if self.least <= self.most else []


def _ends_of_numbers(column: Sequence[Any]) -> list[float]:
    """Returns the least and the most, or nothing if the column holds more than numbers."""
    try:
        numbers = np.frombuffer(array("d", column))
    except (TypeError, OverflowError):
        return []
    ends = [column[int(numbers.argmin())], column[int(numbers.argmax())]]
    return ends if _NUMBERS.issuperset(map(type, ends)) else []


class VariableRanges:
    """Gathers the list run by run.

    A column costs as much as ten values, so short ones wait to be joined by those of later runs.
    """

    def __init__(self) -> None:
        self._seen: dict[tuple[str, str], _Seen] = defaultdict(_Seen)
        self._waiting_first: dict[str, Columns] = defaultdict(lambda: defaultdict(list))
        self._waiting_later: dict[str, Columns] = defaultdict(lambda: defaultdict(list))
        self._waiting = 0
        self._added: dict[str, dict[int, dict[str, Scalar]]] = defaultdict(dict)
        """First values by root and id. Only those that the reader shares between holders can come again."""
        self._added_values = 0
        self._other_roots: dict[str, dict[str, None]] = defaultdict(dict)
        self._left_out: dict[str, str] = {}
        self._notes: dict[str, None] = {}
        self._scrubber: Scrubber | None = None

    def add(self, record: VariableRecord) -> None:
        if not record:
            return
        self._scrubber = self._scrubber or record.scrubber
        columns = record.columns
        for root, holders in columns.holders.items():
            self._add_holders(root, holders, columns)
            self._add_changes(root, columns.later_values[root])
        self._note_left_out(columns)
        if self._waiting > _MAX_WAITING_VALUES:
            self._sum_up()

    def _add_holders(self, root: str, holders: list[str], columns: VariableColumns) -> None:
        waiting, added = self._waiting_first[root], self._added[root]
        last_roots: list[str] | None = None
        for holder in holders:
            if id(values := columns.first_values[holder]) not in added:
                if type(values) is SharedValues:
                    added[id(values)] = values
                    self._added_values += len(values) + 1
                self._waiting += len(values) + 1
                for path, value in values.items():
                    waiting[path].append(value)
            if (roots := columns.other_roots.get(holder)) and roots != last_roots:
                last_roots, known = roots, self._other_roots[root]
                known.update(dict.fromkeys(roots[: max(0, MAX_OTHER_ROOTS - len(known))]))

    def _add_changes(self, root: str, changes: Columns) -> None:
        waiting = self._waiting_later[root]
        for path, column in changes.items():
            if len(column) < _LONG_COLUMN:
                waiting[path] += column
                self._waiting += len(column)
            else:
                self._seen[root, path].add_changes(column)

    def _sum_up(self) -> None:
        for root, columns in self._waiting_first.items():
            for path, column in columns.items():
                self._seen[root, path].add(column)
        for root, columns in self._waiting_later.items():
            for path, column in columns.items():
                self._seen[root, path].add_changes(column)
        self._waiting_first.clear()
        self._waiting_later.clear()
        self._waiting = 0
        if self._added_values > _MAX_ADDED_VALUES:
            self._added.clear()
            self._added_values = 0
        if max(len(self._seen), len(self._other_roots)) > MAX_VARIABLES:
            self._forget_the_rarest()

    def listed(self) -> VariableList:
        self._sum_up()
        if self._scrubber is None:
            return VariableList()
        scrubber = self._scrubber.variables
        # Names that differ only in a secret are one.
        merged: dict[str, _Seen] = defaultdict(_Seen)
        for (root, path), seen in self._seen.items():
            values, held_at = [seen.ends, list(seen.others)], partial(self._others_at, root)
            name, (ends, others) = scrubber.shown(joined(root, path), values, held_at)
            merged[name].changes += seen.changes
            merged[name].add([HIDDEN] if HIDDEN in ends else [*ends, *map(shortened, others)])
        ranges = [_range(name, seen) for name, seen in merged.items()]
        return VariableList(
            sorted(ranges, key=lambda each: (not each.changes, each.name.casefold(), each.name)),
            {
                scrubber.name(root): [scrubber.name(other) for other in others]
                for root, others in sorted(self._other_roots.items())
            },
            {
                scrubber.name(name): one_line(self._scrubber.text(why), 200)
                for name, why in sorted(self._left_out.items())
            },
            list(self._notes),
        )

    def _others_at(self, root: str, path: str) -> Iterable[Scalar]:
        return self._seen[root, path].others if (root, path) in self._seen else ()

    def _note_left_out(self, columns: VariableColumns) -> None:
        if columns.has_more_roots:
            self._notes[f"Only the first {MAX_ROOTS:,} roots of a run are listed."] = None
        for written, why in columns.left_out.items():
            holder, path = split_name(written)
            name = joined(root_of(holder), path)
            if name in self._left_out or len(self._left_out) < MAX_LEFT_OUT:
                self._left_out.setdefault(name, why)
            else:
                self._notes[f"More was left out than the {MAX_LEFT_OUT} names that are given."] = None

    def _forget_the_rarest(self) -> None:
        if len(self._seen) > MAX_VARIABLES:
            kept = nlargest(MAX_VARIABLES, self._seen.items(), key=lambda item: item[1].readings)
            self._seen = defaultdict(_Seen, kept)
            self._notes[f"Only the {MAX_VARIABLES:,} variables that were set most often are listed."] = None
        for root in self._other_roots.keys() - {root for root, _ in self._seen}:
            del self._other_roots[root]


def _range(name: str, seen: _Seen) -> VariableRange:
    least, most = seen.ends or (None, None)
    values = list(seen.others)
    return VariableRange(name, seen.changes, least, most, values[:MAX_VALUES], len(values) > MAX_VALUES)
