"""Makes game text fit to be published: no secret, no home path, no mention, no link and no marker."""

import re
from collections.abc import Iterable

from playgoblin.analysis.derived.words import one_line, printable
from playgoblin.report.render import inert, markdown_text, unlinked


def plain(text: str, limit: int = 200) -> str:
    """Makes game text safe for a title or a log, where nothing is markup."""
    return unlinked(printable(one_line(text, limit)))


def prose(text: str, limit: int = 2000) -> str:
    return markdown_text(one_line(text, limit))


def span(text: str, limit: int = 200) -> str:
    line = _as_code(text, limit)
    return f"{_ticks(line, 1)} {line} {_ticks(line, 1)}" if "`" in line else f"`{line or ' '}`"


def fence(lines: list[str], limit: int = 200) -> str:
    return _fenced(_as_code(line, limit) for line in lines)


def listing(lines: list[str]) -> str:
    """An excerpt of source code, with its indentation. Excerpts are scrubbed as they are read."""
    return _fenced(inert(line[:250]) for line in lines[:20])


def _fenced(lines: Iterable[str]) -> str:
    text = "\n".join(lines)
    return f"{_ticks(text, 3)}text\n{text}\n{_ticks(text, 3)}"


def _as_code(text: str, limit: int) -> str:
    """Makes game text safe inside code formatting.

    A reply by email drops code formatting, and would bring a mention back to life.
    """
    return inert(one_line(text, limit))


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
