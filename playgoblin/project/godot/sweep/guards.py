"""Tells whether code makes sure that a thing is there before it uses it."""

import posixpath
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from playgoblin.project.godot.scripts import Function, Statement
from playgoblin.project.godot.sweep.values import MAX_DEPTH, Located, ValueFinder
from playgoblin.project.godot.syntax import (
    Binary,
    Call,
    Conditional,
    Constant,
    Expression,
    Lambda,
    Name,
    Unary,
)

Protection = Literal["guarded", "perhaps", "none"]

_SEARCHES = (
    *("get_children", "get_actions", "get_animation_list", "get_animation_names"),
    *("get_files", "get_files_at", "list_directory", "dir_exists", "dir_exists_absolute"),
)
_ASKS_FOR_ONE = (
    *("has_node", "get_node_or_null", "find_child", "exists", "file_exists"),
    *("has_action", "has_animation", "has_method"),
)


class Premise(NamedTuple):
    """A test with no `not`, `and` or `or` in it, and how it has come out."""

    test: Located
    holds: bool


def protection(values: ValueFinder, use: Located, questions: Collection[Located]) -> Protection:
    """The questions are the expressions that ask for the thing, such as `has_node("Hat")`."""
    if not questions:
        return "none"
    known = list(premises(values, use))
    if answers := [holds for test, holds in known if test in questions]:
        return "guarded" if any(answers) else "none"
    # The answer may have been kept in a flag, or have led to a repair, or a caller may have asked.
    function = use.statement.function.outermost
    is_called = bool(values.usages.of(function.name))
    for question in questions:
        if question.statement.function.outermost is not function:
            if known or is_called:
                return "perhaps"
        elif question.expression.start < use.expression.start and (known or _acts_on_a_no(values, question)):
            return "perhaps"
    return "none"


def is_looked_for(values: ValueFinder, use: Located, name: str) -> bool:
    """Whether a test before it looks for the name in one of the engine's lists, or through a helper."""
    spellings = {name, posixpath.basename(name)} - {""}
    if "/" in name.partition("://")[2]:
        spellings.add(posixpath.dirname(name))
    for test, holds in premises(values, use):
        if holds:
            parts = list(_with_lambdas(test))
            texts = {values.text(part).rstrip("/") for part in parts}
            if texts & spellings and any(_searches(values, part) for part in parts):
                return True
    return False


def _with_lambdas(test: Located) -> Iterator[Located]:
    for part in test.expression.walk():
        yield test.at(part)
        for statement in part.function.statements() if isinstance(part, Lambda) else ():
            yield from (Located(inner, statement) for inner in statement.expressions)


def _searches(values: ValueFinder, part: Located) -> bool:
    if not isinstance(call := part.expression, Call):
        return False
    definition = values.names.definition(call.callee, part.statement)
    if definition and isinstance(helper := definition.member, Function):
        calls = (inner for statement in helper.statements() for inner in statement.calls())
        return any(inner.name in (*_SEARCHES, *_ASKS_FOR_ONE) for inner in calls)
    return call.name in _SEARCHES


def is_always_evaluated(use: Located) -> bool:
    """Whether it is evaluated whenever its statement's block runs."""
    statement = use.statement
    is_in_a_block = statement.function.kind != "declarations" and statement.kind not in ("elif", "case")
    return is_in_a_block and not any(_short_circuits(use))


def premises(values: ValueFinder, use: Located) -> Iterator[Premise]:
    """What is known to be true or false by the time that it is evaluated."""
    tests = list(_short_circuits(use))
    statement: Statement | None = use.statement
    while statement:
        for branch, holds in statement.conditions():
            is_a_test = branch.kind in ("if", "elif", "while") or (branch.kind == "case" and holds)
            if is_a_test and branch.value:
                tests.append((Located(branch.value, branch), holds))
        statement = statement.function.made_in
    for test, holds in tests:
        yield from _taken_apart(values, test, holds)


def _short_circuits(use: Located) -> Iterator[tuple[Located, bool]]:
    def is_within(outer: Expression) -> bool:
        return outer.start <= use.expression.start < outer.end

    for outer in use.statement.expressions:
        match outer:
            case Binary(operator="and" | "or", left=left, right=right) if is_within(right):
                yield use.at(left), outer.operator == "and"
            case Conditional(test=test) if is_within(outer) and not is_within(test):
                yield use.at(test), is_within(outer.if_true)


def _taken_apart(values: ValueFinder, test: Located, holds: bool, depth: int = 0) -> Iterator[Premise]:
    def within(inner: Expression, holds: bool) -> Iterator[Premise]:
        return _taken_apart(values, test.at(inner), holds, depth)

    match test.expression:
        case Unary(operator="not", operand=operand):
            yield from within(operand, not holds)
        case Binary(operator="and" | "or" as operator, left=left, right=right) if holds == (
            operator == "and"
        ):
            yield from within(left, holds)
            yield from within(right, holds)
        case Binary(
            operator="==" | "!=" as operator, left=left, right=Constant(value=None | bool() as value)
        ):
            is_equal = holds == (operator == "==")
            yield from within(left, is_equal == bool(value))
        case (
            Binary(operator="is", left=inner)
            | Call(callee=Name(name="is_instance_valid"), arguments=(inner,))
        ) if holds:
            yield from within(inner, True)
        case _:
            origins = values.origins(test)
            if len(origins) == 1 and origins[0] != test and depth < MAX_DEPTH:
                yield from _taken_apart(values, origins[0], holds, depth + 1)
            else:
                yield Premise(test, holds)


def _acts_on_a_no(values: ValueFinder, question: Located) -> bool:
    """Whether it is anything but the plain test of a branch that is only taken if the thing is there."""
    branch = question.statement
    if branch.kind not in ("if", "elif") or branch.value is None:
        return True
    has_else = any(
        later.previous is branch and later.kind == "else" for later in branch.function.statements()
    )
    return has_else or Premise(question, True) not in _taken_apart(values, question.at(branch.value), True)
