"""A run's `variables_changed` events. They are most of its bytes, so they are kept apart from the rest."""

import json
import math
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import msgspec

from playgoblin.protocol.events import Variables
from playgoblin.protocol.lines import Line, too_deep
from playgoblin.protocol.problems import Problems
from playgoblin.protocol.secrets import Scrubber
from playgoblin.protocol.variable_columns import VariableColumns
from playgoblin.protocol.variable_secrets import split_name
from playgoblin.variables.names import root_of
from playgoblin.variables.values import Scalar, Values

_DECODER = msgspec.json.Decoder(Variables)
_PLAIN_WORD = re.compile(rb"\w+")
_FIELDS = msgspec.structs.fields(Variables)


class RecordedValue(NamedTuple):
    t: float
    holder: str
    value: Scalar


class VariableRecord:
    """What a game's variables held during a run. `at` and `history` are public.

    It keeps the events as text, since objects would take several times the memory and the time. `changes`,
    `at` and `history` are scrubbed. What is kept of the rest must pass through `scrubber.variables`.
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
        return [self.scrubber.variables.change(self.unscrubbed(index)) for index in range(len(self))]

    def unscrubbed(self, index: int) -> Variables:
        return _DECODER.decode(self.lines[index].data)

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
        return dict(Values(*self.changes[: bisect_right(self.times, t)]).items())

    def history(self, name: str) -> list[RecordedValue]:
        """Returns each value that a variable took, in order. `Slime.health` gives those of every slime."""
        root, path = split_name(name)
        by_another_root: set[str] = set()
        found = []
        for t, change in zip(self.times, self.changes, strict=True):
            by_another_root.update(holder for holder, roots in change.came.items() if root in roots)
            for holder, values in change.set.items():
                if path in values and (root in (holder, root_of(holder)) or holder in by_another_root):
                    found.append(RecordedValue(t, holder, values[path]))
        return found

    def add(self, lines: list[Line], problems: Problems) -> None:
        self.columns.add(self._keep_usable(lines, problems))

    def _keep_usable(self, lines: list[Line], problems: Problems) -> Iterator[Variables]:
        """Keeps the lines that can be read, and yields their data one at a time."""
        for line in lines:
            try:
                change = _DECODER.decode(line.data)
            except (ValueError, RecursionError, msgspec.DecodeError):
                if (salvaged := _salvage(line, problems)) is None:
                    continue
                change, line.data = salvaged, msgspec.Raw(msgspec.json.encode(salvaged))
            self.lines.append(line)
            yield change


def _salvage(line: Line, problems: Problems) -> Variables | None:
    """Reads an event without its wrong parts. No problem quotes a name, since that may hold a secret."""
    given, where = _plain(bytes(line.data)), f"event {line.seq}"
    if not isinstance(given, dict):
        problems.add(f"skipped a {Variables.TYPE} event that cannot be read", where)
        return None
    fields: dict[str, Any] = {"frame": 0}
    for field in _FIELDS:
        content = given.get(field.name)
        if content is None and not field.required:
            continue
        usable = _usable_values(content) if field.name == "set" else content
        try:
            fields[field.name] = msgspec.convert(usable, field.type, strict=field.name == "set")
        except msgspec.ValidationError:
            usable = None
        if usable is None or usable != content:
            problems.add(f"ignored a wrong part of {Variables.TYPE}.{field.name}", where)
    return Variables(**fields)


def _plain(raw: bytes) -> Any:
    if too_deep(raw):
        return None
    try:
        return json.loads(raw.decode("utf-8", "replace"), parse_float=_number, parse_int=_whole_number)
    except ValueError:
        return None


def _number(text: str) -> float | str:
    """Reads a number. One that no float can hold becomes the protocol's word for it."""
    number = float(text)
    return number if math.isfinite(number) else json.dumps(number)


def _whole_number(text: str) -> int | str:
    number = _number(text)
    return number if isinstance(number, str) else int(text)


def _usable_values(changed: Any) -> Any:
    if not isinstance(changed, dict):
        return changed
    return {
        holder: {path: value for path, value in values.items() if not isinstance(value, list | dict)}
        for holder, values in changed.items()
        if isinstance(values, dict)
    }
