"""Works out what an expression may be, by following constants and variables back to what they were given."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from playgoblin.project.godot.names import Definition, Names
from playgoblin.project.godot.reach.built_texts import ANYTHING, template_of
from playgoblin.project.godot.scripts import Function, Statement, Variable
from playgoblin.project.godot.syntax import (
    ArrayLiteral,
    Binary,
    Call,
    Conditional,
    DictionaryLiteral,
    Expression,
    Index,
    Member,
    Name,
    NodeLookup,
)
from playgoblin.project.godot.usages import Usages, usages_in

MAX_DEPTH = 12
"""So many steps are followed, which also ends a circle such as `a = a.get_parent()`."""

CONVERSIONS = ("NodePath", "StringName", "String", "str", "globalize_path")
LOOK_UP_A_NODE = ("get_node", "get_node_or_null")


class Located(NamedTuple):
    """An expression, with the statement that gives its names their meaning."""

    expression: Expression
    statement: Statement

    def at(self, expression: Expression) -> "Located":
        """Another expression of the same statement."""
        return Located(expression, self.statement)

    @property
    def line(self) -> int:
        return self.statement.script.line_at(self.expression.start)


def is_unknown(spelling: str) -> bool:
    return not spelling.strip(ANYTHING)


class ValueFinder:
    def __init__(self, names: Names, usages: Usages) -> None:
        self.names = names
        self.usages = usages
        self._origins: dict[Expression, list[Located]] = {}

    def calls(self, *names: str) -> Iterator[tuple[Call, Located]]:
        """Each call of a function with one of those names, in the whole project."""
        for name in names:
            for usage in self.usages.of(name, "call"):
                call = next(call for call in usage.statement.calls() if call.callee is usage.expression)
                yield call, Located(call, usage.statement)

    def variable_at(self, located: Located) -> Definition | None:
        definition = self.names.definition(*located)
        return definition if definition and isinstance(definition.member, Variable) else None

    def occurrences(self, variable: Definition) -> Iterator[tuple[str, Located]]:
        """Each usage that may mean the variable, with its kind of access."""
        name, home = variable.member.name, variable.declared_in
        if home is None:
            usages = self.usages.of(name)
        else:
            function = home if isinstance(home, Function) else home.function
            usages = [
                usage for each in function.statements() for usage in usages_in(each) if usage.name == name
            ]
        for usage in usages:
            meant = self.names.definition(usage.expression, usage.statement)
            may_be_member = home is None and isinstance(usage.expression, Member)
            if meant.member is variable.member if meant else may_be_member:
                yield usage.access, Located(usage.expression, usage.statement)

    def origins(self, located: Located) -> list[Located]:
        """The expressions that give it its value. A name among them has a value that is not known."""
        if located.expression not in self._origins:
            found, seen, queue = [], {located}, [located]
            for step in queue:
                for source in self._sources(step):
                    if source == step:
                        found.append(step)
                    elif source not in seen:
                        seen.add(source)
                        queue.append(source)
            self._origins[located.expression] = found or [located]
        return self._origins[located.expression]

    def spellings(self, located: Located) -> set[str]:
        """The texts that it may be, with ANYTHING for each piece that is not known."""
        return {template_of(*origin, self.names) for origin in self.origins(located)}

    def text(self, located: Located) -> str:
        """The one text that it always is. Empty where there is none."""
        first, *others = self.spellings(located)
        return "" if others or ANYTHING in first else first

    def node_path(self, located: Located, depth: int = 0) -> str:
        """The path from its script's node to the node that it always is. Empty where that is not known."""
        origin, *others = self.origins(located)
        family = self.names.family(located.statement.function.owner)
        if others or depth > MAX_DEPTH or origin.statement.function.owner not in family:
            return ""
        match origin.expression:
            case Name(name="self"):
                return "."
            case NodeLookup(path=path):
                return path
            case Call(name="get_parent") as call:
                step = ".."
            case Call(name=name, arguments=(path,)) as call if name in LOOK_UP_A_NODE:
                step = self.text(origin.at(path))
            case _:
                return ""
        start = self.node_path(origin.at(call.owner), depth + 1) if call.owner else "."
        if not (start and step):
            return ""
        return step if start == "." else posixpath.join(start, step)

    def _sources(self, located: Located) -> Iterator[Located]:
        """One step back. It yields the expression itself where there is nothing more to know of it."""
        match located.expression:
            case Binary(operator="as", left=inner):
                yield located.at(inner)
            case Call(name=name, arguments=(inner,)) if name in CONVERSIONS:
                yield located.at(inner)
            case Conditional(if_true=first, if_false=second):
                yield from (located.at(first), located.at(second))
            case Index(owner=collection):
                yield from self._items(located.at(collection)) or [located]
            case Name() | Member() if variable := self.variable_at(located):
                yield from self._given_to(variable, located)
            case _:
                yield located

    def _given_to(self, definition: Definition, unknown: Located) -> Iterator[Located]:
        variable = definition.member
        assert isinstance(variable, Variable)
        declaration = variable.declaration
        if declaration is None or variable.is_exported or variable.getter:
            yield unknown
        if declaration and declaration.value:
            value = Located(declaration.value, declaration)
            yield from (self._items(value) or [unknown]) if declaration.kind == "for" else [value]
        for access, (_, statement) in () if variable.is_constant else self.occurrences(definition):
            if access == "write":
                is_plain = statement.operator == "="
                yield Located(statement.value, statement) if is_plain and statement.value else unknown

    def _items(self, collection: Located) -> list[Located]:
        """Those of an array or dictionary that is written out there, or in a constant."""
        definition = self.variable_at(collection)
        match definition.member if definition else None:
            case Variable(is_constant=True, value=Expression() as value, declaration=Statement() as place):
                collection = Located(value, place)
        if isinstance(collection.expression, ArrayLiteral | DictionaryLiteral):
            return [collection.at(item) for item in collection.expression.parts()]
        return []
