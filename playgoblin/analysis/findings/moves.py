"""Knows a finding again after its function was renamed or moved, or its file was."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property

from playgoblin.analysis.checks.exception import key_of
from playgoblin.analysis.derived.error_places import from_c_sharp
from playgoblin.analysis.derived.errors import normalise
from playgoblin.analysis.findings.identity import digest
from playgoblin.analysis.findings.model import Finding, Site
from playgoblin.analysis.findings.occurrence import Occurrence
from playgoblin.protocol.code import Code
from playgoblin.protocol.events import Error
from playgoblin.protocol.excerpts import Excerpt
from playgoblin.protocol.project import Project
from playgoblin.protocol.traces import Frame

MAX_TWINS = 50
MAX_TRIED = 50
"""So many findings that say the same are told apart."""
LEAST_LIKENESS = 0.7
FAILING_LINE_SHARE = 0.6
"""How much of two excerpts' likeness comes from the failing line."""
CERTAIN, SAME_STATEMENT, SAME_NAME_OR_LINE = 3, 2, 0.5
"""Likenesses of a moved error, by their evidence. That of two excerpts is from 0 to 1."""

_AT = re.compile(r"^At (.+?):(\d{1,9})(?:, in (.+)\.$|\.)", re.MULTILINE)


class Moves:
    def __init__(self, code: Code | None = None, project: Project | None = None) -> None:
        """Takes the code and the project of tonight's build."""
        self._code = code if code and code.is_whole else None
        self._files = project.files if project else {}

    def site_of(self, place: Frame | None) -> Site | None:
        if place is None:
            return None
        key = self._statements.get((place.file, place.line), "")
        twins = sorted(self._holders.get(key, set()) - {_name(place)})
        return Site(place.file, place.function, place.line, key, twins[:MAX_TWINS])

    def pair(self, news: dict[int, Occurrence], olds: dict[int, Finding]) -> dict[int, int]:
        """Pairs moved errors with earlier findings that nothing else has paired. The most alike win."""
        alike: dict[tuple[str, str], list[tuple[int, Finding, Site]]] = {}
        for number, old in olds.items() if news else ():
            if site := old.site or _stored_site(old):
                alike.setdefault((old.type, _gist(old.title)), []).append((number, old, site))
        offers = [
            (-likeness, new, number)
            for new, seen in news.items()
            for number, old, site in alike.get((seen.type, _gist(seen.sighting.title)), [])[:MAX_TRIED]
            if (likeness := self._likeness(seen, old, site))
        ]
        pairs: dict[int, int] = {}
        taken: set[int] = set()
        for _, new, number in sorted(offers):
            if new not in pairs and number not in taken:
                pairs[new] = number
                taken.add(number)
        return pairs

    def _likeness(self, seen: Occurrence, old: Finding, was: Site) -> float:
        sighting = seen.sighting
        if (now := self.site_of(sighting.place)) is None:
            return 0
        if _c_sharp_key(old) == sighting.key:
            return CERTAIN
        if old.fingerprint not in (digest(f"{old.type}|{key}") for key in _keys_at(was, now, sighting.key)):
            return 0
        if not sighting.is_at_a_moment:
            return float(bool(self._files) and was.file not in self._files)
        if len(old.stack) > 1 and _without_lines(old.stack[:2]) == _without_lines(sighting.stack[:2]):
            return CERTAIN if old.site is None else 0  # An earlier release placed it in the wrapper.
        if _name(now) in was.twins or self._is_still_there(was):
            return 0
        around = _likeness_of(old.source, sighting.source)
        if was.statement and was.statement == now.statement:
            return SAME_STATEMENT + around
        if old.source and sighting.source:
            return around if around >= LEAST_LIKENESS else 0
        is_renamed = (was.file, was.line) == (now.file, now.line)
        is_moved = was.function == now.function != "" and _file_name(was) == _file_name(now)
        return SAME_NAME_OR_LINE if is_renamed or is_moved else 0

    def _is_still_there(self, was: Site) -> bool:
        if was.statement:
            return _name(was) in self._holders.get(was.statement, ())
        return _name(was) in self._functions

    @cached_property
    def _functions(self) -> set[str]:
        return {
            f"{function.script}:{function.name}" for function in (self._code.functions if self._code else ())
        }

    @cached_property
    def _statements(self) -> dict[tuple[str, int], str]:
        return {
            (function.script, statement.line): statement.key
            for function in (self._code.functions if self._code else ())
            for statement in function.statements
        }

    @cached_property
    def _holders(self) -> dict[str, set[str]]:
        holders: dict[str, set[str]] = {}
        for function in self._code.functions if self._code else ():
            for statement in function.statements:
                holders.setdefault(statement.key, set()).add(f"{function.script}:{function.name}")
        return holders


def _name(place: Site | Frame) -> str:
    """Names a function by its file, without the class that Godot puts before one that throws."""
    return f"{place.file}:{place.function.rpartition('.')[2]}"


def _file_name(site: Site) -> str:
    return posixpath.basename(site.file)


def _gist(title: str) -> str:
    """The first words of a title, without any name that a move could change."""
    return " ".join(re.sub(r"'.*?('|$)|\S+\.\w+", "", normalise(title)).split()[:3])


def _keys_at(was: Site, now: Site, key: str) -> Iterator[str]:
    """What the key would be at the old place. A message may name the script or the function too."""
    before, bar, after = key.rpartition(f"|{now.file}|")
    after = was.function if after == now.function else after
    renamed = before.replace(normalise(_file_name(now)), normalise(_file_name(was)))
    for words in (before, renamed, renamed.replace(f"'{now.function}'", f"'{was.function}'")) if bar else ():
        yield f"{words}|{was.file}|{after}"


def _stored_site(old: Finding) -> Site | None:
    """Reads a finding's site from its text, where earlier releases kept it."""
    found = [*_AT.finditer(old.detail)]
    return Site(found[-1][1], found[-1][3] or "", int(found[-1][2])) if found else None


def _c_sharp_key(old: Finding) -> str:
    """Makes today's key for a C# exception whose stack an earlier release kept in its message."""
    message, error = from_c_sharp(old.detail, Error()) if old.site is None else ("", Error())
    return key_of(message, error) if error.stack else ""


def _without_lines(stack: Sequence[str]) -> list[str]:
    return [frame.rpartition(":")[0] for frame in stack]


def _likeness_of(old: Excerpt | None, new: Excerpt | None) -> float:
    """Scores two excerpts from 0 to 1. The failing line counts for more than the lines around it."""
    if not (old and new):
        return 0
    failing_line = _ratio(_failing(old), _failing(new)) ** 4
    return FAILING_LINE_SHARE * failing_line + (1 - FAILING_LINE_SHARE) * _ratio(old.lines, new.lines)


def _failing(excerpt: Excerpt) -> Sequence[str]:
    return excerpt.lines[excerpt.line - excerpt.first_line :][:1]


def _ratio(old: Sequence[str], new: Sequence[str]) -> float:
    before, after = (re.findall(r"\w+|\S", " ".join(lines)[:2000]) for lines in (old, new))
    return SequenceMatcher(None, before, after, autojunk=False).ratio()
