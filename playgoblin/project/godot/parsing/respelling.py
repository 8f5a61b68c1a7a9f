"""Respells GDScript so that tree-sitter's grammar accepts all that Godot does.

Only the shape of the code matters to the parser. Names and texts are read from the real source afterwards.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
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
    # $Node/"Other node"
    (re.compile(r'\$[\w/]*/"[\w/"]*'), lambda found: "$".ljust(len(found[0]), "_")),
    # A semicolon with nothing after it.
    (re.compile(r";(?=[ \t;]*$)", re.M), lambda found: " "),
]
"""Each keeps the length of what it replaces."""
_BLOCK_WITHIN_A_LINE = re.compile(
    r"[:;] *(?=(?:if|for|while|match)\b(?! *[.,)}]))|; *(?=(?:enum|class|func|static +func)\b)"
)
_BRACKET_OR_COLON = re.compile(r"(?P<typed>\b(?:var|const|for) +\w+ *:)|[(\[{]|[)\]}]|: *")
_ANNOTATION = re.compile(r"@\w++(?:\([^()]*\))?+[ \t]*+")
_LEADING_ANNOTATIONS = re.compile(
    rf"^([ \t]*)(?:{_ANNOTATION.pattern})++(?!(?:var|func|static|class)\b)(?=[\w$%])", re.M
)
"""The grammar has annotations on the same line only for variables, functions and classes."""
_EMPTY_ENUM = re.compile(r"\benum\b[\w\s]*\{(?=\s*\})")
_MATCH = re.compile(r"^([ \t]*)match\b.*:\s*\n(\1[ \t]+)(?:.*\n(?:\s*\n)*\2)*.*", re.M)
"""With its branches. The groups are its indent and theirs."""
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
    text = _MATCH.sub(_with_pass_as_a_branch, text)
    insertions = [*_line_breaks(text), *_breaks_after_annotations(text)]
    insertions += [(found.end(), "_") for found in _EMPTY_ENUM.finditer(text)]
    parts, ends, added, done, total = [], [], [], 0, 0
    for offset, inserted in sorted(insertions):
        parts += [text[done:offset], inserted]
        done, total = offset, total + len(inserted)
        ends.append(offset + total)
        added.append(total)
    return Respelled("".join([*parts, text[done:], "\n"]).encode("ascii"), ends, added)


def _blanked(found: re.Match[str]) -> str:
    if not found["quote"]:
        return " " * len(found[0])
    return '"' + "_" * (len(found[0]) - 2) + '"'


def _with_pass_as_a_branch(match: re.Match[str]) -> str:
    """A `match` may hold a `pass` in place of a branch. The parser leaves the stand-in out again."""
    header, branches = match[0].split("\n", 1)
    branches = re.sub(rf"^{match[2]}pass\b", f"{match[2]}_: _", branches, flags=re.M)
    return f"{header}\n{_MATCH.sub(_with_pass_as_a_branch, branches)}"


def _breaks_after_annotations(text: str) -> Iterator[tuple[int, str]]:
    for leading in _LEADING_ANNOTATIONS.finditer(text):
        for annotation in _ANNOTATION.finditer(text, *leading.span()):
            yield annotation.end(), f"\n{leading[1]}"


def _breaks_within(line: str) -> list[tuple[int, bool]]:
    """Where the line is broken, and whether a body begins there.

    A body that begins on its header's line takes all the rest of it, also after a semicolon.
    """
    breaks = {}
    for block in _BLOCK_WITHIN_A_LINE.finditer(line):
        breaks[block.end()] = block[0].startswith(":")
        if block[0].startswith(";"):
            breaks |= dict.fromkeys(_bodies_open_at(line, block.start()), True)
    return sorted(breaks.items())


def _bodies_open_at(line: str, offset: int) -> list[int]:
    """The starts of those that begin on the line, within the same brackets."""
    by_bracket: list[list[int]] = [[]]
    for found in _BRACKET_OR_COLON.finditer(line, 0, offset):
        if found[0].startswith(":"):
            by_bracket[-1].append(found.end())
        elif found[0] in "([{":
            by_bracket.append([])
        elif not found["typed"]:
            by_bracket = by_bracket[:-1] or [[]]
    return by_bracket[-1]


def _line_breaks(text: str) -> list[tuple[int, str]]:
    """Gives whatever has a body a line of its own, where it follows a colon or a semicolon."""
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
            for offset, begins_a_body in _breaks_within(line):
                if begins_a_body:
                    more += " "
                breaks.append((start + offset, f"\n{indent}{more}"))
            if more:
                deepened[indent] = more
        start += len(line) + 1
    return breaks
