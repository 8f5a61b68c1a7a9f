"""Decodes the data of `variables_changed` events: quickly where it is right, and in part where it is not."""

import json
from typing import Any

import msgspec

from playgoblin.protocol.events import Count, Variables
from playgoblin.protocol.lines import Line, too_deep
from playgoblin.protocol.problems import Problems
from playgoblin.variables.scalars import Scalar, encoded

_LONG_EVENT_BYTES = 1_000
"""A longer event mostly holds the first values of new holders."""
_MAX_REMEMBERED_BYTES = 2 << 20
_MAX_REMEMBERED_HASHES = 10_000


class _Outline(msgspec.Struct, gc=False):
    """`Variables`, with each holder's values still as text."""

    frame: Count
    gone: list[str] = []
    came: dict[str, list[str]] = {}
    unset: dict[str, list[str]] = {}
    set: dict[str, msgspec.Raw] = {}
    watched: list[str] = []
    left_out: dict[str, str] = {}


_FIELDS = msgspec.structs.fields(Variables)
_OUTLINE = msgspec.json.Decoder(_Outline)
_VALUES = msgspec.json.Decoder(dict[str, Scalar])
decode_variables = msgspec.json.Decoder(Variables).decode


class SharedValues(dict[str, Scalar]):
    """A holder's values that others have had too. Each of those is given this same dictionary."""

    __slots__ = ()


class _KnownValues(dict[bytes, dict[str, Scalar]]):
    """A holder's values, by their text.

    Only those that come a second time are kept. The others would spread the reading over much more memory.
    """

    def __init__(self) -> None:
        self._size_bytes = 0
        self._hashes: set[int] = set()

    def __missing__(self, text: bytes) -> dict[str, Scalar]:
        if hash(text) not in self._hashes:
            if len(self._hashes) > _MAX_REMEMBERED_HASHES:
                self._hashes.clear()
            self._hashes.add(hash(text))
            return _VALUES.decode(text)
        if self._size_bytes > _MAX_REMEMBERED_BYTES:
            self.clear()
            self._size_bytes = 0
        self._size_bytes += len(text)
        values = self[text] = SharedValues(_VALUES.decode(text))
        return values


_KNOWN = _KnownValues()


def decode_with_shared_values(data: msgspec.Raw) -> Variables:
    """Decodes an event whose values will only be read. Holders that are alike may share one dictionary.

    A game's tables and rooms are the same in every run, and they are most of a record.
    """
    if len(data) < _LONG_EVENT_BYTES:
        return decode_variables(data)
    fields = msgspec.structs.asdict(_OUTLINE.decode(data))
    fields["set"] = {holder: _KNOWN[bytes(text)] for holder, text in fields["set"].items()}
    return Variables(**fields)


def salvage(line: Line, problems: Problems) -> Variables | None:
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
        return json.loads(
            raw.decode("utf-8", "replace"), parse_float=_number, parse_int=_whole_number, parse_constant=str
        )
    except ValueError:
        return None


def _number(text: str) -> Scalar:
    """Reads a number. One that no float can hold becomes the protocol's word for it."""
    return encoded(float(text))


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
