"""GDScript's expressions, as the model holds them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playgoblin.project.godot.scripts import Function


@dataclass(eq=False, slots=True)
class Expression:
    start: int
    end: int
    """Offsets into its script's source."""

    def parts(self) -> "tuple[Expression, ...]":
        return ()

    def walk(self) -> "Iterator[Expression]":
        """Itself and all within it, each before its parts. It does not enter a lambda's statements."""
        stack: list[Expression] = [self]
        while stack:
            yield (expression := stack.pop())
            stack += reversed(expression.parts())


@dataclass(eq=False, slots=True)
class Name(Expression):
    """Also `self` and `super`."""

    name: str


@dataclass(eq=False, slots=True)
class StringLiteral(Expression):
    """A string, a &"name" or a ^"path"."""

    value: str


@dataclass(eq=False, slots=True)
class Constant(Expression):
    """A number, a truth value or null."""

    value: float | bool | None


@dataclass(eq=False, slots=True)
class NodeLookup(Expression):
    """`$Panel/Button` or `%Button`. The path of a unique name keeps its %."""

    path: str


@dataclass(eq=False, slots=True)
class Member(Expression):
    owner: Expression
    name: str

    def parts(self) -> tuple[Expression, ...]:
        return (self.owner,)


@dataclass(eq=False, slots=True)
class Call(Expression):
    callee: Expression
    arguments: tuple[Expression, ...]

    @property
    def name(self) -> str:
        return self.callee.name if isinstance(self.callee, Name | Member) else ""

    @property
    def owner(self) -> Expression | None:
        """What stands before the dot."""
        return self.callee.owner if isinstance(self.callee, Member) else None

    def parts(self) -> tuple[Expression, ...]:
        return (self.callee, *self.arguments)


@dataclass(eq=False, slots=True)
class Index(Expression):
    owner: Expression
    keys: tuple[Expression, ...]
    """One, but for a type such as Dictionary[int, Node]."""

    def parts(self) -> tuple[Expression, ...]:
        return (self.owner, *self.keys)


@dataclass(eq=False, slots=True)
class Unary(Expression):
    operator: str
    """One of not, await, -, + and ~. `a not in b` and `a is not B` are a `not` around the plain test."""
    operand: Expression

    def parts(self) -> tuple[Expression, ...]:
        return (self.operand,)


@dataclass(eq=False, slots=True)
class Binary(Expression):
    operator: str
    """With `and` and `or` for && and ||. The right side of `is` and `as` is a type."""
    left: Expression
    right: Expression

    def parts(self) -> tuple[Expression, ...]:
        return (self.left, self.right)


@dataclass(eq=False, slots=True)
class Conditional(Expression):
    if_true: Expression
    test: Expression
    if_false: Expression

    def parts(self) -> tuple[Expression, ...]:
        return (self.if_true, self.test, self.if_false)


@dataclass(eq=False, slots=True)
class ArrayLiteral(Expression):
    items: tuple[Expression, ...]

    def parts(self) -> tuple[Expression, ...]:
        return self.items


@dataclass(eq=False, slots=True)
class DictionaryLiteral(Expression):
    pairs: tuple[tuple[Expression, Expression], ...]
    """The key of `{name = value}` is a StringLiteral."""

    def parts(self) -> tuple[Expression, ...]:
        return tuple(part for pair in self.pairs for part in pair)


@dataclass(eq=False, slots=True)
class Lambda(Expression):
    function: "Function"


@dataclass(eq=False, slots=True)
class Wildcard(Expression):
    """What matches anything in a pattern: `_`, `..`, or `var name`."""

    name: str


def dotted_name(expression: Expression | None) -> str:
    """Such as "Input.is_action_pressed". Empty for anything but names joined by dots."""
    names = []
    while isinstance(expression, Member):
        names.append(expression.name)
        expression = expression.owner
    return ".".join([expression.name, *reversed(names)]) if isinstance(expression, Name) else ""
