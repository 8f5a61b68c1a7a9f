"""What each statement and scene names: the functions that it may call, and the classes that it may make."""

from collections.abc import Iterator
from typing import NamedTuple

from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.names import Names, local
from playgoblin.project.godot.resources import TextResource
from playgoblin.project.godot.scripts import Function, ScriptClass, Statement, Variable
from playgoblin.project.godot.signals import SceneConnection, scene_connections
from playgoblin.project.godot.syntax import (
    Binary,
    Expression,
    Index,
    Member,
    Name,
    StringLiteral,
    dotted_name,
)

Cause = Statement | SceneConnection | str
"""What names a function: a statement, a connection in a scene, or the address of a file."""

_MAKES_AN_OBJECT = ("new", "call", "callv", "duplicate")
"""On a class."""


class Naming(NamedTuple):
    name: str
    cause: Cause
    on: ScriptClass | None = None
    """The class that the object is known to be, or to derive from."""
    is_super: bool = False

    def may_mean(self, function: Function, names: Names) -> bool:
        """For a function of its name."""
        if self.on is None:
            return True
        if self.is_super:
            inherited = names.member(self.on, self.name)
            return inherited is not None and inherited.member is function
        return are_related(self.on, function.owner, names)


def are_related(declared: ScriptClass, other: ScriptClass, names: Names) -> bool:
    """Whether an object that is declared to be of one class may have the functions of the other."""
    return other in names.family(declared) or declared in names.family(other)


def declared_class(expression: Expression, statement: Statement, names: Names) -> ScriptClass | None:
    """The class that the engine holds a value to. What a variable merely begins with does not count."""
    within = statement.function.owner
    match expression:
        case Name(name="self"):
            return within
        case Binary(operator="as", right=type_name):
            return names.class_named(dotted_name(type_name), within)
        case Name() if definition := names.definition(expression, statement):
            if isinstance(definition.member, Variable) and definition.member.type:
                return names.class_named(definition.member.type, definition.owner)
        case Name(name=name):
            return names.class_named(name, within)
    return None


def namings_in_statement(statement: Statement, names: Names) -> Iterator[Naming]:
    within = statement.function.owner
    called = {call.callee for call in statement.calls()}
    objects = {
        call.arguments[1]: call.arguments[0]
        for call in statement.calls()
        if call.name == "Callable" and len(call.arguments) == 2
    }
    for expression in statement.expressions:
        match expression:
            case StringLiteral(value=text) if expression in objects:
                on = declared_class(objects[expression], statement, names)
                yield Naming(text, statement, on if on and names.member(on, text) else None)
            case StringLiteral(value=text) if text.isidentifier():
                yield Naming(text, statement)
                yield Naming(_setter_of(text), statement)
            case Name(name="super") if expression in called:
                yield Naming(statement.function.outermost.name, statement, names.base(within), is_super=True)
            case Name(name=name) if expression in called or not local(name, statement):
                # An inner class may also call the static functions of the class around it.
                yield Naming(name, statement, None if within.outer else within)
            case Member(owner=Name(name="super"), name=name):
                yield Naming(name, statement, names.base(within), is_super=True)
            case Member(owner=owner, name=name):
                on = declared_class(owner, statement, names)
                yield Naming(name, statement, on if on and names.member(on, name) else None)
    target = statement.target
    while isinstance(target, Name | Member | Index):
        if not isinstance(target, Index):
            yield Naming(_setter_of(target.name), statement, within if isinstance(target, Name) else None)
        target = None if isinstance(target, Name) else target.owner


def namings_in_resource(project: GodotProject, address: str, names: Names) -> Iterator[Naming]:
    """By its connections, the properties that it sets, and texts such as those of a method track."""
    for connection in scene_connections(project, address):
        yield Naming(connection.method, connection, names.class_at(connection.script))
    resource = project.resource(address)
    setters = {_setter_of(key) for section in resource.sections for key in section.properties}
    for name in sorted(setters.union(filter(str.isidentifier, texts_in(resource)))):
        yield Naming(name, address)


def texts_in(resource: TextResource) -> set[str]:
    """Those of its properties, without scripts, bytes and the editor's colours for folders."""
    return {
        text
        for section in resource.sections
        if section.tag != "file_customization"
        for key, value in section.properties.items()
        if key != "script/source" and not value.written.startswith("PackedByteArray")
        for text, _ in value.strings()
    }


def classes_made_by(statement: Statement, names: Names) -> Iterator[ScriptClass]:
    """Those that it calls `new` on, or hands on as a value."""
    only_looked_at: set[Expression] = set()
    for expression in statement.expressions:
        match expression:
            case Binary(operator="is" | "as", right=type_name):
                only_looked_at.add(type_name)
            case Member(owner=owner, name=name) if name not in _MAKES_AN_OBJECT:
                only_looked_at.add(owner)
            case Name(name="new"):
                yield statement.function.owner
            case Name(name=name) if name in names.classes and expression not in only_looked_at:
                yield names.classes[name]


def _setter_of(variable: str) -> str:
    return f"@{variable}_setter"
