"""Finds the calls of methods, and the readings of input actions, that the project and the engine lack."""

from collections.abc import Iterator, Set

from playgoblin.project.godot.sweep.code import SweptCode
from playgoblin.project.godot.sweep.values import Located
from playgoblin.project.godot.syntax import Binary, Call, dotted_name
from playgoblin.project.swept import Broken

_OF_ANY_OBJECT = tuple(
    f"is_action{when}_{what}" for when in ("", "_just") for what in ("pressed", "released")
)
_OF_THE_ENGINE = (
    *("Input.get_action_strength", "Input.get_action_raw_strength", "Input.get_axis", "Input.get_vector"),
    "event.is_action",
)
_OF_OTHER_SYSTEMS = ("JavaScriptBridge", "get_singleton", "JavaClassWrapper", "ClassDB")
"""These give objects whose methods no script and no class of the engine declares."""


def actions_read(code: SweptCode) -> Iterator[tuple[str, Call, Located]]:
    """Each action's name, with the call that reads it and its argument there."""
    for call, located in code.calls:
        if (call.owner and call.name in _OF_ANY_OBJECT) or dotted_name(call.callee) in _OF_THE_ENGINE:
            for argument in map(located.at, call.arguments):
                if name := code.values.text(argument):
                    yield name, call, argument


def missing_actions(code: SweptCode, actions: Set[str]) -> Iterator[Broken]:
    for name, call, use in actions_read(code):
        # A script's function of the same name may have actions of its own.
        if name in actions or code.names.definition(call.callee, use.statement):
            continue
        additions = code.questions(name, "add_action")
        if any(not code.doubt_at(addition) for addition in additions):
            continue
        may_be_added = code.calls_with(name, "add_action") - additions or code.is_in_unparsed_code(
            "AddAction"
        )
        doubt = "A script may add it." if may_be_added else ""
        yield from code.unless_guarded("action", name, use, code.questions(name, "has_action"), doubt=doubt)


def undefined_methods(code: SweptCode) -> list[str]:
    """Those that are called, and that no script defines. The engine may have them."""
    called = {call.name for call, _ in code.calls if _is_of_a_method(call)} - {"new", "free"}
    return sorted(called - {function.name for script in code.scripts for function in script.functions})


def missing_methods(code: SweptCode, unknown_to_the_engine: Set[str]) -> Iterator[Broken]:
    missing = {name for name in unknown_to_the_engine if not _is_defined(code, name)}
    tests = {name: _tests_with_in(code, name) for name in missing}
    for call, use in code.calls:
        if call.name in missing and _is_of_a_method(call):
            names = code.usages.within(use.statement.script)
            doubt = "It may be another system's." if any(name in names for name in _OF_OTHER_SYSTEMS) else ""
            questions = code.questions(call.name, "has_method") | tests[call.name]
            yield from code.unless_guarded("method", call.name, use, questions, doubt=doubt)


def _is_of_a_method(call: Call) -> bool:
    """A name with a capital is a class's, or is C#'s."""
    return call.owner is not None and dotted_name(call.owner) != "super" and not call.name[:1].isupper()


def _is_defined(code: SweptCode, method: str) -> bool:
    """Also by an add-on, by a script within a scene, or by code that is not parsed."""
    scripts = list(code.model.scripts(naming=[method]))
    return (
        any(method in each.functions for script in scripts for each in script.classes)
        or any(method in script.source[start:end] for script in scripts for start, end in script.unread)
        or code.is_in_unparsed_code(method)
    )


def _tests_with_in(code: SweptCode, method: str) -> set[Located]:
    """Such as `"on_start" in child`."""
    statements = (each for script in code.scripts for each in script.statements)
    return {
        Located(test, statement)
        for statement in statements
        for test in statement.expressions
        if isinstance(test, Binary) and test.operator == "in"
        if method in code.values.spellings(Located(test.left, statement))
    }
