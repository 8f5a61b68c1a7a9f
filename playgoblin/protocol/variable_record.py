"""A run's `variables_changed` events. They are most of its bytes, so they are kept apart from the rest."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any, NamedTuple

import msgspec

from playgoblin.protocol.events import Variables
from playgoblin.protocol.lines import Line
from playgoblin.protocol.problems import Problems
from playgoblin.protocol.secrets import Scrubber
from playgoblin.protocol.variable_columns import VariableColumns
from playgoblin.protocol.variable_decoding import decode_variables, decode_with_shared_values, salvage
from playgoblin.protocol.variable_labels import Labels
from playgoblin.variables.names import root_of, split_name
from playgoblin.variables.scalars import Scalar, decoded
from playgoblin.variables.values import Values

_PLAIN_WORD = re.compile(rb"\w+")


class RecordedValue(NamedTuple):
    t: float
    holder: str
    value: Scalar


class VariableRecord:
    """What a game's variables held during a run. `at` and `history` are public.

    It keeps the events as text, since objects would take several times the memory and the time. `changes`,
    `at` and `history` are scrubbed. What is kept of the rest must pass through `shown`.
    """

    def __init__(self, scrubber: Scrubber | None = None) -> None:
        self._scrubber = scrubber
        self.lines: list[Line] = []
        self.columns = VariableColumns()

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def scrubber(self) -> Scrubber:
        return self._scrubber or Scrubber()

    @cached_property
    def times(self) -> list[float]:
        return [line.t for line in self.lines]

    @cached_property
    def changes(self) -> list[Variables]:
        """The data of each event, scrubbed."""
        labels = Labels()
        return [self.scrubber.variables.change(self.unscrubbed(index), labels) for index in range(len(self))]

    def shown(self, name: str, value: Any) -> tuple[str, Any]:
        """Scrubs one of its variables, with a value or a list of them."""
        held_at = partial(self.columns.held_at, root_of(split_name(name).root))
        return self.scrubber.variables.shown(name, value, held_at)

    def unscrubbed(self, index: int) -> Variables:
        return decode_variables(self.lines[index].data)

    def unscrubbed_before(self, index: int, holder: str, path: str) -> Scalar:
        """Returns what a variable held before that event, or None if it was not there."""
        # Only the events that have this word are decoded. No writer escapes such characters.
        word = max(_PLAIN_WORD.findall(path.encode()), key=len, default=b"")
        for earlier in reversed(range(self.columns.first_event[holder], index)):
            if word in bytes(self.lines[earlier].data):
                change = self.unscrubbed(earlier)
                if path in change.set.get(holder, ()):
                    return change.set[holder][path]
                if path in change.unset.get(holder, ()):
                    break
        return None

    def at(self, t: float) -> dict[str, Scalar]:
        """Returns every variable as it was last read by that time, such as {"Slime#2.health": 4}."""
        values = Values(*self.changes[: bisect_right(self.times, t)])
        return {name: decoded(value) for name, value in values.items()}

    def history(self, name: str) -> list[RecordedValue]:
        """Returns each value that a variable took, in order. `Slime.health` gives those of every slime."""
        root, path = split_name(name)
        by_another_root: set[str] = set()
        found = []
        for t, change in zip(self.times, self.changes, strict=True):
            by_another_root.update(holder for holder, roots in change.came.items() if root in roots)
            for holder, values in change.set.items():
                if path in values and (root in (holder, root_of(holder)) or holder in by_another_root):
                    found.append(RecordedValue(t, holder, decoded(values[path])))
        return found

    def add(self, lines: list[Line], problems: Problems) -> None:
        self.columns.add(self._keep_usable(lines, problems))

    def _keep_usable(self, lines: list[Line], problems: Problems) -> Iterator[Variables]:
        """Keeps the lines that can be read, and yields their data one at a time."""
        for line in lines:
            try:
                change = decode_with_shared_values(line.data)
            except (ValueError, RecursionError, msgspec.DecodeError):
                if (salvaged := salvage(line, problems)) is None:
                    continue
                change, line.data = salvaged, msgspec.Raw(msgspec.json.encode(salvaged))
            self.lines.append(line)
            yield change
