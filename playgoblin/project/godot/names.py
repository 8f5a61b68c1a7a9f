"""What the names in a script stand for, as far as declarations and types tell."""

from functools import cached_property
from typing import NamedTuple

from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.scripts import Function, ScriptClass, Signal, Statement, Variable
from playgoblin.project.godot.syntax import (
    Binary,
    Call,
    Expression,
    Member,
    Name,
    StringLiteral,
    Wildcard,
    dotted_name,
)

_LOADS = ("load", "preload", "ResourceLoader.load")


class Definition(NamedTuple):
    member: Variable | Function | Signal | ScriptClass
    owner: ScriptClass
    declared_in: Statement | Function | None = None
    """A local's statement, or a parameter's function. None for a member of the class."""


class Names:
    def __init__(self, project: GodotProject) -> None:
        self.project = project
        self._bases: dict[ScriptClass, ScriptClass | None] = {}
        self._following: set[Variable] = set()

    @cached_property
    def classes(self) -> dict[str, ScriptClass]:
        """Those that have a class_name."""
        scripts = self.project.scripts(naming=["class_name"])
        return {script.top.name: script.top for script in scripts if script.top.name}

    def class_at(self, address: str) -> ScriptClass | None:
        """That of a script, or of a scene's root."""
        if address.endswith(".tscn"):
            address = self.project.script_at(address, ".")
        script = self.project.script(address)
        return script.top if script else None

    def base(self, derived: ScriptClass) -> ScriptClass | None:
        """None where it extends a class of the engine, or one that is not known."""
        if derived not in self._bases:
            self._bases[derived] = None  # A class may extend itself, by mistake.
            path, suffix, inner = derived.extends.partition(".gd")
            if suffix and inner[:1] in ("", "."):
                outermost = self.class_at(self.project.resolve(path + suffix, derived.script.address))
                self._bases[derived] = self._inner(outermost, inner.split(".")[1:])
            elif derived.extends.startswith("uid://"):
                self._bases[derived] = self.class_at(self.project.resolve(derived.extends))
            else:
                self._bases[derived] = self.class_named(derived.extends, derived.outer or derived)
        return self._bases[derived]

    def family(self, derived: ScriptClass) -> list[ScriptClass]:
        """The class, then its bases."""
        family = [derived]
        while (base := self.base(family[-1])) and base not in family:
            family.append(base)
        return family

    def member(self, owner: ScriptClass, name: str) -> Definition | None:
        """Its own, or one that it inherits."""
        return next(
            (Definition(found, each) for each in self.family(owner) if (found := each.member(name))), None
        )

    def class_named(self, type_name: str, within: ScriptClass) -> ScriptClass | None:
        """Such as Item, Item.Part, an autoload, or a constant that preloads a script."""
        first, *inner = type_name.split(".")
        if definition := self._in_class(first, within):
            return self._inner(self._class_held(definition), inner)
        autoload = self.project.autoloads.get(first)
        return self._inner(self.class_at(autoload) if autoload else self.classes.get(first), inner)

    def definition(self, expression: Expression, statement: Statement) -> Definition | None:
        """What a name or a member stands for there. None where it is the engine's, or not known."""
        if isinstance(expression, Name):
            return local(expression.name, statement) or self._in_class(
                expression.name, statement.function.owner
            )
        if isinstance(expression, Member) and (owner := self.class_of(expression.owner, statement)):
            return self.member(owner, expression.name)
        return None

    def class_of(self, expression: Expression, statement: Statement) -> ScriptClass | None:
        """The class that it is declared to be, or to be an object of. At run time it may be a subclass."""
        within = statement.function.owner
        match expression:
            case Name(name="self"):
                return within
            case Name(name="super"):
                return self.base(within)
            case Binary(operator="as", right=type_name):
                return self.class_named(dotted_name(type_name), within)
            case Call(arguments=(StringLiteral(value=path), *_)) if dotted_name(expression.callee) in _LOADS:
                return self.class_at(self.project.resolve(path, within.script.address))
            case Call(name="new" | "instantiate", owner=Expression() as maker):
                return self.class_of(maker, statement)
            case Call(callee=callee):
                called = self.definition(callee, statement)
                if called and isinstance(called.member, Function):
                    return self.class_named(called.member.returns, called.owner)
                return None
        if definition := self.definition(expression, statement):
            return self._class_held(definition)
        return self.class_named(expression.name, within) if isinstance(expression, Name) else None

    def _in_class(self, name: str, within: ScriptClass | None) -> Definition | None:
        while within:
            if definition := self.member(within, name):
                return definition
            within = within.outer
        return None

    def _inner(self, outer: ScriptClass | None, names: list[str]) -> ScriptClass | None:
        for name in names:
            definition = self.member(outer, name) if outer else None
            outer = self._class_held(definition) if definition else None
        return outer

    def _class_held(self, definition: Definition) -> ScriptClass | None:
        """A variable with no type may hold anything, whatever it begins with."""
        variable = definition.member
        if isinstance(variable, ScriptClass):
            return variable
        if not isinstance(variable, Variable) or variable in self._following:
            return None
        self._following.add(variable)
        try:
            if variable.type and (declared := self.class_named(variable.type, definition.owner)):
                return declared
            if variable.value and variable.declaration and (variable.is_constant or variable.is_inferred):
                return self.class_of(variable.value, variable.declaration)
            return None
        finally:
            self._following.discard(variable)


def local(name: str, statement: Statement) -> Definition | None:
    """The local, loop variable, pattern's variable or parameter of that name that the statement can see."""
    owner = statement.function.owner
    for place in (statement, *statement.around()):
        if place is not statement and place.kind == "for" and place.variable and place.variable.name == name:
            return Definition(place.variable, owner, place)
        bindings = (part for pattern in place.patterns for part in pattern.walk())
        if any(isinstance(part, Wildcard) and part.name == name for part in bindings):
            return Definition(Variable(name, place.line), owner, place)
        for declaration in place.function.declarations.get(name, ()):
            if (
                declaration.parent is place.parent
                and declaration.start < place.start
                and declaration.variable
            ):
                return Definition(declaration.variable, owner, declaration)
        if place.parent is None:
            for parameter in place.function.parameters:
                if parameter.name == name:
                    return Definition(parameter, owner, place.function)
    return None
