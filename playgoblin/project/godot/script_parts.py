"""Divides a script into the parts by which it is compared with another build's."""

import re
from collections.abc import Iterator, Mapping

from playgoblin.project.build_sources import Part, Passage, blanked
from playgoblin.project.godot.parsing.respelling import COMMENT_OR_STRING
from playgoblin.project.godot.scripts import Function, Script, Statement
from playgoblin.project.godot.syntax import StringLiteral

_COMMENT_OR_STRING = re.compile(COMMENT_OR_STRING)
_LINE_END_OR_NESTING = re.compile(rf"{COMMENT_OR_STRING}|\\\r?\n|[()\[\]{{}}\n]")
_FOR_THE_EDITOR = re.compile(
    r"""@(?:icon|warning_ignore\w*|export_(?:group|subgroup|category))\s*\((?:"[^"]*"|[^()"])*\)"""
)
_NAMED = re.compile(r"(?:enum|signal|class)\s+\w+|class_name|extends|[sg]et\b")
_CLASS_AND_BASE = re.compile(r"(class_name\s+\w+)\s+(extends\b.*)", re.DOTALL)
_ADDED_GROUP = re.compile(r"""add_to_group\(\s*&?["']([^"'\n]+)""")


def parts_of_script(script: Script, blocks: Mapping[Statement, int]) -> list[Part]:
    """One for each function and each declaration."""
    return list(_Divider(script, blocks).parts())


def names_in_script(script: Script) -> set[str]:
    """Its classes, their members, and the groups that it adds nodes to."""
    names = set(_ADDED_GROUP.findall(script.source))
    for owner in script.classes:
        names |= {owner.name, *owner.variables, *owner.functions, *owner.signals}
        names.update(value for variable in owner.variables.values() for value in variable.enum_values)
    return {name for name in names if name and not name.startswith("@")}


class _Divider:
    def __init__(self, script: Script, blocks: Mapping[Statement, int]) -> None:
        self._script, self._blocks = script, blocks
        comments = (
            found.span() for found in _COMMENT_OR_STRING.finditer(script.source) if not found["quote"]
        )
        code = blanked(script.source, comments)
        self._code = blanked(code, (found.span() for found in _FOR_THE_EDITOR.finditer(code)))
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", script.source)), len(code)]

    def parts(self) -> Iterator[Part]:
        taken = list[tuple[int, int]](self._script.unread)
        for function in self._script.functions:
            owner = f"{function.owner.name}." if function.owner.outer else ""
            if function.kind == "declarations":
                for statement in function.body:
                    name = statement.variable.name if statement.variable else ""
                    taken.append((statement.annotated_start, statement.end))
                    yield Part(f"var {owner}{name}", list(self._passages([statement], 0)))
            else:
                yield self._function(function, owner, taken)
        yield from self._other_declarations(blanked(self._code, taken))
        for start, end in self._script.unread:
            lines = enumerate(self._code[start:end].split("\n"), self._script.line_at(start))
            passages = [Passage(text, line, None, len(text) - len(text.lstrip())) for line, text in lines]
            yield Part("unread", [passage for passage in passages if passage.text.strip()])

    def _function(self, function: Function, owner: str, taken: list[tuple[int, int]]) -> Part:
        start, body = self._line_starts[function.line - 1], function.body
        end = body[0].annotated_start if body else self._line_starts[function.line]
        taken.append((start, body[-1].end if body else end))
        block = self._blocks.get(body[0]) if body else None
        signature = Passage(self._code[start:end].strip(), function.line, block)
        # With spaces, so that a property's new name is found in that of its setter.
        name = function.name if function.kind == "method" else " ".join(function.name.rsplit("_", 1))
        return Part(f"func {owner}{name}", [signature, *self._passages(body, 1)], function.name)

    def _passages(self, body: list[Statement], depth: int) -> Iterator[Passage]:
        for statement in body:
            is_text = statement.kind == "expression" and isinstance(statement.value, StringLiteral)
            if (is_text or statement.kind == "pass") and len(body) > 1:
                continue
            bodies = [*(function.body for function in statement.lambdas()), statement.body]
            start = statement.annotated_start
            inner = [(each[0].annotated_start - start, each[-1].end - start) for each in bodies if each]
            text = blanked(self._code[start : statement.end], inner)
            line = self._script.line_at(start + len(text) - len(text.lstrip()))
            yield Passage(text.strip(), line, self._blocks.get(statement), depth)
            for each in bodies:
                yield from self._passages(each, depth + 1)

    def _other_declarations(self, rest: str) -> Iterator[Part]:
        """Enums, signals, bases, and annotations on lines of their own."""
        start, depth = 0, 0
        for found in _LINE_END_OR_NESTING.finditer(rest + "\n"):
            if found[0] in "([{":
                depth += 1
            elif found[0] in ")]}":
                depth = max(0, depth - 1)
            elif found[0] == "\n" and not depth:
                text = rest[start : found.start()].strip().strip(";")
                if text and not _COMMENT_OR_STRING.fullmatch(text):
                    both = _CLASS_AND_BASE.fullmatch(text)
                    for each in both.groups() if both else (text,):
                        key = " ".join((named[0] if (named := _NAMED.match(each)) else each).split())
                        yield Part(key, [Passage(each, self._script.line_at(start))])
                start = found.end()
