"""JSON for lists of very many rows, a part at a time. As Python objects they take ten times the memory."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import msgspec
from numpy.typing import NDArray

ROWS_AT_ONCE = 4096
BYTES_AT_ONCE = 1 << 16

Row = TypeVar("Row")


def encode_rows(rows: NDArray[Any], as_items: Callable[[NDArray[Any]], Sequence[object]]) -> msgspec.Raw:
    """Encodes, part by part, the JSON list that `as_items` would make of all the rows."""
    text = bytearray(b"[")
    for first in range(0, len(rows), ROWS_AT_ONCE):
        if first:
            text += b","
        text += msgspec.json.encode(as_items(rows[first : first + ROWS_AT_ONCE]))[1:-1]
    text += b"]"
    return msgspec.Raw(text)


def decode_rows(raw: msgspec.Raw, shape: type[list[Row]]) -> Iterator[list[Row]]:
    """Decodes a list of lists of numbers, part by part. Raises msgspec.DecodeError for anything else."""
    text, first, opening = bytes(raw), 0, b""
    while (end := text.find(b"],[", first + BYTES_AT_ONCE)) >= 0:
        yield msgspec.json.decode(opening + text[first : end + 1] + b"]", type=shape)
        first, opening = end + 2, b"["
    yield msgspec.json.decode(opening + text[first:], type=shape)
