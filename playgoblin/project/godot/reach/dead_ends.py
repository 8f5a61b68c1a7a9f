"""Finds the statements that no call of their function gets to while the game is played."""

import re
from collections.abc import Iterator

from playgoblin.project.godot.names import Names
from playgoblin.project.godot.scripts import Function, Statement, Variable
from playgoblin.project.godot.syntax import (
    Binary,
    Call,
    Constant,
    Expression,
    Member,
    Name,
    Unary,
    dotted_name,
)
from playgoblin.protocol.code_map import Obstacle

_EDITOR_HINT = "Engine.is_editor_hint"
_MAX_DEPTH = 20
"""How far a test is followed through operators and constants. A constant may name itself, by mistake."""


def obstacles_in(function: Function, names: Names) -> Iterator[tuple[Statement, Obstacle | None]]:
    """Each of its statements and default values, and what keeps that from running."""
    for parameter in function.parameters:
        if value := parameter.value:
            default = Statement("expression", function, value.start, value.end, value.start, value=value)
            yield from _with_obstacles([default], names)
    if function.kind != "declarations":
        yield from _with_obstacles(function.body, names)
        return
    for declaration in function.body:
        is_editors = _is_tool_button(declaration, names)
        yield from _with_obstacles([declaration], names, "editor" if is_editors else None)


def _is_tool_button(declaration: Statement, names: Names) -> bool:
    """Whether it declares a button for the editor's inspector, whose variable nothing else names."""
    variable = declaration.variable
    if not variable or "export_tool_button" not in variable.annotations:
        return False
    word = re.compile(rf"\b{re.escape(variable.name)}\b")
    return sum(len(word.findall(source)) for source in names.project.script_sources.values()) == 1


def _with_obstacles(
    body: list[Statement], names: Names, obstacle: Obstacle | None = None
) -> Iterator[tuple[Statement, Obstacle | None]]:
    taken_before: Obstacle | None = None
    for statement in body:
        if statement.kind not in ("elif", "else"):
            taken_before = None
        in_its_way = in_its_bodys_way = obstacle or taken_before
        yield statement, in_its_way
        for function in statement.lambdas():
            yield from _with_obstacles(function.body, names, in_its_way)
        outcome = None
        if statement.kind in ("if", "elif", "while") and statement.value:
            outcome = _outcome(statement.value, statement, names, _MAX_DEPTH)
        if outcome is False:
            in_its_bodys_way = in_its_way or _obstacle_in(statement)
        yield from _with_obstacles(statement.body, names, in_its_bodys_way)
        if outcome and statement.kind != "while":
            taken_before = taken_before or _obstacle_in(statement)
            if statement.kind == "if" and statement.always_leaves:
                obstacle = obstacle or taken_before
        if statement.kind in ("return", "break", "continue"):
            obstacle = obstacle or "switched_off"


def _obstacle_in(test: Statement) -> Obstacle:
    is_for_the_editor = any(dotted_name(call.callee) == _EDITOR_HINT for call in test.calls())
    return "editor" if is_for_the_editor else "switched_off"


def _outcome(test: Expression, statement: Statement, names: Names, depth: int) -> bool | None:
    """How a test always comes out in play. None where that depends."""
    match test if depth else None:
        case Constant(value=constant):
            return bool(constant)
        case Call(callee=callee) if dotted_name(callee) == _EDITOR_HINT:
            return False
        case Unary(operator="not", operand=operand):
            outcome = _outcome(operand, statement, names, depth - 1)
            return None if outcome is None else not outcome
        case Binary(operator="and" | "or" as operator, left=left, right=right):
            decisive = operator == "or"
            sides = {_outcome(side, statement, names, depth - 1) for side in (left, right)}
            if decisive in sides:
                return decisive
            return None if None in sides else not decisive
        case Name() | Member() if definition := names.definition(test, statement):
            match definition.member:
                case Variable(
                    is_constant=True, value=Expression() as value, declaration=Statement() as place
                ):
                    return _outcome(value, place, names, depth - 1)
    return None
