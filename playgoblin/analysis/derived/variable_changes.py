"""Finds the variables that changed just before a moment."""

import json
import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from playgoblin.analysis.derived.words import one_line
from playgoblin.protocol.variable_record import VariableRecord
from playgoblin.variables.names import joined, root_of, split_name
from playgoblin.variables.scalars import Scalar, decoded

JUST_BEFORE_S = 3.0
MAX_CHANGES = 5
MAX_OF_ONE_ROOT = 3
"""So that one busy node leaves room for the others."""
COMMONNESS_OF_A_LATECOMER = 10
"""A variable that its holder lacked at first, such as a new label, ranks as if it changed so often more."""
MAX_TEXT = 80
"""Characters of a text value that a report keeps."""


class VariableChange(Struct, frozen=True):
    name: str
    """With its holder, such as `Slime#2.health`."""
    old: Scalar
    """Null also where there was no such variable yet."""
    new: Scalar
    seconds_before: float
    """With 0, it was read at that moment or just after."""

    @property
    def listed_name(self) -> str:
        """The name that a rule would use, such as `Slime.health`."""
        holder, path = split_name(self.name)
        return joined(root_of(holder), path)

    @property
    def in_words(self) -> str:
        when = f"{self.seconds_before:g} s before" if self.seconds_before else "at about that moment"
        return f"{spelled_value(decoded(self.old))} → {spelled_value(decoded(self.new))}, {when}"

    def __str__(self) -> str:
        return f"{self.name}: {self.in_words}"


def spelled_value(value: Scalar) -> str:
    if isinstance(value, float) and math.isfinite(value):
        return f"{value:.12g}"
    return json.dumps(value, ensure_ascii=False)


def shortened(value: Scalar) -> Scalar:
    """Cuts a long text short. Scrub it first, since half a secret is not recognised."""
    return one_line(value, MAX_TEXT) if isinstance(value, str) and len(value) > MAX_TEXT else value


class _Candidate(NamedTuple):
    """A variable's last change. These sort with the most telling first."""

    commonness: int
    """Its changes in the run, and those of its neighbours just now."""
    is_fraction: bool
    seconds_before: float
    path_length: int
    holder: str
    path: str
    event: int
    value: Scalar


def changes_before(record: VariableRecord, t: float, late_s: float) -> list[VariableChange]:
    """Returns a few of the changes just before that moment, the rarest first.

    The first reading after it counts too, if that is at most `late_s` later.
    """
    shown: dict[tuple[str, str], VariableChange] = {}
    of_root: Counter[str] = Counter()
    for candidate in sorted(_candidates(record, t, late_s)):
        if len(shown) == MAX_CHANGES:
            break
        root = root_of(candidate.holder)
        if of_root[root] < MAX_OF_ONE_ROOT and (root, candidate.path) not in shown:
            of_root[root] += 1
            shown[root, candidate.path] = _change(record, candidate)
    return list(shown.values())


def _candidates(record: VariableRecord, t: float, late_s: float) -> Iterator[_Candidate]:
    times, columns = record.times, record.columns
    end = bisect_right(times, t)
    if end < len(times) and times[end] <= t + late_s:
        end = bisect_right(times, times[end])  # A reading may take several events.
    latest: dict[tuple[str, str], tuple[int, Scalar]] = {}
    for index in range(bisect_left(times, t - JUST_BEFORE_S), end):
        for holder, values in record.unscrubbed(index).set.items():
            # A holder's first values are no change.
            if times[columns.first_event.get(holder, index)] < times[index]:
                latest |= {(holder, path): (index, value) for path, value in values.items()}
    neighbours = Counter((holder, _container(path)) for holder, path in latest)
    for (holder, path), (index, value) in latest.items():
        commonness = len(columns.later_values[root_of(holder)][path]) + neighbours[holder, _container(path)]
        if path not in columns.first_values[holder]:
            commonness += COMMONNESS_OF_A_LATECOMER
        is_fraction = isinstance(value, float) and not value.is_integer()
        yield _Candidate(
            commonness, is_fraction, max(0.0, t - times[index]), len(path), holder, path, index, value
        )


def _container(path: str) -> str:
    """Returns the list or the object that a variable lies in. A list that is filled is many dull changes."""
    return path.partition("[")[0] if "[" in path else path.rpartition(".")[0] or path


def _change(record: VariableRecord, candidate: _Candidate) -> VariableChange:
    holder, path = candidate.holder, candidate.path
    values = [record.unscrubbed_before(candidate.event, holder, path), candidate.value]
    name, (old, new) = record.shown(joined(holder, path), values)
    return VariableChange(name, shortened(old), shortened(new), round(candidate.seconds_before, 2))
