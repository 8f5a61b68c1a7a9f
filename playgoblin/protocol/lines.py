"""Streams events.jsonl as batches of lines, whatever state the file is in."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

import msgspec

from playgoblin.protocol.events import Count, Position, Seconds
from playgoblin.protocol.problems import Problems

MAX_LINE_BYTES = 1 << 20
MAX_NESTING = 64

NO_DATA = msgspec.Raw(b"{}")
_STRING = re.compile(rb'"(?:[^"\\]|\\.)*+"?', re.DOTALL)
_NOT_BRACKETS = bytes(byte for byte in range(256) if byte not in b"[]{}")
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+")
_FLAT = re.compile(rb'.*?"space"[^\S\n]*:[^\S\n]*"2d"')
_BARE_DECIMAL_COMMA = re.compile(r'":\s*-?\d+,\d')


class Line(msgspec.Struct, gc=False):
    seq: Count
    t: Seconds
    type: str
    detail: str = ""
    pos: Position | None = None
    data: msgspec.Raw = NO_DATA


_LINES = msgspec.json.Decoder(Line)


def read_blocks(path: Path) -> Iterator[tuple[int, bytes | None]]:
    """Whole lines with the number of the first; None stands for one line that is too long."""
    number, rest, skipping = 1, b"", False
    with path.open("rb") as file:
        while chunk := file.read(MAX_LINE_BYTES):
            first_end = chunk.find(b"\n")
            if not skipping and len(rest) + (len(chunk) if first_end < 0 else first_end) > MAX_LINE_BYTES:
                yield number, None
                number, rest, skipping = number + 1, b"", True
            if skipping:
                if first_end < 0:
                    continue
                chunk, skipping = chunk[first_end + 1 :], False
            block, newline, rest = (rest + chunk).rpartition(b"\n")
            if newline:
                yield number, block
                if rest or file.peek(1):  # Most runs are one block, and need no count.
                    number += _count_lines(block)
    if rest:
        yield number, rest


def _count_lines(block: bytes) -> int:
    """Counts lines, several times faster than `bytes.count`."""
    import numpy as np  # A launch reads lines too, and does not wait for it.

    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n"))) + 1


def too_deep(text: bytes) -> bool:
    if text.count(b"[") + text.count(b"{") <= MAX_NESTING:
        return False
    brackets = _STRING.sub(b"", text).translate(None, _NOT_BRACKETS)
    return any(depth > MAX_NESTING for depth in accumulate(1 if b in b"[{" else -1 for b in brackets))


def with_decimal_point(value: Any) -> Any:
    """A number that a locale spelled "12,5", as "12.5". Anything else is left alone."""
    return value.replace(",", ".") if isinstance(value, str) and _DECIMAL_COMMA.fullmatch(value) else value


class LineReader:
    def __init__(self, path: Path, problems: Problems) -> None:
        self._path = path
        self._problems = problems
        self._flat = False

    def batches(self) -> Iterator[list[Line]]:
        for number, block in read_blocks(self._path):
            if block is None:
                self._problems.add("skipped a line longer than 1 MiB", f"line {number}")
            else:
                yield self._decode_block(number, block)

    def _decode_block(self, first_number: int, block: bytes) -> list[Line]:
        if first_number == 1:
            self._flat = bool(_FLAT.match(block))
        try:
            return _LINES.decode_lines(block)
        except (ValueError, RecursionError, msgspec.DecodeError):
            rows = enumerate(block.split(b"\n"), first_number)
            return [line for number, text in rows if text.strip() and (line := self._decode(number, text))]

    def _decode(self, number: int, text: bytes) -> Line | None:
        try:
            return _LINES.decode(text)
        except (ValueError, RecursionError, msgspec.DecodeError):
            return self._salvage(number, text)

    def _salvage(self, number: int, raw: bytes) -> Line | None:
        where = f"line {number}"
        if too_deep(raw):
            self._problems.add(f"skipped a line nested more than {MAX_NESTING} deep", where)
            return None
        text = raw.decode("utf-8-sig", "replace")
        try:
            # The standard parser also takes NaN and lone surrogates, which real writers produce.
            parsed = json.loads(text, parse_constant=lambda _: None, strict=False)
            fields = json.loads(json.dumps(parsed, ensure_ascii=False).encode("utf-8", "replace"))
        except ValueError:
            self._problems.add(f"skipped a line {_why_not_json(text)}", where)
            return None
        try:
            seq = msgspec.convert(fields.get("seq", number), Count, strict=False)
            t = msgspec.convert(with_decimal_point(fields["t"]), Seconds, strict=False)
            kind = msgspec.convert(fields["type"], str)
        except (AttributeError, KeyError, msgspec.ValidationError):
            self._problems.add("skipped a line without a usable seq, t and type", where)
            return None
        data = NO_DATA if fields.get("data") is None else msgspec.Raw(msgspec.json.encode(fields["data"]))
        return Line(
            seq, t, kind, str(fields.get("detail") or ""), self._position(fields.get("pos"), where), data
        )

    def _position(self, value: Any, where: str) -> Position | None:
        if value is None:
            return None
        numbers = [with_decimal_point(part) for part in value] if isinstance(value, list) else []
        if self._flat and len(numbers) == 2:
            numbers.append(0)
        try:
            position: Position = msgspec.convert(numbers, Position, strict=False)
        except msgspec.ValidationError:
            self._problems.add("ignored a position that is not three numbers within 1,000 km", where)
            return None
        return position


def _why_not_json(text: str) -> str:
    if _BARE_DECIMAL_COMMA.search(text):
        return "with a decimal comma in a number"
    if text.startswith("{") and not text.rstrip().endswith("}"):
        return "that is cut short"
    return "that is not JSON"
