"""Who reads, writes and calls each name in a project's scripts."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.scripts import Script, Statement
from playgoblin.project.godot.syntax import Expression, Index, Member, Name, StringLiteral

Access = Literal["read", "write", "change", "call", "text"]
"""A change writes to a part of it, as `a.b = 1` and `a[0] = 1` do to `a`. A text only spells the name."""


class Usage(NamedTuple):
    name: str
    access: Access
    expression: Name | Member | StringLiteral
    statement: Statement


class Usages:
    """By name alone. `Names.definition` tells which of several members a usage means, where that is known."""

    def __init__(self, project: GodotProject) -> None:
        self._project = project
        self._by_script: dict[Script, dict[str, list[Usage]]] = {}
        self._by_name: dict[str, list[Usage]] = {}

    def of(self, name: str, *accesses: Access) -> list[Usage]:
        if name not in self._by_name:
            scripts = self._project.scripts(naming=[name])
            self._by_name[name] = [usage for script in scripts for usage in self.within(script).get(name, ())]
        return [usage for usage in self._by_name[name] if not accesses or usage.access in accesses]

    def within(self, script: Script) -> dict[str, list[Usage]]:
        if script not in self._by_script:
            by_name = defaultdict(list)
            for statement in script.statements:
                for usage in usages_in(statement):
                    by_name[usage.name].append(usage)
            self._by_script[script] = dict(by_name)
        return self._by_script[script]


def usages_in(statement: Statement) -> Iterator[Usage]:
    accesses: dict[Expression, Access] = {call.callee: "call" for call in statement.calls()}
    if target := statement.target:
        accesses[target] = "write"
        while isinstance(target, Member | Index):
            accesses[target := target.owner] = "change"
    for expression in statement.expressions:
        if isinstance(expression, Name | Member):
            yield Usage(expression.name, accesses.get(expression, "read"), expression, statement)
        elif isinstance(expression, StringLiteral):
            yield Usage(expression.value, "text", expression, statement)
