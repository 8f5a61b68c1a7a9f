"""Finds the variables that changed just before a moment."""

import json
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from functools import cached_property
from itertools import chain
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


class RecentChanges:
    """Answers for any moment of one run. It indexes the run when it is first asked."""

    def __init__(self, record: VariableRecord) -> None:
        self._record = record
        self._counts: dict[str, Counter[str]] = {}
        self._events_of_variable: dict[tuple[str, str], list[int]] = {}

    def before(self, t: float) -> list[VariableChange]:
        """Returns a few changes, the rarest first."""
        shown: list[VariableChange] = []
        of_holder: Counter[str] = Counter()
        for candidate in sorted(self._candidates(t)):
            if len(shown) == MAX_CHANGES:
                break
            if of_holder[candidate.holder] < MAX_OF_ONE_HOLDER:
                of_holder[candidate.holder] += 1
                shown.append(self._change(candidate))
        return shown

    def _candidates(self, t: float) -> list[_Candidate]:
        times = self._record.times
        end = bisect_right(times, t)
        # What the game did since it was last read is only in the next event.
        if end < len(times) and times[end] <= t + SAMPLE_S:
            end += 1
        latest: dict[str, dict[str, int]] = defaultdict(dict)
        for index in range(bisect_left(times, t - JUST_BEFORE_S), end):
            for holder, values in self._record.unscrubbed[index].set.items():
                if self._events_of[holder][0] < index:  # A holder's first values are no change.
                    latest[holder].update(dict.fromkeys(values, index))
        candidates = []
        for holder, paths in latest.items():
            counts = self._count_changes(holder)
            for path, index in paths.items():
                value = self._held(index, holder)[path]
                is_fraction = isinstance(value, float) and not value.is_integer()
                age = max(0.0, t - times[index])
                candidates.append(_Candidate(counts[path], is_fraction, age, len(path), holder, path, index))
        return candidates

    def _change(self, candidate: _Candidate) -> VariableChange:
        holder, path = variable = candidate.holder, candidate.path
        if variable not in self._events_of_variable:
            of_holder = self._events_of[holder]
            self._events_of_variable[variable] = [at for at in of_holder if path in self._held(at, holder)]
        events = self._events_of_variable[variable]
        place = bisect_left(events, candidate.event)
        old = self._held(events[place - 1], holder)[path] if place else None
        new = self._held(candidate.event, holder)[path]
        name, (old, new) = self._record.scrubber.variables.shown(joined(holder, path), [old, new])
        return VariableChange(name, shortened(old), shortened(new), round(candidate.seconds_before, 2))

    def _count_changes(self, holder: str) -> Counter[str]:
        if holder not in self._counts:
            changes = self._record.unscrubbed
            later = [changes[index].set[holder] for index in self._events_of[holder][1:]]
            self._counts[holder] = Counter(chain.from_iterable(later))
        return self._counts[holder]

    def _held(self, index: int, holder: str) -> dict[str, Scalar]:
        return self._record.unscrubbed[index].set[holder]

    @cached_property
    def _events_of(self) -> dict[str, list[int]]:
        """For each holder, the indexes of the events that set something of it."""
        events = defaultdict(list)
        for index, change in enumerate(self._record.unscrubbed):
            for holder in change.set:
                events[holder].append(index)
        return events
