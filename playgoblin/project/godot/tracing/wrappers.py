"""Tells a function that only passes on its caller's complaint from one that has found a fault itself."""

import re
from collections.abc import Iterable, Sequence

from playgoblin.project.godot.scripts import Function, Statement
from playgoblin.project.godot.syntax import Call, Expression, Name, StringLiteral, dotted_name
from playgoblin.project.godot.tracing.conditions import BRANCHES, reasons_for, statements_before
from playgoblin.project.godot.tracing.program import Program, Stack, calls_of, is_local
from playgoblin.project.godot.tracing.values import first_link, operands, store_in

REPORTS = ("push_error", "assert")
"""The engine's own ways to log an error."""
_WORD = re.compile(r"(?<![%{\w])[^\W\d_]{2,}")
"""Of a message, without the names of its blanks."""


def engines_report(statement: Statement) -> str:
    """The one of REPORTS that the statement is a call of, if any."""
    call = call_made_by(statement)
    return call.name if call and dotted_name(call.callee) in REPORTS else ""


def call_made_by(statement: Statement) -> Call | None:
    """The call that is all of the statement."""
    return statement.value if statement.kind == "expression" and isinstance(statement.value, Call) else None


def count_wrappers(stack: Stack, message: str) -> int:
    """How many frames pass on an error that the top of the stack logged on purpose."""
    count, call = 0, call_made_by(stack[0])
    while call and count + 1 < len(stack):
        calls = calls_of(stack[count].function, stack[count + 1])
        if not (calls and _passes_on(stack[count:], call, message)):
            break
        count, call = count + 1, calls[0]
    return count


def only_reports(statement: Statement, program: Program) -> bool:
    """Whether it logs an error, by itself or through wrappers. This needs no stack."""
    waiting, entered = [statement], set[Function]()
    while waiting:
        if engines_report(caller := waiting.pop()):
            return True
        call = call_made_by(caller)
        if call and (callee := program.callee(call, caller)) and callee not in entered:
            entered.add(callee)
            for inner in callee.statements():
                if (inner_call := call_made_by(inner)) and _passes_on((inner,), inner_call, None):
                    waiting.append(inner)
    return False


def _passes_on(stack: Stack, call: Call, message: str | None) -> bool:
    """Whether the words of the report, or else all that it tests, come from the callers."""
    statement, said = stack[0], call.arguments
    conditions = [reason.test.value for reason in reasons_for(statement) if reason.test.value]
    if call.name == "assert":
        conditions, said = [*said[:1], *conditions], said[1:]
    parameters = {parameter.name for parameter in statement.function.parameters}
    told = _with_sources(statement, said)
    told_parameters = parameters & _names_among(told)
    tested_parameters = parameters & _names_among(_with_sources(statement, conditions))
    if told_parameters:
        its_words = _words_spelt(told, message)
        in_callers = (part for caller in stack[1:] for part in _with_sources(caller, caller.expressions))
        their_words = _words_spelt(in_callers, message) - its_words
        # One word of its own is a label, such as "Error", unless it has looked at what it was told.
        is_only_a_label = len(its_words) == 1 and not told_parameters & tested_parameters
        if not its_words or is_only_a_label or len(their_words) > 1:
            return True
    return bool(told_parameters or tested_parameters) and _only_checks(statement, conditions or said)


def _only_checks(report: Statement, conditions: Sequence[Expression]) -> bool:
    """Whether its function looks at nothing but its parameters and does nothing else, as an assert does."""
    parameters = {parameter.name for parameter in report.function.parameters}
    looked_at = [part for condition in conditions for part in operands(condition, nested=True)]
    others = [part for part in looked_at if dotted_name(first_link(part)) not in parameters]
    if others == looked_at or not all(isinstance(part, Call) and not part.owner for part in others):
        return False
    if any(_is_work(statement, report) for statement in report.function.statements()):
        return False
    has_words = any(isinstance(part, StringLiteral) for part in report.expressions)
    return engines_report(report) == "assert" or bool(reasons_for(report)) or not has_words


def _is_work(statement: Statement, report: Statement) -> bool:
    if store := store_in(statement):
        return store.target is not None
    if statement.kind == "return":
        return bool(statement.value and statement.value.parts())
    is_in_its_branch = report.parent is not None and statement.parent is report.parent
    return not (statement is report or statement.kind in (*BRANCHES, "pass") or is_in_its_branch)


def _with_sources(statement: Statement, roots: Iterable[Expression]) -> set[Expression]:
    """Their parts, and those of the statements that made their local variables."""
    parts = {part for root in roots for part in root.walk()}
    for earlier in statements_before(statement):
        target = earlier.target and first_link(earlier.target)
        if earlier.kind == "var" and earlier.variable:
            name = earlier.variable.name
        else:
            name = dotted_name(target) if target and is_local(target, earlier) else ""
        if name and name in _names_among(parts):
            parts.update(earlier.expressions)
    return parts


def _names_among(parts: Iterable[Expression]) -> set[str]:
    return {part.name for part in parts if isinstance(part, Name)}


def _words_spelt(parts: Iterable[Expression], message: str | None) -> set[str]:
    """The words of their texts. Where the message is known, only those that it holds."""
    spelt = {word for part in parts if isinstance(part, StringLiteral) for word in _WORD.findall(part.value)}
    return spelt if message is None else spelt.intersection(_WORD.findall(message))
