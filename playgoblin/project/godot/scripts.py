"""A script, as the model holds it: classes, variables, functions, statements and their conditions."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from playgoblin.project.godot.parsing.respelling import COMMENT_OR_STRING
from playgoblin.project.godot.syntax import Call, Expression, Lambda, Unary

StatementKind = Literal[
    "expression",
    "assignment",
    "var",
    "return",
    "break",
    "continue",
    "pass",
    "if",
    "elif",
    "else",
    "while",
    "for",
    "match",
    "case",
]
FunctionKind = Literal["method", "setter", "getter", "lambda", "declarations"]

AT_CREATION, AT_READY = "@new", "@ready"
"""Godot runs a class's declarations as two functions: when the object is made, and when it is ready."""

_WORDS = re.compile(rf"{COMMENT_OR_STRING}|\w+|[^\s\\;]")
_WAYS_OUT = ("return", "break", "continue")


@dataclass(eq=False)
class Variable:
    """A member, a local, a parameter or a loop's variable. Also a constant, an enum and an enum's value."""

    name: str
    line: int
    type: str = ""
    """As it is declared, without spaces, such as "Array[Item]"."""
    value: Expression | None = None
    is_constant: bool = False
    is_inferred: bool = False
    """Its type is that of its first value, by `:=`."""
    is_static: bool = False
    declaration: "Statement | None" = None
    annotations: tuple[str, ...] = ()
    """Without the @."""
    setter: str = ""
    getter: str = ""
    """The name of the function. One that is written under the variable is `@name_setter`, as in a stack."""
    enum_values: tuple[str, ...] = ()
    """The names within it, if it is a named enum."""

    @property
    def is_exported(self) -> bool:
        return any(annotation.startswith("export") for annotation in self.annotations)


class Condition(NamedTuple):
    test: "Statement"
    holds: bool
    """Whether its branch must be taken, or must not."""


@dataclass(eq=False)
class Statement:
    """Each branch of an `if` is one, and so is each case of a `match`."""

    kind: StatementKind
    function: "Function"
    """The innermost, which may be a lambda."""
    start: int
    end: int
    """Offsets into the source. It ends after its body."""
    annotated_start: int
    parent: "Statement | None" = None
    """The branch, loop or match that it lies in, within its function."""
    value: Expression | None = None
    """What it tests, assigns, returns, goes through or evaluates. For a case, the guard after `when`."""
    target: Expression | None = None
    operator: str = ""
    """An assignment's, such as = or +=."""
    variable: Variable | None = None
    """What a `var` or a `for` declares."""
    patterns: tuple[Expression, ...] = ()
    body: list["Statement"] = field(default_factory=list)
    previous: "Statement | None" = None
    """The statement before it in the same body. For an `elif` or `else`, that is the branch before."""

    @property
    def script(self) -> "Script":
        return self.function.owner.script

    @property
    def line(self) -> int:
        return self.script.line_at(self.start)

    @cached_property
    def text(self) -> str:
        """Its words with one space between them, up to the first statement inside it."""
        inner = next(self.inner(), None)
        return self.script.words_between(self.start, inner.start if inner else self.end)

    @cached_property
    def expressions(self) -> tuple[Expression, ...]:
        """All of its own, at any depth, in the order of the source."""
        roots = (self.target, *self.patterns, self.value)
        return tuple(expression for root in roots if root for expression in root.walk())

    def calls(self) -> Iterator[Call]:
        return (expression for expression in self.expressions if isinstance(expression, Call))

    def lambdas(self) -> Iterator["Function"]:
        return (expression.function for expression in self.expressions if isinstance(expression, Lambda))

    def inner(self) -> Iterator["Statement"]:
        """The statements of its lambdas and of its body, at any depth, in the order of the source."""
        for function in self.lambdas():
            yield from function.statements()
        for statement in self.body:
            yield statement
            yield from statement.inner()

    def around(self) -> Iterator["Statement"]:
        """The statements that it lies in, from the inside out, also beyond its lambda."""
        outer = self.parent or self.function.made_in
        while outer:
            yield outer
            outer = outer.parent or outer.function.made_in

    def earlier_branches(self) -> Iterator["Statement"]:
        """Those of its `if` or `match` that are tried before it, the nearest first."""
        branch = self
        while branch.kind in ("elif", "else", "case") and branch.previous:
            yield (branch := branch.previous)

    @property
    def waits(self) -> bool:
        return any(isinstance(part, Unary) and part.operator == "await" for part in self.expressions)

    @cached_property
    def may_not_go_on(self) -> bool:
        """Whether it, or anything in its body, may leave or wait."""
        return self.kind in _WAYS_OUT or self.waits or any(inner.may_not_go_on for inner in self.body)

    @property
    def always_leaves(self) -> bool:
        """Whether its body ends the function, or the loop's turn, whenever it is entered."""
        return any(inner.kind in _WAYS_OUT for inner in self.body)

    def conditions(self) -> Iterator[Condition]:
        """What must hold for it to run, within its function, the nearest first.

        These are the branches and loops around it, and the branches before it that leave.
        """
        statement: Statement | None = self
        while statement:
            alternatives = list(statement.earlier_branches())
            yield from (Condition(branch, False) for branch in alternatives)
            earlier = (alternatives[-1] if alternatives else statement).previous
            while earlier:
                is_first_to_leave = all(branch.always_leaves for branch in earlier.earlier_branches())
                if earlier.kind in ("if", "elif") and earlier.always_leaves and is_first_to_leave:
                    yield Condition(earlier, False)
                earlier = earlier.previous
            statement = statement.parent
            if statement and statement.kind not in ("else", "match"):
                yield Condition(statement, True)


