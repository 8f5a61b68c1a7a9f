"""The signal connections of a project, in its scenes and in its code."""

from collections.abc import Iterator
from typing import NamedTuple

from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.scripts import Script, Statement
from playgoblin.project.godot.syntax import Call, Expression, Member, Name, StringLiteral, dotted_name

_SAME_FUNCTION = ("bind", "bindv", "unbind")


class SceneConnection(NamedTuple):
    scene: str
    signal: str
    sender: str
    receiver: str
    """Paths from the scene's root."""
    method: str
    script: str
    """The receiver's, if it is known to have one."""


class CodeConnection(NamedTuple):
    statement: Statement
    signal: str
    sender: Expression | None
    """None for the script's own object."""
    handler: Expression
    """A name, a member or a lambda where it is one of those, without what `bind` adds."""


def scene_connections(project: GodotProject, scene: str) -> Iterator[SceneConnection]:
    for section in project.resource(scene).tagged("connection"):
        signal, sender, receiver, method = map(section.attribute, ("signal", "from", "to", "method"))
        yield SceneConnection(scene, signal, sender, receiver, method, project.script_at(scene, receiver))


def code_connections(script: Script) -> Iterator[CodeConnection]:
    for statement in script.statements:
        for call in statement.calls():
            if call.name == "connect" and (found := _signal_and_rest(call)) and found[2]:
                signal, sender, (handler, *_) = found
                yield CodeConnection(statement, signal, sender, _function_in(handler))


def emitted_by(statement: Statement) -> Iterator[str]:
    """The names of the signals that it emits."""
    for call in statement.calls():
        if call.name in ("emit", "emit_signal") and (found := _signal_and_rest(call)):
            yield found[0]


def _signal_and_rest(call: Call) -> tuple[str, Expression | None, tuple[Expression, ...]] | None:
    """A signal is named by a text, as in `connect("hit", …)`, or stands before the dot."""
    match call.arguments, call.owner:
        case (StringLiteral(value=signal), *rest), sender if call.name != "emit":
            return signal, sender, tuple(rest)
        case arguments, Name(name=signal) if call.name != "emit_signal":
            return signal, None, arguments
        case arguments, Member(name=signal, owner=sender) if call.name != "emit_signal":
            return signal, sender, arguments
    return None


def _function_in(handler: Expression) -> Expression:
    while isinstance(handler, Call) and handler.name in _SAME_FUNCTION and handler.owner:
        handler = handler.owner
    match handler:
        case Call(arguments=(receiver, StringLiteral(value=method))) if (
            dotted_name(handler.callee) == "Callable"
        ):
            return Member(handler.start, handler.end, receiver, method)
    return handler
