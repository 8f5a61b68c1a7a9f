"""The values that a statement reads and stores, and what each of them is taken from."""

from collections.abc import Iterator
from typing import NamedTuple

from playgoblin.project.godot.scripts import Statement
from playgoblin.project.godot.syntax import (
    Binary,
    Call,
    Expression,
    Index,
    Member,
    Name,
    NodeLookup,
    StringLiteral,
)

Keys = tuple[str, ...]
"""The members and items that lead from a value to a part of it."""
ANY = "*"
"""A key or an index that is only known at run time."""

# These are methods of the engine's arrays and dictionaries.
_TAKES_AN_ITEM = ("get", "front", "back", "pick_random", "pop_front", "pop_back", "pop_at")
_ADDS_AN_ITEM = ("append", "push_back", "push_front", "insert", "append_array", "assign", "merge")
_SAME_ITEMS = ("values", "duplicate", "filter", "slice")


class Suspect(NamedTuple):
    """A value that an error may be about."""

    statement: Statement
    expression: Expression
    keys: Keys = ()


class Store(NamedTuple):
    """What a statement puts into a variable, or into a part of one."""

    target: Expression | None
    """None where it declares the variable."""
    value: Expression | None
    into: Keys = ()
    """The part of the target that gets it."""
    out_of: Keys = ()
    """The part of the value that is taken, as a loop takes each item."""


def store_in(statement: Statement) -> Store | None:
    match statement:
        case Statement(kind="var"):
            return Store(None, statement.value)
        case Statement(kind="for"):
            return Store(None, statement.value, out_of=(ANY,))
        case Statement(operator="="):
            return Store(statement.target, statement.value)
        case Statement(
            kind="expression", value=Call(owner=Expression() as owner, arguments=(*_, item)) as call
        ):
            return Store(owner, item, into=(ANY,)) if call.name in _ADDS_AN_ITEM else None
    return None


def operands(root: Expression | None, *, nested: bool = False) -> Iterator[Expression]:
    """The variables, calls and nodes that it is made of, each whole, such as `foes[kind].play("run")`.

    With `nested`, those in their arguments and indexes too.
    """
    stack = [root] if root else []
    while stack:
        match expression := stack.pop():
            case Name() | Member() | Index() | Call() | NodeLookup():
                yield expression
                if nested:
                    stack += _given_to(expression)
            case Binary(operator="as" | "is", left=left):
                stack.append(left)
            case _:
                stack += reversed(expression.parts())


def first_link(operand: Expression) -> Expression:
    """What stands before its first dot or bracket."""
    while isinstance(operand, Member | Index | Call):
        operand = operand.parts()[0]
    return operand


def _given_to(operand: Expression) -> Iterator[Expression]:
    """Its arguments, its indexes and a sum or the like that it begins with, the last first."""
    while isinstance(operand, Member | Index | Call):
        operand, *given = operand.parts()
        yield from reversed(given)
    if not isinstance(operand, Name | NodeLookup):
        yield operand


def holders(expression: Expression, keys: Keys = ()) -> Iterator[tuple[Expression, Keys]]:
    """The expression, then each value that it is taken from, with the keys that lead from there."""
    while True:
        yield expression, keys
        match expression:
            case Member(owner=owner, name=name):
                expression, keys = owner, (name, *keys)
            case Index(owner=owner, keys=given):
                expression, keys = owner, (key_in(given), *keys)
            case Call(owner=Expression() as owner, name=name, arguments=given) if name in _TAKES_AN_ITEM:
                expression, keys = owner, (key_in(given), *keys)
            case Call(owner=Expression() as owner, name=name) if name in _SAME_ITEMS:
                expression = owner
            case _:
                return


def key_in(given: tuple[Expression, ...]) -> str:
    """The key that these arguments or indexes ask for."""
    return given[0].value if given and isinstance(given[0], StringLiteral) else ANY


def keys_beyond(stored: Keys, wanted: Keys) -> Keys | None:
    """What is left of the wanted keys after the stored ones. None if the store is to another part."""
    if len(stored) > len(wanted):
        return None
    is_on_the_way = all(
        one == other or ANY in (one, other) for one, other in zip(stored, wanted, strict=False)
    )
    return wanted[len(stored) :] if is_on_the_way else None
