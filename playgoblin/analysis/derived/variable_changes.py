"""Finds the variables that changed just before a moment."""

import json
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from playgoblin.analysis.derived.words import one_line
from playgoblin.protocol.events import SAMPLE_S
from playgoblin.protocol.variable_record import VariableRecord
from playgoblin.protocol.variable_secrets import split_name
from playgoblin.variables.names import joined, root_of
from playgoblin.variables.values import UNWRITABLE_NUMBERS, Scalar

JUST_BEFORE_S = 3.0
MAX_CHANGES = 5
MAX_OF_ONE_HOLDER = 3
"""So that one busy node leaves room for the others."""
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
        return f"{spelled_value(self.old)} → {spelled_value(self.new)}, {when}"

    def __str__(self) -> str:
        return f"{self.name}: {self.in_words}"


def spelled_value(value: Scalar) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    if isinstance(value, str) and value in UNWRITABLE_NUMBERS:
        return value
    return json.dumps(value, ensure_ascii=False)


def shortened(value: Scalar) -> Scalar:
    """Cuts a long text short. Scrub it first, since half a secret is not recognised."""
    return one_line(value, MAX_TEXT) if isinstance(value, str) and len(value) > MAX_TEXT else value


class _Candidate(NamedTuple):
    """A variable's last change. These sort with the most telling first."""

    changes_in_the_run: int
    is_fraction: bool
    seconds_before: float
    path_length: int
    holder: str
    path: str
    event: int
    value: Scalar


def changes_before(record: VariableRecord, t: float) -> list[VariableChange]:
    """Returns a few of the changes just before that moment, the rarest first."""
    shown: list[VariableChange] = []
    of_holder: Counter[str] = Counter()
    for candidate in sorted(_candidates(record, t)):
        if len(shown) == MAX_CHANGES:
            break
        if of_holder[candidate.holder] < MAX_OF_ONE_HOLDER:
            of_holder[candidate.holder] += 1
            shown.append(_change(record, candidate))
    return shown


def _candidates(record: VariableRecord, t: float) -> Iterator[_Candidate]:
    times, columns = record.times, record.columns
    end = bisect_right(times, t)
    # What the game did since it was last read is only in the next event.
    if end < len(times) and times[end] <= t + SAMPLE_S:
        end += 1
    latest: dict[tuple[str, str], tuple[int, Scalar]] = {}
    for index in range(bisect_left(times, t - JUST_BEFORE_S), end):
        for holder, values in record.unscrubbed(index).set.items():
            if columns.first_event.get(holder, index) < index:  # A holder's first values are no change.
                latest |= {(holder, path): (index, value) for path, value in values.items()}
    for (holder, path), (index, value) in latest.items():
        changes = len(columns.later_values[root_of(holder)][path])
        is_fraction = isinstance(value, float) and not value.is_integer()
        yield _Candidate(
            changes, is_fraction, max(0.0, t - times[index]), len(path), holder, path, index, value
        )


def _change(record: VariableRecord, candidate: _Candidate) -> VariableChange:
    holder, path = candidate.holder, candidate.path
    values = [record.unscrubbed_before(candidate.event, holder, path), candidate.value]
    name, (old, new) = record.scrubber.variables.shown(joined(holder, path), values)
    return VariableChange(name, shortened(old), shortened(new), round(candidate.seconds_before, 2))