@dataclass(eq=False)
class Function:
    name: str
    kind: FunctionKind
    owner: "ScriptClass"
    line: int
    parameters: tuple[Variable, ...] = ()
    returns: str = ""
    is_static: bool = False
    annotations: tuple[str, ...] = ()
    body: list[Statement] = field(default_factory=list)
    made_in: Statement | None = None
    """The statement that holds a lambda."""

    @property
    def outermost(self) -> "Function":
        return self.made_in.function.outermost if self.made_in else self

    @cached_property
    def declarations(self) -> dict[str, list[Statement]]:
        """Those of its locals, by name."""
        found: dict[str, list[Statement]] = {}
        for statement in self.statements() if self.kind != "declarations" else ():
            if statement.kind == "var" and statement.variable and statement.function is self:
                found.setdefault(statement.variable.name, []).append(statement)
        return found

    def statements(self) -> Iterator[Statement]:
        """All of them, with those of its lambdas, in the order of the source."""
        for statement in self.body:
            yield statement
            yield from statement.inner()


@dataclass(eq=False)
class Signal:
    name: str
    line: int
    parameters: tuple[Variable, ...]


@dataclass(eq=False)
class ScriptClass:
    """A script's own class, or an inner one."""

    script: "Script"
    outer: "ScriptClass | None" = None
    name: str = ""
    extends: str = ""
    """A class's name, or a path. Either may be followed by a dot and an inner class."""
    annotations: tuple[str, ...] = ()
    variables: dict[str, Variable] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    signals: dict[str, Signal] = field(default_factory=dict)
    classes: dict[str, "ScriptClass"] = field(default_factory=dict)

    def member(self, name: str) -> "Variable | Function | Signal | ScriptClass | None":
        """Without those that it inherits."""
        return (
            self.variables.get(name)
            or self.functions.get(name)
            or self.signals.get(name)
            or self.classes.get(name)
        )


class Unread(NamedTuple):
    """A part of a script that does not parse. Nothing is known of what it does."""

    start: int
    end: int


class Script:
    def __init__(self, address: str, source: str) -> None:
        self.address = address
        """For a script that is built into a scene or resource, that file, two colons and its id."""
        self.source = source
        self.top = ScriptClass(self)
        self.classes = [self.top]
        self.functions: list[Function] = []
        """Those of all its classes, without lambdas, in the order of the source."""
        self.unread: list[Unread] = []
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", source))]

    @property
    def file(self) -> str:
        return self.address.partition("::")[0]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def source_of(self, expression: Expression) -> str:
        return self.source[expression.start : expression.end]

    def words_between(self, start: int, end: int) -> str:
        """Without comments and spacing. Stored runs name a statement by a hash of this."""
        words = (word[0] for word in _WORDS.finditer(self.source, start, end))
        return " ".join(word for word in words if not word.startswith("#"))

    @cached_property
    def statements(self) -> list[Statement]:
        found = (statement for function in self.functions for statement in function.statements())
        return sorted(found, key=lambda statement: statement.start)

    def expressions(self) -> Iterator[Expression]:
        """Those of its statements, then those of its parameters' defaults."""
        for statement in self.statements:
            yield from statement.expressions
        lambdas = (function for statement in self.statements for function in statement.lambdas())
        for function in (*self.functions, *lambdas):
            for parameter in function.parameters:
                yield from parameter.value.walk() if parameter.value else ()

    def statements_at(self, line: int) -> list[Statement]:
        """Those that begin on the line, or else the one that goes on over it."""
        end = bisect_right(self.statements, line, key=lambda statement: statement.line)
        if not end:
            return []
        before = self.statements[end - 1].line - 1
        return self.statements[bisect_right(self.statements, before, key=lambda each: each.line) : end]
