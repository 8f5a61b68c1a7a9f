"""Follows a statement from the build that had a fault into another build."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

from playgoblin.protocol.code import Code, OutlinedFunction, OutlinedStatement

LEAST_LIKENESS = 0.5
"""Of a function's statements, this share must be left for it to be known again in another script."""


class CodePlace(NamedTuple):
    """A statement of an outline, by its number within its function."""

    function: OutlinedFunction
    number: int

    @property
    def statement(self) -> OutlinedStatement:
        return self.function.statements[self.number]

    def __str__(self) -> str:
        return f"{self.function.script}:{self.statement.line}"


def places_in(function: OutlinedFunction) -> list[CodePlace]:
    return [CodePlace(function, number) for number in range(len(function.statements))]


def place_at(
    functions: Iterable[OutlinedFunction], script: str, line: int, *, innermost: bool = False
) -> CodePlace | None:
    """The statement that holds this line. One line may hold several, such as a call and its lambda."""
    in_script = (function for function in functions if function.script == script)
    begun = [function for function in in_script if function.statements[0].line <= line]
    if not begun:
        return None
    last = max(begun, key=lambda function: function.statements[0].line)
    start = max(statement.line for statement in last.statements if statement.line <= line)
    on_the_line = [place for place in places_in(last) if place.statement.line == start]
    return on_the_line[-1] if innermost else on_the_line[0]


class BuildDiff:
    def __init__(self, old: Code, new: Code) -> None:
        self.is_same_source = old.sources == new.sources
        self._new: dict[tuple[str, str], list[OutlinedFunction]] = {}
        for function in new.functions:
            self._new.setdefault((function.script, function.name), []).append(function)
        known = {(function.script, function.name) for function in old.functions}
        self._added = [
            function for function in new.functions if (function.script, function.name) not in known
        ]
        self.successor = cache(self._successor)
        self._alignment = cache(self._align)

    def unchanged(self, old: CodePlace) -> CodePlace | None:
        """The same statement, though its function was renamed, moved or split."""
        if heir := self.successor(old.function):
            for first, first_now, size in self._alignment(old.function, heir).get_matching_blocks():
                if first <= old.number < first + size:
                    return CodePlace(heir, first_now + old.number - first)
            if moved := [place for place in self.written_anew(old.function) if _is_like(place, old)]:
                return moved[0]
        homes = (function for function in self._added if function.script == old.function.script)
        places = (place for function in homes for place in places_in(function))
        return next((place for place in places if _is_like(place, old)), None)

    def replacements(self, old: CodePlace) -> list[CodePlace]:
        """What stands where this statement stood."""
        if heir := self.successor(old.function):
            for _, first, end, first_now, end_now in self._alignment(old.function, heir).get_opcodes():
                if first <= old.number < end:
                    return [CodePlace(heir, number) for number in range(first_now, end_now)]
        return []

    def written_anew(self, old: OutlinedFunction) -> list[CodePlace]:
        """The statements of its successor that it did not have."""
        return [place for _, news in self.changes(old) for place in news]

    def changes(self, old: OutlinedFunction) -> list[tuple[list[CodePlace], list[CodePlace]]]:
        """Each row of its statements that was changed, with what its successor has there."""
        if (heir := self.successor(old)) is None:
            return []
        olds, news = places_in(old), places_in(heir)
        return [
            (olds[first:end], news[first_now:end_now])
            for kind, first, end, first_now, end_now in self._alignment(old, heir).get_opcodes()
            if kind != "equal"
        ]

    def _successor(self, old: OutlinedFunction) -> OutlinedFunction | None:
        def likeness(function: OutlinedFunction) -> float:
            return self._align(old, function).ratio()

        if same_name := self._new.get((old.script, old.name)):
            return max(same_name, key=likeness) if len(same_name) > 1 else same_name[0]
        near = (new for new in self._added if new.script == old.script or likeness(new) >= LEAST_LIKENESS)
        return max(near, key=lambda new: (likeness(new), new.name == old.name), default=None)

    @staticmethod
    def _align(old: OutlinedFunction, new: OutlinedFunction) -> SequenceMatcher[str]:
        before, after = ([statement.key for statement in function.statements] for function in (old, new))
        return SequenceMatcher(None, before, after, autojunk=False)


def _is_like(one: CodePlace, other: CodePlace) -> bool:
    return one.statement.key == other.statement.key
