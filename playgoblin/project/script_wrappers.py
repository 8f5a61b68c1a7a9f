"""Finds the wrappers on a stack of JavaScript or C#: the line at fault is the one that spells the message."""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from playgoblin.analysis.derived.error_places import WRAPPERS_DEEP, placed_errors
from playgoblin.project.excerpts import LONGEST_LINE, code_file, text_of
from playgoblin.protocol.events import Error, Event
from playgoblin.protocol.run import Run
from playgoblin.protocol.traces import Frame, Trace

_SCRIPTS = (".js", ".mjs", ".jsx", ".ts", ".tsx", ".html", ".cs")
_TEXT = re.compile(r"""(["'`])((?:\\.|[^\\])*?)\1""")
_WORD = re.compile(r"[^\W\d_]{2,}")
_KIND = re.compile(r"^[\w.]*(Error|Exception): ")


def wrappers_in(project: Path, run: Run) -> dict[int, Trace]:
    lines_of = cache(partial(_lines, project))
    firsts = {(event.detail, *event.data.stack): event for event in reversed(placed_errors(run))}
    return {
        event.seq: Trace(wrappers=count) for event in firsts.values() if (count := _count(event, lines_of))
    }


def _count(event: Event[Error], lines_of: Callable[[str], list[str]]) -> int:
    """The number of the first frame whose line spells at least half of the message's words."""
    said = set(_WORD.findall(_KIND.sub("", event.detail[:1000])))
    for number, frame in enumerate(map(Frame.parse, event.data.stack[:WRAPPERS_DEEP])):
        line = "".join(lines_of(frame.file)[frame.line - 1 : frame.line]) if frame else ""
        is_a_slip = number == 0 and event.data.kind == "exception" and not re.search(r"\bthrow\b", line)
        if not line or len(line) > LONGEST_LINE or is_a_slip:
            return 0
        spelt = {word for _, text in _TEXT.findall(line) for word in _WORD.findall(text)}
        if said and 2 * len(said & spelt) >= len(said):
            return number
    return 0


def _lines(project: Path, file: str) -> list[str]:
    path = code_file(project, file)
    return text_of(path).split("\n") if path and path.suffix in _SCRIPTS else []
