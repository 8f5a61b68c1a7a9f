"""A run's `variables_changed` events. They are most of its bytes, so they are kept apart from the rest."""

import json
import math
from bisect import bisect_right
from functools import cached_property
from typing import Any, NamedTuple

import msgspec

from playgoblin.protocol.events import Variables
from playgoblin.protocol.lines import Line, too_deep
from playgoblin.protocol.problems import Problems
from playgoblin.protocol.secrets import Scrubber
from playgoblin.protocol.variable_secrets import split_name
from playgoblin.variables.names import root_of
from playgoblin.variables.values import Scalar, Values

_DECODER = msgspec.json.Decoder(Variables)
_FIELDS = msgspec.structs.fields(Variables)


class RecordedValue(NamedTuple):
    t: float
    holder: str
    value: Scalar


class VariableRecord:
    """What a game's variables held during a run. `at` and `history` are public."""

    def __init__(self, scrubber: Scrubber | None = None) -> None:
        self._scrubber = scrubber
        self.seqs: list[int] = []
        self.times: list[float] = []
        self.unscrubbed: list[Variables] = []
        """For code that keeps little of much. It must pass what it keeps through `scrubber.variables`."""

    def __len__(self) -> int:
        return len(self.times)

    @cached_property
    def scrubber(self) -> Scrubber:
        return self._scrubber or Scrubber()

    @cached_property
    def changes(self) -> list[Variables]:
        """The data of each event, scrubbed. That takes longer than reading it, so it waits for a use."""
        return list(map(self.scrubber.variables.change, self.unscrubbed))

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
        try:
            self.unscrubbed += [_DECODER.decode(line.data) for line in lines]
        except (ValueError, RecursionError, msgspec.DecodeError):
            salvaged = [(line, change) for line in lines if (change := _salvage(line, problems))]
            lines = [line for line, _ in salvaged]
            self.unscrubbed += [change for _, change in salvaged]
        self.seqs += [line.seq for line in lines]
        self.times += [line.t for line in lines]


def _salvage(line: Line, problems: Problems) -> Variables | None:
    """Reads an event without its wrong parts. No problem quotes a name, since that may hold a secret."""
    try:
        return _DECODER.decode(line.data)
    except (ValueError, RecursionError, msgspec.DecodeError):
        given = _plain(bytes(line.data))
    where = f"event {line.seq}"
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
