"""Respells GDScript so that tree-sitter's grammar accepts all that Godot does.

Only the shape of the code matters to the parser. Names and texts are read from the real source afterwards.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass

COMMENT_OR_STRING = r"""#[^\n]*|(?P<quote>"{3}|'{3}|["'])(?:\\[\s\S]|[^\\])*?(?P=quote)"""

_COMMENTS_AND_STRINGS = re.compile(rf"(?:(?<!&)[&^](?=[\"']))?(?:{COMMENT_OR_STRING})")
_OLD_KEYWORDS = r"(?<![@\w])(?:(?:master|puppet|remote)(?:sync)?|export|onready|setget)\b"
_IN_PLACE: list[tuple[re.Pattern[str], Callable[[re.Match[str]], str]]] = [
    # Any letter may be in a name, a node's path may hold a unique name, and Godot 3's keywords are names.
    (re.compile(rf"[^\x00-\x7f]|(?<=[$/])%(?=\w)|{_OLD_KEYWORDS}"), lambda found: "_" * len(found[0])),
    # A continued line, which goes on past comments, and Windows' line ends.
    (re.compile(r"\\[ \t\r]*\n(?:[ \t\r]*\n)*|\r"), lambda found: " " * len(found[0])),
    # {"key" = value}
    (re.compile(r'"\s*=(?!=)'), lambda found: '":'.ljust(len(found[0]))),
    # The grammar has annotations only for variables, functions and classes.
    (
        re.compile(r"@warning_ignore\([^()\n]*\) +(?=signal|const|enum)"),
        lambda found: "pass;".ljust(len(found[0])),
    ),
]
"""Each keeps the length of what it replaces."""
_BLOCK_WITHIN_A_LINE = re.compile(r"[:;] *(?=(?:if|for|while|match)\b(?! *[.,)}]))")
_OTHER_BRANCH = re.compile(r"(?:elif|else)\b")


@dataclass(frozen=True)
class Respelled:
    text: bytes
    _insertions: list[int]
    """Where in the text each insertion ends."""
    _added: list[int]
    """How much has been inserted up to there."""

    def in_source(self, offset: int) -> int:
        passed = bisect_right(self._insertions, offset)
        return offset - self._added[passed - 1] if passed else offset


def respelled(source: str) -> Respelled:
    text = _COMMENTS_AND_STRINGS.sub(_blanked, source)
    for pattern, replacement in _IN_PLACE:
        text = pattern.sub(replacement, text)
    parts, ends, added, done, total = [], [], [], 0, 0
    for offset, inserted in _line_breaks(text):
        parts += [text[done:offset], inserted]
        done, total = offset, total + len(inserted)
        ends.append(offset + total)
        added.append(total)
    return Respelled("".join([*parts, text[done:], "\n"]).encode("ascii"), ends, added)


def _blanked(found: re.Match[str]) -> str:
    if not found["quote"]:
        return " " * len(found[0])
    return '"' + "_" * (len(found[0]) - 2) + '"'


def _line_breaks(text: str) -> list[tuple[int, str]]:
    """Gives an `if`, a loop or a `match` a line of its own, where it follows a colon or a semicolon."""
    if not _BLOCK_WITHIN_A_LINE.search(text):
        return []
    breaks: list[tuple[int, str]] = []
    deepened: dict[str, str] = {}
    """By the indent of a line that was broken, what its `else` needs besides."""
    start = 0
    for line in text.split("\n"):
        if code := line.lstrip(" \t"):
            indent = line[: len(line) - len(code)]
            deepened = {outer: more for outer, more in deepened.items() if len(outer) <= len(indent)}
            more = deepened.pop(indent, "")
            if not _OTHER_BRANCH.match(code):
                more = ""
            elif more:
                breaks.append((start + len(indent), more))
            for found in _BLOCK_WITHIN_A_LINE.finditer(line):
                if found[0].startswith(":"):
                    more += " "
                breaks.append((start + found.end(), f"\n{indent}{more}"))
            if more:
                deepened[indent] = more
        start += len(line) + 1
    return breaks
