"""What a name most likely stands for: by its declaration, by a stack, or as the only one so called."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.names import Definition, Names, local
from playgoblin.project.godot.scripts import Function, ScriptClass, Statement, Variable
from playgoblin.project.godot.syntax import Call, Expression, Member, Name
from playgoblin.project.godot.tracing.values import Keys, holders, store_in
from playgoblin.project.godot.usages import Usages

Stack = tuple[Statement, ...]
"""The innermost first."""
_MAY_HAVE_ANY_SCRIPT = ("", "Variant", "Object", "Node")
"""Declared types."""


class Program:
    """A project's scripts, with what one run's stacks have shown of them."""

    def __init__(self, project: GodotProject, stacks: Iterable[Stack] = ()) -> None:
        self.project = project
        self.names = Names(project)
        self.usages = Usages(project)
        self.classes_defining = cache(self._classes_defining)
        stacks = list(stacks)
        self._on_a_stack = dict.fromkeys(statement.script for stack in stacks for statement in stack)
        self._called = {
            (caller, callee.function.name): callee.function
            for stack in stacks
            for callee, caller in pairwise(stack)
        }

    def definition(self, expression: Expression, statement: Statement) -> Definition | None:
        """Where types do not tell, a member is taken for the only one of that name that it can be."""
        if (declared := self.names.definition(expression, statement)) or not isinstance(expression, Member):
            return declared
        owners = self.classes_defining(expression.name)
        if owners and (known := self.class_of(expression.owner, statement)):
            if inherited := self.names.member(known, expression.name):
                return inherited
            owners = [owner for owner in owners if known in self.names.family(owner)]
        return self.names.member(owners[0], expression.name) if len(owners) == 1 else None

    def class_of(self, expression: Expression, statement: Statement) -> ScriptClass | None:
        if declared := self.names.class_of(expression, statement):
            return declared
        definition = self.definition(expression, statement)
        if definition and isinstance(definition.member, Variable):
            return self.names.class_named(definition.member.type, definition.owner)
        return None

    def variable(self, expression: Expression, statement: Statement) -> Variable | None:
        definition = self.definition(expression, statement)
        return definition.member if definition and isinstance(definition.member, Variable) else None

    def callee(self, call: Call, statement: Statement) -> Function | None:
        """None for one of the engine's functions, and for one that is not known."""
        if seen := self._called.get((statement, call.name)):
            return seen
        definition = self.definition(call.callee, statement)
        if definition is None or not isinstance(definition.member, Function):
            return None
        holder = self.variable(call.owner, statement) if call.owner else None
        if holder and call.owner and not self.class_of(call.owner, statement):
            # `timer.start()` is the engine's, though some script has a function of that name.
            engine_class = self.names.family(definition.owner)[-1].extends
            return definition.member if holder.type in (*_MAY_HAVE_ANY_SCRIPT, engine_class) else None
        return definition.member

    def callers(self, function: Function) -> Iterator[Statement]:
        for statement in self._naming(function.name, function.owner):
            calls = (call for call in statement.calls() if call.name == function.name)
            if any(self.callee(call, statement) is function for call in calls):
                yield statement

    def writers(self, member: Variable, owner: ScriptClass) -> list[Statement]:
        """The statements that may store into a member, or into a part of it."""
        declaration = [member.declaration] if member.declaration else []
        return declaration + self._naming(member.name, owner)

    def keys_stored(self, statement: Statement, variable: Variable) -> Keys | None:
        """The part of the variable that a statement stores into. None if it leaves the variable alone."""
        store = store_in(statement)
        if store is None or store.target is None:
            return () if statement.variable is variable else None
        for holder, keys in holders(store.target, store.into):
            is_so_called = isinstance(holder, Name | Member) and holder.name == variable.name
            if is_so_called and self.variable(holder, statement) is variable:
                return keys
        return None

    def _naming(self, name: str, home: ScriptClass) -> list[Statement]:
        """The statements that use a name, in its own script and in those that had an error."""
        scripts = dict.fromkeys([home.script, *self._on_a_stack])
        usages = (usage for script in scripts for usage in self.usages.within(script).get(name, ()))
        return list(dict.fromkeys(usage.statement for usage in usages))

    def _classes_defining(self, name: str) -> list[ScriptClass]:
        classes = (found for script in self.project.scripts(naming=[name]) for found in script.classes)
        return [found for found in classes if found.member(name)]


def is_local(expression: Expression, statement: Statement) -> bool:
    return isinstance(expression, Name) and local(expression.name, statement) is not None


def calls_of(function: Function, caller: Statement) -> list[Call]:
    """In a statement that is known to have called it: by its name, or else through a signal."""
    name = "new" if function.name == "_init" else function.name
    by_name = [call for call in caller.calls() if call.name == name]
    return by_name or [call for call in caller.calls() if call.name == "emit"]
