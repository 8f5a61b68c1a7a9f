"""Source maps, version 3: from a place in a built script to the file and line that it came from."""

import posixpath
import re
import string
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

_DIGITS = {
    letter: at for at, letter in enumerate(string.ascii_uppercase + string.ascii_lowercase + "0123456789+/")
}
_MORE, _VALUE = 32, 31
_BUNDLERS_ROOT = re.compile(r"^(\w[\w-]*://[^/]*/+)?(\.{0,2}/)*")
_ADDRESS = re.compile(r"//[#@] sourceMappingURL=(\S+)\s*\Z")


class SourcePosition(NamedTuple):
    file: str
    line: int
    column: int


class _File(msgspec.Struct, rename="camel"):
    sources: list[str | None]
    mappings: str
    source_root: str | None = None
    sources_content: list[str | None] = []


class SourceMap:
    def __init__(self, data: bytes) -> None:
        """Raises ValueError for what is no map."""
        given = msgspec.json.decode(data.decode("utf-8-sig"), type=_File)
        names = (posixpath.join(given.source_root or "", source or "") for source in given.sources)
        self.files = [_BUNDLERS_ROOT.sub("", name).partition("?")[0] for name in names]
        self._texts = dict(zip(self.files, given.sources_content, strict=False))
        self._lines: dict[str, list[str]] = {}
        try:
            self._segments = sorted(_segments(given.mappings))
        except KeyError:
            raise ValueError("its mappings are not in Base64") from None

    def origin(self, line: int, column: int) -> SourcePosition | None:
        """Lines count from 1, and columns from 0."""
        if at := bisect_right(self._segments, (line, column + 1)):
            built_line, _, file, source_line, source_column = self._segments[at - 1]
            if built_line == line and 0 <= file < len(self.files):
                return SourcePosition(self.files[file], source_line + 1, source_column)
        return None

    def text_of(self, file: str) -> str:
        """Empty if the map does not hold the sources."""
        return self._texts.get(file) or ""

    def line_of(self, origin: SourcePosition) -> str:
        if origin.file not in self._lines:
            self._lines[origin.file] = self.text_of(origin.file).split("\n")
        return "".join(self._lines[origin.file][origin.line - 1 : origin.line])


def map_named_in(script: str) -> str:
    """The address that a built script gives for its map, if any."""
    found = _ADDRESS.search(script)
    return found[1] if found else ""


def _segments(mappings: str) -> Iterator[tuple[int, int, int, int, int]]:
    file = source_line = source_column = 0
    decoded: dict[str, list[int]] = {}
    for line, segments in enumerate(mappings.split(";"), 1):
        column = 0
        for segment in filter(None, segments.split(",")):
            steps = decoded.get(segment) or decoded.setdefault(segment, list(_numbers(segment)))
            column += steps[0] if steps else 0
            if len(steps) < 4:
                yield line, column, -1, 0, 0
            else:
                file, source_line, source_column = (
                    file + steps[1],
                    source_line + steps[2],
                    source_column + steps[3],
                )
                yield line, column, file, source_line, source_column


def _numbers(segment: str) -> Iterator[int]:
    value = shift = 0
    for letter in segment:
        value, shift = value | (_DIGITS[letter] & _VALUE) << shift, shift + 5
        if not _DIGITS[letter] & _MORE:
            yield -(value >> 1) if value & 1 else value >> 1
            value = shift = 0
