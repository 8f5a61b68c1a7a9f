"""Sends some of the engine's calls, in a copy of the scripts, to stand-ins."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from playgoblin.project.godot.edits import Edit, Edits
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.scripts import Script, Statement
from playgoblin.project.godot.syntax import Call, Constant, Expression, Member, Name, dotted_name


@dataclass(frozen=True, kw_only=True)
class StandIns:
    members: Mapping[str, str]
    """What takes the place of a member of one of the engine's singletons or classes."""
    functions: Mapping[str, str]
    """What takes the place of the name of a global function, where that is called."""
    results: Mapping[str, str]
    """What is called on the result of a global function."""
    kept_off: tuple[str, ...]
    """Properties that are set to false wherever a script sets them to true."""
    methods: Mapping[str, str]
    """What takes the place of a call with no argument, unless the project has a method of that name."""
    first_arguments: Mapping[str, str]
    """What the first argument of a call is passed through. A name after a dot alone is any object's."""
    first_arguments_of_methods: Mapping[str, str]
    """The same for any object, unless the project has a method of that name."""
    wait: str
    """Takes the object whose `wait()` a statement calls, since it may be a semaphore."""


def rerouted_calls(project: GodotProject, stand_ins: StandIns) -> Edits:
    rerouter = _Rerouter(project, stand_ins)
    return {script.address: list(rerouter.edits(script)) for script in project.scripts(naming=rerouter.signs)}


class _Rerouter:
    def __init__(self, project: GodotProject, stand_ins: StandIns) -> None:
        def is_the_engines(name: str) -> bool:
            scripts = project.scripts(naming=[f"func {name}"])
            return not any(name in each.functions for script in scripts for each in script.classes)

        self._stand_ins = stand_ins
        self._methods = {name: call for name, call in stand_ins.methods.items() if is_the_engines(name)}
        self._wrappers = dict(stand_ins.first_arguments) | {
            f".{name}": wrapper
            for name, wrapper in stand_ins.first_arguments_of_methods.items()
            if is_the_engines(name)
        }
        self._has_semaphores = any("Semaphore" in source for source in project.script_sources.values())
        calls = (*stand_ins.functions, *stand_ins.results, *self._methods, *self._wrappers, ".wait")
        self.signs = [*stand_ins.members, *stand_ins.kept_off, *calls]
        """A script that holds none of these need not be parsed."""

    def edits(self, script: Script) -> Iterator[Edit]:
        for statement in script.statements:
            yield from self._in_statement(statement)
        for expression in script.expressions():
            yield from self._in_expression(expression, script.source)
        # What could not be read must still not open a browser, or see the real clock.
        for start, end in script.unread:
            for found in re.compile(r"(?<![\w.])\w+\.\w+").finditer(script.source, start, end):
                if stand_in := self._stand_ins.members.get(found[0]):
                    yield Edit(*found.span(), stand_in)

    def _in_statement(self, statement: Statement) -> Iterator[Edit]:
        match statement.target, statement.value:
            case Name(name=name) | Member(name=name), Constant(value=True) as truth:
                if name in self._stand_ins.kept_off:
                    yield Edit(truth.start, truth.end, "false")
            case None, Call(name="wait", arguments=(), owner=Expression() as waited_on) as call:
                if self._has_semaphores and statement.kind == "expression" and waited_on.start == call.start:
                    yield Edit(call.start, call.start, f"{self._stand_ins.wait}(")
                    yield _replacing(statement.script.source, waited_on.end, call.end, ")")

    def _in_expression(self, expression: Expression, source: str) -> Iterator[Edit]:
        match expression:
            case Member(owner=Name()) if stand_in := self._stand_ins.members.get(dotted_name(expression)):
                yield _replacing(source, expression.start, expression.end, stand_in)
            case Call(callee=Name(name=name) as callee) if name in self._stand_ins.functions:
                yield Edit(callee.start, callee.end, self._stand_ins.functions[name])
            case Call(callee=Name(name=name)) if name in self._stand_ins.results:
                yield Edit(expression.end, expression.end, f".{self._stand_ins.results[name]}")
            case Call(callee=Member(name=name) as callee, arguments=()) if name in self._methods:
                yield _replacing(source, callee.end - len(name), expression.end, self._methods[name])
            case Call(arguments=(first, *_)) if wrapper := self._wrapper_of(expression):
                yield Edit(first.start, first.start, f"{wrapper}(")
                yield Edit(first.end, first.end, ")")

    def _wrapper_of(self, call: Call) -> str | None:
        of_any_object = self._wrappers.get(f".{call.name}") if call.owner else None
        return self._wrappers.get(dotted_name(call.callee), of_any_object)


def _replacing(source: str, start: int, end: int, text: str) -> Edit:
    """Keeps the number of lines."""
    return Edit(start, end, text + "\\\n" * source.count("\n", start, end))
