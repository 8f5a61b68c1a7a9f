"""A project's scripts as statements within functions. Each is parsed when it is first asked for."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from playgoblin.project.godot.files import address_of, project_files, read_settings
from playgoblin.project.godot.gdscript import outline
from playgoblin.project.godot.tracing.expressions import Assignment, Words, arguments_at, assignment, words_of

MAX_SCRIPT_BYTES = 2 << 20

_DECLARATION = re.compile(r"^((?:@\w+(?:\(.*?\))? +|static +)*)((?:var|const) .*(?:\n[ \t\])}].*)*)", re.M)
_HEADER = re.compile(r"\bfunc +(\w+) *(?=\()")
_OPENS_A_BRANCH = ("if", "elif", "else", "while", "match")


@dataclass(eq=False)
class Function:
    script: str
    name: str
    parameters: dict[str, str]
    """With their types."""
    lines: list["Line"] = field(default_factory=list)

    @property
    def is_of_declarations(self) -> bool:
        return self.name.startswith("@")

    @property
    def runs_at_start(self) -> bool:
        return self.is_of_declarations or self.name in ("_init", "_enter_tree", "_ready")


class Reason(NamedTuple):
    test: "Line"
    holds: bool


@dataclass(eq=False)
class Line:
    """One statement."""

    function: Function
    number: int
    words: Words
    index: int
    """Within its function."""
    parent: "Line | None" = None
    """The branch, loop or lambda that it lies in."""

    @property
    def place(self) -> str:
        return f"{self.function.script}:{self.number}"

    @cached_property
    def assigned(self) -> Assignment | None:
        return assignment(self.words)

    @property
    def later(self) -> list["Line"]:
        """What may run after it, which the other branches of its own tests do not."""
        own = set(self.around())
        lines = self.function.lines[self.index + 1 :]
        others = {
            line
            for line in lines
            if (line.words[0] in ("elif", "else") and own.intersection(line._with_alternatives()))
            or (line.parent in own and line.parent and line.parent.words[0] == "match")
        }
        return [line for line in lines if others.isdisjoint((line, *line.around()))]

    @property
    def is_test(self) -> bool:
        return self.words[0] in _OPENS_A_BRANCH

    def around(self) -> Iterator["Line"]:
        """From the inside out."""
        if self.parent:
            yield self.parent
            yield from self.parent.around()

    def tests(self) -> list["Line"]:
        """Those that decide whether it runs. Outside any branch, that is a way out just before it."""
        found = [test for parent in self.around() if parent.is_test for test in parent._with_alternatives()]
        before = self.function.lines[self.index - 1] if self.index else None
        if not found and before and before.words[0] == "return" and before.parent is not self.parent:
            return before.tests()
        return found

    def reason(self) -> Reason | None:
        """The nearest of those, and how it came out."""
        test = next((own for own in self.tests() if own.words[0] != "else"), None)
        return Reason(test, test in self.around()) if test else None

    def _with_alternatives(self) -> Iterator["Line"]:
        for line in reversed(self.function.lines[: self.index + 1]):
            if line.parent is self.parent:
                yield line
                if line.words[0] not in ("elif", "else"):
                    return


class Scripts:
    def __init__(self, project: Path) -> None:
        self.project = project
        self.functions = cache(self._functions)
        self.lines = cache(self._lines)
        self.defining = cache(self._defining)
        self.family = cache(self._family)

    @cached_property
    def files(self) -> dict[str, Path]:
        return {address_of(self.project, path): path for path in project_files(self.project)}

    @cached_property
    def texts(self) -> dict[str, str]:
        return {
            name: path.read_text(encoding="utf-8-sig", errors="replace")
            for name, path in self.files.items()
            if path.suffix == ".gd" and path.is_file() and path.stat().st_size <= MAX_SCRIPT_BYTES
        }

    def scene_texts(self) -> Iterator[str]:
        scenes = (path for path in self.files.values() if path.suffix == ".tscn" and path.is_file())
        return (path.read_text(encoding="utf-8", errors="replace") for path in scenes)

    @cached_property
    def named(self) -> dict[str, str]:
        """The script of each class and autoload."""
        autoloads = re.findall(r'^(\w+)="\*?(res://.+\.gd)"', read_settings(self.project), re.M)
        return dict(autoloads) | {
            name: script
            for script, text in self.texts.items()
            for name in re.findall(r"^class_name +(\w+)", text, re.M)
        }

    def at(self, script: str, number: int) -> list[Line]:
        """The statements that begin on the line, or the one that goes on over it."""
        lines = self.lines(script)
        end = bisect_right(lines, number, key=lambda line: line.number)
        return (
            lines[bisect_right(lines, lines[end - 1].number - 1, key=lambda line: line.number) : end]
            if end
            else []
        )

    def owner(self, script: str | None, name: str) -> str | None:
        """The script that defines a member: this or a base of it. With none, the only one in the project."""
        defining = self.defining(name)
        if script is None:
            return defining[0] if len(defining) == 1 else None
        return next((base for base in self.family(script) if base in defining), None)

    def _defining(self, name: str) -> list[str]:
        pattern = re.compile(rf"^(?!\s|#).*?\b(?:var|const|func|signal) +{re.escape(name)}\b", re.M)
        return [script for script, text in self.texts.items() if name in text and pattern.search(text)]

    def _family(self, script: str) -> list[str]:
        family = [script]
        while found := re.search(
            r'^(?:class_name +\w+ +)?extends +"?([^\s"]+)', self.texts.get(family[-1], ""), re.M
        ):
            if (base := self.named.get(found[1], found[1])) in family:
                break
            family.append(base)
        return family

    def _lines(self, script: str) -> list[Line]:
        lines = (line for function in self.functions(script) for line in function.lines)
        return sorted(lines, key=lambda line: line.number)

    def _functions(self, script: str) -> list[Function]:
        text = self.texts.get(script, "")
        found, rows = outline(script, text, 0), text.split("\n")
        headers = [(number, header) for number, row in enumerate(rows, 1) if (header := _HEADER.search(row))]
        functions = _declarations(script, text)
        for outlined in found.functions if found else ():
            first = outlined.statements[0].line
            number, header = next(
                (own for own in reversed(headers) if own[0] <= first and own[1][1] == outlined.name),
                (0, None),
            )
            parameters = _parameters("\n".join(rows[number - 1 : first])[header.end() :]) if header else {}
            functions.append(function := Function(script, outlined.name, parameters))
            for statement in outlined.statements:
                _add(function, statement.line, words_of(statement.text), rows)
        return functions


def lambda_parameters(line: Line) -> list[str]:
    if "func" not in line.words or "(" not in (rest := line.words[line.words.index("func") :]):
        return []
    return [words[0] for words in arguments_at(rest, rest.index("("))[0] if words]


def _parameters(text: str) -> dict[str, str]:
    declared = arguments_at(words_of(text), 0)[0]
    return {
        words[0]: words[2] if words[1:2] == (":",) and len(words) > 2 else "" for words in declared if words
    }


def _add(function: Function, number: int, words: Words, rows: list[str]) -> None:
    def indent(row: int) -> int:
        return len(rows[row - 1]) - len(rows[row - 1].lstrip())

    parent = function.lines[-1] if function.lines else None
    while parent and not (
        parent.words[-1] == ":" and (parent.number == number or indent(parent.number) < indent(number))
    ):
        parent = parent.parent
    if words:
        function.lines.append(Line(function, number, words, len(function.lines), parent))


def _declarations(script: str, text: str) -> list[Function]:
    """Godot runs them as two functions: when the object is made, and when it is ready."""
    made, ready = Function(script, "@new", {}), Function(script, "@ready", {})
    number, counted = 1, 0
    for found in _DECLARATION.finditer(text):
        number, counted = number + text.count("\n", counted, found.start()), found.start()
        function = ready if "@onready" in found[1] else made
        without_accessors = re.split(r":\s*(?:#.*\s*)?[gs]et\b", found[2])[0]
        function.lines.append(Line(function, number, words_of(without_accessors), len(function.lines)))
    return [made, ready]
