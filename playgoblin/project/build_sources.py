"""A build's sources, in the shape in which those of two builds are compared."""

import filecmp
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

MAX_TEXT_BYTES = 4 << 20
"""A larger data file is taken as a whole, like a picture."""
_LARGE_BYTES = 1 << 20
_STRING_OR_COMMENT = re.compile(
    r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(//[^\n]*|/\*.*?\*/)""", re.DOTALL
)


class Passage(NamedTuple):
    """A statement without those inside it, a signature, a declaration, a property or a line of data."""

    text: str
    """As it is written, with its line breaks and without comments. Its spacing does not count."""
    line: int
    block: int | None = None
    """The one that it runs in, by the number that the writer gives it. A signature has the first."""
    depth: int = 0
    """How many statements or signatures it lies in."""
    node: str = ""
    is_verbatim: bool = False
    """Its spacing counts, as in a level that is drawn in letters."""
    references: tuple[tuple[str, str, int], ...] = ()
    """Of each file that it names by an id: the id, the file, and the line that ties them."""


class Part(NamedTuple):
    """Passages whose order counts. The order of a file's parts does not."""

    key: str
    """What finds it again in the other build's file, such as `Shop.buy`. Parts with one key are joined."""
    passages: Sequence[Passage]
    function: str = ""
    """If it is one. Its first passage is then its signature."""


class BuildSources:
    """An engine's subclass reads code and scenes. Only the files that differ are ever asked about."""

    def __init__(self, files: Mapping[str, Path], texts: Mapping[str, str] | None = None) -> None:
        self.files = files
        """By the names that the engine gives them."""
        self.texts = texts or {}
        """Those of the files in which names can be declared. They count instead of what is on disk."""

    def parts(self, file: str) -> Sequence[Part] | None:
        """None for a file that has no lines."""
        text = self.text_of(file)
        return None if text is None else [lines_of(text, is_verbatim=not file.endswith(".json"))]

    def declared_in(self, file: str) -> Collection[str]:
        """The names that it gives to what a play can show: members, functions, nodes. No local variables."""
        return ()

    def files_by_id(self) -> Mapping[str, str]:
        """By the ids that the engine gives them, which outlast a move."""
        return {}

    def is_used(self, file: str) -> bool:
        """Whether the game may load it. Any doubt means yes."""
        return True

    def has_same_settings(self, file: str, other: "BuildSources", other_file: str) -> bool:
        """Whether the two are imported alike."""
        return True

    def is_same(self, file: str, other: "BuildSources", other_file: str) -> bool:
        if file in self.texts and other_file in other.texts:
            return self.texts[file] == other.texts[other_file]
        return are_same_files(self.files[file], other.files[other_file])

    def text_of(self, file: str) -> str | None:
        """With plain line ends. None if it is no text, or too long."""
        if (text := self.texts.get(file)) is None:
            try:
                if self.files[file].stat().st_size > MAX_TEXT_BYTES:
                    return None
                text = self.files[file].read_bytes().decode("utf-8-sig")
            except (OSError, UnicodeDecodeError):
                return None
        return None if "\0" in text else text.replace("\r\n", "\n")


def are_same_files(one: Path, other: Path) -> bool:
    """Large ones of one size and time are copies of each other, and are not read."""
    try:
        filecmp.clear_cache()  # It goes by sizes and times too.
        return filecmp.cmp(one, other, shallow=one.stat().st_size >= _LARGE_BYTES)
    except OSError:
        return False


def lines_of(text: str, *, is_verbatim: bool = False) -> Part:
    """A file that is compared line by line."""
    lines = enumerate(text.rstrip("\n").split("\n"), 1)
    kept = ((number, line) for number, line in lines if is_verbatim or line.strip())
    return Part("", [Passage(line, number, is_verbatim=is_verbatim) for number, line in kept])


def without_c_comments(text: str) -> str:
    return blanked(text, (found.span() for found in _STRING_OR_COMMENT.finditer(text) if found[1]))


def blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """With spaces in the place of those spans, so that offsets and lines stay as they are."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > (start := max(start, done)):
            pieces += [text[done:start], "\n".join(" " * len(line) for line in text[start:end].split("\n"))]
            done = end
    return "".join([*pieces, text[done:]])
