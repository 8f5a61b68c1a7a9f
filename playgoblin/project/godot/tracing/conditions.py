"""What runs before and after a statement, the tests that lead to it, and what those have found absent."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from playgoblin.project.godot.scripts import Condition, Statement
from playgoblin.project.godot.syntax import Binary, Call, Constant, Expression, Unary
from playgoblin.project.godot.tracing.values import ANY, Suspect, key_in, operands

BRANCHES = ("if", "elif", "else", "while", "match")


class Presence(NamedTuple):
    """A test of whether a value is there, or an item of it."""

    value: Expression
    key: str = ""
    is_true_if_absent: bool = False


def statements_before(statement: Statement) -> list[Statement]:
    """Those of its function, the nearest first. A lambda also sees the function around it."""
    all_of_them = statement.function.outermost.statements()
    return list(takewhile(lambda earlier: earlier is not statement, all_of_them))[::-1]


def statements_after(statement: Statement) -> list[Statement]:
    """Those of its function that may run after it, which the other branches of its tests do not."""
    entered = set(statement.around())

    def is_in_another_branch(later: Statement) -> bool:
        return any(entered.intersection(branch.earlier_branches()) for branch in (later, *later.around()))

    following = (later for later in statement.function.statements() if later.start > statement.start)
    return [later for later in following if not is_in_another_branch(later)]


def reasons_for(statement: Statement) -> list[Condition]:
    """The tests around it, the nearest first. Outside any branch, those of a `return` just before it."""
    found = [
        Condition(branch, branch is outer)
        for outer in statement.around()
        if outer.kind in BRANCHES
        for branch in (outer, *outer.earlier_branches())
        if branch.kind != "else"
    ]
    inside = list(statement.previous.inner()) if statement.previous else []
    if found or not inside or inside[-1].kind != "return":
        return found
    of_the_return = reasons_for(inside[-1])
    return [Condition(test, not holds) for test, holds in of_the_return[:1]] + of_the_return[1:]


def absent_in(test: Statement, tested: Expression | None, *, holds: bool) -> Iterator[Suspect]:
    """The values that are null or empty, given how the expression came out."""
    for part, is_true in parts_of(tested, holds=holds) if test.kind != "match" else ():
        question = presence_asked_by(part)
        if question is None and (not isinstance(part, Binary) or part.operator == "as"):
            question = Presence(part)  # What is null or empty counts as false.
        if question and is_true == question.is_true_if_absent:
            for operand in operands(question.value):
                yield Suspect(test, operand)
                if question.key:
                    yield Suspect(test, operand, (question.key,))


def presence_asked_by(part: Expression) -> Presence | None:
    match part:
        case Binary(operator="==" | "!=", left=value, right=Constant(value=None)):
            return Presence(value, is_true_if_absent=part.operator == "==")
        case Binary(operator="==" | "!=", left=Constant(value=None), right=value):
            return Presence(value, is_true_if_absent=part.operator == "==")
        case Call(name="is_instance_valid", arguments=(value,)) | Binary(operator="is", left=value):
            return Presence(value)
        case Call(name="is_empty", owner=Expression() as collection):
            return Presence(collection, ANY, is_true_if_absent=True)
        case Call(name="has", owner=Expression() as collection, arguments=(key,)):
            return Presence(collection, key_in((key,)))
        case Binary(operator="in", left=key, right=collection):
            return Presence(collection, key_in((key,)))
    return None


def parts_of(tested: Expression | None, *, holds: bool = True) -> Iterator[tuple[Expression, bool]]:
    """What `and`, `or` and `not` join, each with the outcome that would lead to that of the whole."""
    stack = [(tested, holds)] if tested else []
    while stack:
        part, is_true = stack.pop()
        match part:
            case Unary(operator="not", operand=operand):
                stack.append((operand, not is_true))
            case Binary(operator="and" | "or", left=left, right=right):
                stack += [(right, is_true), (left, is_true)]
            case _:
                yield part, is_true
