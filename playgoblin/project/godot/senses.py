"""What a function takes from outside the game: input, the network or the GPU."""

import re
from collections.abc import Iterator
from typing import get_args

from playgoblin.project.godot.scripts import Condition, Function
from playgoblin.project.godot.syntax import (
    Binary,
    Call,
    Constant,
    Expression,
    Name,
    StringLiteral,
    Unary,
    dotted_name,
)
from playgoblin.protocol.code import Use

_POLLS_A_CONNECTION = (
    "get_ready_state",
    "get_status",
    "get_connection_status",
    "get_packet",
    "get_close_code",
)
_IS_PRESSED = ("is_action_pressed", "is_action_just_pressed")
_MAKES_GPU_DATA = re.compile(r"RD[A-Z]\w+\.new")


def uses_of(function: Function) -> tuple[Use, ...]:
    expressions = (part for statement in function.statements() for part in statement.expressions)
    found = set(map(_use_in, expressions))
    return tuple(use for use in get_args(Use) if use in found)


def _use_in(expression: Expression) -> Use | None:
    match expression:
        case Call(name=name):
            called = dotted_name(expression.callee)
            if called.startswith(("Input.is_", "Input.get_")) or name.startswith("is_action"):
                return "input"
            if expression.owner and name in _POLLS_A_CONNECTION:
                return "network"
            if "grab_focus" in (name, called.partition(".call_deferred")[0].rpartition(".")[2]):
                return "focus"
            if name.endswith("rendering_device") or _MAKES_GPU_DATA.fullmatch(called):
                return "gpu"
        case Binary(operator="is", right=Name(name=name)) if name.startswith("InputEvent"):
            return "input"
        case Name(name="RenderingDevice"):
            return "gpu"
    return None


def pressed_actions(condition: Condition) -> Iterator[str]:
    """The input actions whose press makes a test come out that way."""
    test = condition.test
    stack = [(test.value, condition.holds)] if test.kind in ("if", "elif") and test.value else []
    while stack:
        expression, is_wanted = stack.pop()
        match expression:
            case Call(name=name, arguments=(StringLiteral(value=action), *_)) if (
                name in _IS_PRESSED and is_wanted
            ):
                yield action
            case Unary(operator="not", operand=operand):
                stack.append((operand, not is_wanted))
            case Binary(operator="and" | "or", left=left, right=right):
                stack += [(right, is_wanted), (left, is_wanted)]
            case Binary(operator="==", left=left, right=Constant(value=bool(truth))):
                stack.append((left, is_wanted == truth))
            case Call(arguments=arguments):
                stack += [(argument, is_wanted) for argument in arguments]
