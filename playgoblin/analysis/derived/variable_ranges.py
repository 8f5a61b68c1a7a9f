"""Lists a night's variables, each with the values that it took. The holders of one root count as one."""

from collections import defaultdict
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct

from playgoblin.analysis.derived.variable_changes import shortened
from playgoblin.analysis.derived.words import one_line
from playgoblin.protocol.secrets import HIDDEN, Scrubber
from playgoblin.protocol.variable_record import VariableRecord
from playgoblin.protocol.variable_secrets import split_name
from playgoblin.variables.names import joined, root_of
from playgoblin.variables.values import Scalar

MAX_VARIABLES = 50_000
MAX_VALUES = 8
"""Of one variable's flags and texts."""
MAX_LEFT_OUT = 500
MAX_OTHER_ROOTS = 12
EVENTS_AT_ONCE = 4_000
"""Values wait in columns for this many events, since each column costs as much as ten values."""

_NUMBERS = (int, float)
_Columns = defaultdict[str, list[Any]]
"""A root's values, by path."""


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
    ends: tuple[float, ...] = ()
    """The least and the most number, if there was one."""
    others: dict[Scalar, None] = field(default_factory=dict)

    def add(self, column: list[Any]) -> None:
        self.readings += len(column)
        if type(column[0]) in _NUMBERS:
            try:
                least, most = min(column), max(column)
            except TypeError:  # Not all are numbers.
                pass
            else:
                if type(least) in _NUMBERS and type(most) in _NUMBERS:
                    self._widen(least, most)
                    return
        if numbers := [value for value in column if type(value) in _NUMBERS]:
            self._widen(min(numbers), max(numbers))
            column = [value for value in column if type(value) not in _NUMBERS]
        if len(self.others) <= MAX_VALUES:
            self.others = dict.fromkeys(islice(self.others | dict.fromkeys(column), MAX_VALUES + 1))

    def _widen(self, least: float, most: float) -> None:
        self.ends = (min(least, self.ends[0]), max(most, self.ends[1])) if self.ends else (least, most)


class VariableRanges:
    """Gathers the list run by run. A night has tens of millions of values, so each is only appended."""

    def __init__(self) -> None:
        self._seen: dict[tuple[str, str], _Seen] = defaultdict(_Seen)
        self._first_values: dict[str, _Columns] = defaultdict(lambda: defaultdict(list))
        self._later_values: dict[str, _Columns] = defaultdict(lambda: defaultdict(list))
        self._waiting_events = 0
        self._other_roots: dict[str, dict[str, None]] = defaultdict(dict)
        self._left_out: dict[str, str] = {}
        self._notes: dict[str, None] = {}
        self._scrubber: Scrubber | None = None

    def add(self, record: VariableRecord) -> None:
        if not record:
            return
        self._scrubber = self._scrubber or record.scrubber
        columns_of: dict[str, _Columns] = {}
        for change in record.unscrubbed:
            for holder, values in change.set.items():
                columns = columns_of.get(holder)
                if columns is None:
                    root = root_of(holder)
                    columns, columns_of[holder] = self._first_values[root], self._later_values[root]
                for path, value in values.items():
                    columns[path].append(value)
            if change.came or change.left_out:
                self._note(change.came, change.left_out)
        self._waiting_events += len(record)
        if self._waiting_events >= EVENTS_AT_ONCE or len(self._later_values) > MAX_VARIABLES:
            self._sum_up()

    def listed(self) -> VariableList:
        self._sum_up()
        if self._scrubber is None:
            return VariableList()
        scrubber = self._scrubber.variables
        # Names that differ only in a secret are one.
        merged: dict[str, _Seen] = defaultdict(_Seen)
        for (root, path), seen in self._seen.items():
            name, (ends, others) = scrubber.shown(joined(root, path), [seen.ends, list(seen.others)])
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

    def _note(self, came: dict[str, list[str]], left_out: dict[str, str]) -> None:
        for holder, roots in came.items():
            if roots and len(known := self._other_roots[root_of(holder)]) < MAX_OTHER_ROOTS:
                known.update(dict.fromkeys(roots[:MAX_OTHER_ROOTS]))
        for written, why in left_out.items():
            holder, path = split_name(written)
            name = joined(root_of(holder), path)
            if name in self._left_out or len(self._left_out) < MAX_LEFT_OUT:
                self._left_out.setdefault(name, why)
            else:
                self._notes[f"More was left out than the {MAX_LEFT_OUT} names that are given."] = None

    def _sum_up(self) -> None:
        for root, columns in self._first_values.items():
            for path, column in columns.items():
                self._seen[root, path].add(column)
        for root, columns in self._later_values.items():
            for path, column in columns.items():
                seen = self._seen[root, path]
                seen.add(column)
                seen.changes += len(column)
        self._first_values.clear()
        self._later_values.clear()
        self._waiting_events = 0
        if len(self._seen) > MAX_VARIABLES or len(self._other_roots) > MAX_VARIABLES:
            self._forget_the_rarest()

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
