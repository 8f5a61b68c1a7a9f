"""What is known of a text that the game puts together as it runs, such as a path or a function's name."""

import re

from playgoblin.project.godot.names import Names
from playgoblin.project.godot.scripts import Statement, Variable
from playgoblin.project.godot.syntax import Binary, Call, Expression, Member, Name, StringLiteral

ANYTHING = "\0"
"""Stands for a part that is not known. No path and no name holds it."""

_BLANK = re.compile(r"%[-+\d.*]*[a-zA-Z]|\{\w*\}")
_JOINS = ("str", "String", "StringName")
_REWRITES = ("join", "format", "replace", "insert")
_MAX_DEPTH = 12
"""How far a text is followed through operators and variables."""


def is_built(expression: Expression) -> bool:
    """Whether it may put a text together."""
    if isinstance(expression, Binary):
        return expression.operator in ("+", "%")
    return isinstance(expression, Call) and expression.name in ("path_join", *_JOINS)


def is_put_together(expression: Expression, statement: Statement) -> bool:
    """Whether a text is made on the spot, or in the local that holds it, and not only handed on."""
    values = [expression]
    if isinstance(expression, Name):
        for other in statement.function.outermost.statements():
            written = other.variable or other.target
            if isinstance(written, Variable | Name) and written.name == expression.name and other.value:
                if other.operator == "+=":
                    return True
                values.append(other.value)
    parts = (part for value in values for part in value.walk())
    return any(is_built(part) or (isinstance(part, Call) and part.name in _REWRITES) for part in parts)


def template_of(expression: Expression, statement: Statement, names: Names, depth: int = _MAX_DEPTH) -> str:
    """Its text, with ANYTHING for each part that is not known."""

    def inner(part: Expression, place: Statement = statement) -> str:
        return template_of(part, place, names, depth - 1)

    match expression if depth else None:
        case StringLiteral(value=text):
            return _BLANK.sub(ANYTHING, text)
        case Binary(operator="+", left=left, right=right):
            return inner(left) + inner(right)
        case Binary(operator="%", left=form) | Call(name="format", owner=Expression() as form):
            return inner(form)
        case Call(name="path_join", owner=Expression() as folder, arguments=(file,)):
            return f"{inner(folder).removesuffix('/')}/{inner(file).removeprefix('/')}"
        case Call(name="get_method", owner=Name(name=name)) if statement.function.owner.functions.get(name):
            return name
        case Call(name=name, owner=None, arguments=parts) if name in _JOINS:
            return "".join(map(inner, parts))
        case Name() | Member() if definition := names.definition(expression, statement):
            match definition.member:
                case Variable(value=Expression() as value, declaration=Statement() as place) as variable:
                    if variable.is_constant or (
                        definition.declared_in and not _is_set_again(variable, place)
                    ):
                        return inner(value, place)
    return ANYTHING


def may_become(template: str, text: str) -> bool:
    first, *others = template.split(ANYTHING)
    if not others:
        return text == first
    if not text.startswith(first):
        return False
    offset = len(first)
    for part in others[:-1]:
        if (offset := text.find(part, offset)) < 0:
            return False
        offset += len(part)
    return text.endswith(others[-1], offset)


def _is_set_again(local: Variable, declaration: Statement) -> bool:
    targets = (statement.target for statement in declaration.function.statements())
    return any(isinstance(target, Name) and target.name == local.name for target in targets)
