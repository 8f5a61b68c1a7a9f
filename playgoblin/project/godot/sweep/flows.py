"""Follows a path forward, through constants, variables, lists and parameters, to what is done with it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from playgoblin.project.godot.names import Definition
from playgoblin.project.godot.scripts import Function, Variable
from playgoblin.project.godot.sweep.values import CONVERSIONS, Located, ValueFinder
from playgoblin.project.godot.syntax import (
    ArrayLiteral,
    Binary,
    Call,
    Conditional,
    DictionaryLiteral,
    Expression,
    Index,
    Member,
    dotted_name,
)

Purpose = Literal["load", "read", "write", "question", "unknown"]
"""A load logs an error if the file is missing. A read only gives back nothing, which the code may expect."""

WRITERS = (
    *("open", "open_compressed", "open_encrypted", "open_encrypted_with_pass", "save", "save_encrypted"),
    *("save_png", "save_jpg", "save_webp", "save_exr", "save_to_wav", "take_over_path"),
    *("copy", "copy_absolute", "rename", "rename_absolute"),
)
"""The engine's functions that may make a file."""

_LOADERS = ("load", "preload", "ResourceLoader.load", "ResourceLoader.load_threaded_request")
_QUESTIONS = ("exists", "file_exists", "has_cached")
_TAKE_ONLY_THE_TEXT = (
    *("print", "prints", "printerr", "print_debug", "push_warning", "push_error", "assert"),
    *("begins_with", "ends_with", "contains", "replace", "trim_prefix", "trim_suffix"),
    *("has", "find", "erase", "remove", "remove_absolute"),
)


class PathUse(NamedTuple):
    purpose: Purpose
    path: Located
    """The expression that holds the path there."""
    call: Call | None = None
    """The one that takes it."""

    @property
    def at(self) -> Located:
        return self.path.at(self.call) if self.call else self.path


def destinations(values: ValueFinder, path: Located) -> list[PathUse]:
    """Without the places that only compare it or print it."""
    found, seen, queue = [], {path}, [path]
    for place in queue:
        for step in _onward(values, place):
            if isinstance(step, PathUse):
                found.append(step)
            elif step not in seen:
                seen.add(step)
                queue.append(step)
    return found


def written_path(call: Call) -> Expression | None:
    """The argument that names the file, if the call is one of the WRITERS and does write."""
    if call.name not in WRITERS or not call.owner or not call.arguments:
        return None
    if call.name.startswith("open"):
        is_written = len(call.arguments) > 1 and not dotted_name(call.arguments[1]).endswith("READ")
        return call.arguments[0] if is_written else None
    if call.name.startswith(("copy", "rename")) or dotted_name(call.owner) == "ResourceSaver":
        return call.arguments[1] if len(call.arguments) > 1 else None
    return call.arguments[0]


def _onward(values: ValueFinder, place: Located) -> Iterator[Located | PathUse]:
    expression, statement = place
    match next((outer for outer in statement.expressions if expression in outer.parts()), None):
        case None:
            yield from _kept_by_the_statement(values, place)
        case Call() as call:
            yield from _passed_to(values, call, place)
        case ArrayLiteral() | Conditional() | Binary(operator="as") as outer:
            yield place.at(outer)
        case DictionaryLiteral(pairs=pairs) as outer if any(value is expression for _, value in pairs):
            yield place.at(outer)
        case Index(owner=owner) as outer if owner is expression:
            yield place.at(outer)
        case Member():
            yield PathUse("unknown", place)


def _kept_by_the_statement(values: ValueFinder, place: Located) -> Iterator[Located | PathUse]:
    statement = place.statement
    if statement.variable:
        is_member = statement.function.kind == "declarations"
        home = None if is_member else statement
        yield from _reads(values, Definition(statement.variable, statement.function.owner, home))
    elif statement.target and place.expression is statement.value:
        variable = values.variable_at(place.at(statement.target))
        if variable:
            yield from _reads(values, variable)
        if not variable or (isinstance(variable.member, Variable) and variable.member.setter):
            yield PathUse("unknown", place)
    elif statement.kind == "return":
        yield from _results(values, statement.function) or [PathUse("unknown", place)]


def _results(values: ValueFinder, function: Function) -> list[Located | PathUse]:
    """The expressions that stand for what it returns: its calls, or for a getter its variable's readings."""
    for variable in function.owner.variables.values():
        if variable.getter == function.name:
            return list(_reads(values, Definition(variable, function.owner)))
    return [call for _, call in values.calls(function.name)] if function.kind == "method" else []


def _reads(values: ValueFinder, variable: Definition) -> Iterator[Located]:
    return (place for access, place in values.occurrences(variable) if access == "read")


def _passed_to(values: ValueFinder, call: Call, argument: Located) -> Iterator[Located | PathUse]:
    called = values.names.definition(call.callee, argument.statement)
    if called and isinstance(function := called.member, Function):
        parameters = dict(zip(call.arguments, function.parameters, strict=False))
        if parameter := parameters.get(argument.expression):
            onward: list[Located | PathUse] = list(
                _reads(values, Definition(parameter, called.owner, function))
            )
            # A function that ignores it is a stub, which a subclass fills in.
            yield from onward or [PathUse("unknown", argument, call)]
    elif call.name in CONVERSIONS:
        yield argument.at(call)
    elif dotted_name(call.callee) in _LOADERS or call.name == "change_scene_to_file":
        yield PathUse("load", argument, call)
    elif written_path(call) is argument.expression:
        yield PathUse("write", argument, call)
    elif call.name in _QUESTIONS:
        yield PathUse("question", argument, call)
    elif dotted_name(call.owner) == "FileAccess":
        yield PathUse("read", argument, call)
    elif call.name not in _TAKE_ONLY_THE_TEXT:
        yield PathUse("unknown", argument, call)
