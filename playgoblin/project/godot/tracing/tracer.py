"""Makes the trace of each error of a run."""

import posixpath
import re
from collections.abc import Iterator

from playgoblin.analysis.derived.errors import compile_errors, games_own_frames, missing_file
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.scripts import Statement, Variable
from playgoblin.project.godot.syntax import (
    Call,
    Expression,
    Member,
    Name,
    NodeLookup,
    StringLiteral,
    dotted_name,
)
from playgoblin.project.godot.tracing.conditions import absent_in, reasons_for, statements_after
from playgoblin.project.godot.tracing.failed_values import (
    failed_values,
    is_about_null,
    member_named,
    values_used,
)
from playgoblin.project.godot.tracing.network import Network
from playgoblin.project.godot.tracing.origins import Origins
from playgoblin.project.godot.tracing.program import Program, Stack, is_local
from playgoblin.project.godot.tracing.scene_files import emptied_variables
from playgoblin.project.godot.tracing.values import Suspect, operands, store_in
from playgoblin.project.godot.tracing.wrappers import REPORTS, count_wrappers, engines_report
from playgoblin.project.godot.usages import usages_in
from playgoblin.protocol.events import CallBlocked, Error, Event
from playgoblin.protocol.run import Run
from playgoblin.protocol.traces import Frame, Trace

MAX_ERRORS_A_RUN = 300
MAX_SKIPPED = 500
"""Statements, at each depth of the calls that an error kept from being made."""
CALLS_DEEP = 2

_NOT_MADE = re.compile(r"^Error constructing a GDScriptInstance: '\w+\((.+?\.gd)\)")
_NO_SIGNAL = re.compile(r"Attempt to connect nonexistent signal '(\w+)'")
_NO_NODE = re.compile(r'^Node not found: "(?:.*/)?(.+?)"')
_RUN_AT_THE_START = ("_init", "_enter_tree", "_ready")


def traces_of(project: GodotProject, run: Run) -> dict[int, Trace]:
    """By the `seq` of the first event of each error."""
    firsts = {(event.detail, *event.data.stack): event for event in reversed(run.of(Error))}
    errors = sorted(firsts.values(), key=lambda event: event.seq)[:MAX_ERRORS_A_RUN]
    stacks = [_stack_of(event, project) for event in errors]
    tracer = _Tracer(Program(project, stacks), run, errors)
    traces = {
        event.seq: tracer.trace(event, stack) if stack else tracer.trace_of_loading(event)
        for event, stack in zip(errors, stacks, strict=True)
    }
    return {seq: trace for seq, trace in traces.items() if trace}


def _stack_of(event: Event[Error], project: GodotProject) -> Stack:
    """As far as its source is known."""
    stack: list[Statement] = []
    frames = [] if event.data.function == "GDScript::reload" else games_own_frames(event.data.stack)
    for frame in map(Frame.parse, frames):
        script = project.script(frame.file) if frame else None
        if not (frame and script and (on_the_line := script.statements_at(frame.line))):
            break
        clues = {stack[-1].function.name} if stack else {member_named(event.detail), *REPORTS}
        fitting = (found for found in on_the_line if any(used.name in clues for used in usages_in(found)))
        stack.append(next(fitting, on_the_line[-1]))
    return tuple(stack)


class _Tracer:
    def __init__(self, program: Program, run: Run, errors: list[Event[Error]]) -> None:
        self._program = program
        self._network = Network(program) if run.of(CallBlocked) else None
        self._uncompiled = compile_errors(run)
        self._emptied = emptied_variables(program.names, errors)

    def trace_of_loading(self, event: Event[Error]) -> Trace | None:
        """For a script that does not compile, or a scene's connection to one of its signals."""
        if event.data.file in self._uncompiled:
            return Trace(spoils=[event.data.file])
        kept = self._uncompiled_owners(event)
        return Trace(spoils=[event.data.file], kept=kept) if kept else None

    def trace(self, event: Event[Error], stack: Stack) -> Trace:
        message, is_thrown, is_report = event.detail, event.data.kind == "exception", _is_report(event, stack)
        wrappers = count_wrappers(stack, message) if is_report else 0
        stack = stack[wrappers:]
        suspects = list(_suspects_of_report(stack[0]) if is_report else _suspects_of(event, stack[0]))
        origins = Origins(self._program)
        for suspect in suspects:
            origins.follow(suspect, stack[1:])
        place = _place(stack[0])
        trace = Trace(wrappers, is_report, spoils=[place], needs=list(map(_place, origins.passing)))
        trace.kept = [list(map(_place, (writer, *route))) for writer, route in origins.kept.items()]
        if not (is_thrown or is_about_null(message)):
            trace.needs = [needed for needed in trace.needs if needed != place]
        if is_thrown and not wrappers:
            self._add_skipped(trace, statements_after(stack[0]))
        elif is_report and (way_out := _return_after(stack[0])):
            self._add_skipped(trace, [way_out, *statements_after(way_out)])
        if (is_report or is_about_null(message)) and len(set(map(_spelling, suspects))) == 1:
            self._add_what_was_null(trace, suspects[0])
        self._add_what_it_names(trace, event)
        declared = (origin.variable for origin in origins.statements if origin.variable)
        trace.missing_file = next(filter(None, map(self._emptied.get, declared)), "")
        trace.on_network = self._rests_on_network(stack, suspects, is_thrown=is_thrown, is_report=is_report)
        return trace

    def _uncompiled_owners(self, event: Event[Error]) -> list[list[str]]:
        """The scripts that did not compile, and have the member that the error is about."""
        signal = _NO_SIGNAL.search(event.detail)
        member = signal[1] if signal else member_named(event.detail)
        scripts = filter(None, map(self._program.project.script, sorted(self._uncompiled)))
        return [[script.address] for script in scripts if script.top.member(member)]

    def _add_skipped(self, trace: Trace, skipped: list[Statement]) -> None:
        """Adds those that would have given or stored a value, also in the functions that they call."""
        trace.skips = [*_stores(skipped), *(_place(found) for found in skipped if found.kind == "return")]
        for _ in range(CALLS_DEEP):
            callees = (self._program.callee(call, caller) for caller in skipped for call in caller.calls())
            inside = (found for callee in dict.fromkeys(callees) if callee for found in callee.statements())
            skipped = list(inside)[:MAX_SKIPPED]
            trace.uncalled += _stores(skipped)

    def _add_what_was_null(self, trace: Trace, suspect: Suspect) -> None:
        """A variable that is given one value for good is null for one reason, wherever it is used."""
        statement, expression, _ = suspect
        if declared := self._program.class_of(expression, statement):
            trace.kept.append([f"object of {posixpath.basename(declared.script.address)}"])
        definition = self._program.definition(expression, statement)
        if definition is None or not isinstance(variable := definition.member, Variable):
            return
        if definition.declared_in:
            function = f"{statement.function.outermost.name} of {statement.script.address}"
            name = f"{variable.name} from {' '.join(trace.needs) or function}"
            trace.needs.append(name)
            trace.spoils.append(name)
        elif self._is_set_once(variable):
            name = f"{variable.name} of {definition.owner.script.address}"
            trace.kept.append([name])
            trace.spoils.append(name)

    def _is_set_once(self, member: Variable) -> bool:
        """Whether only its own object assigns it, and only as that starts."""
        for _, _, target, statement in self._program.usages.of(member.name, "write"):
            if statement.operator != "=":
                continue
            if isinstance(target, Member) and dotted_name(target.owner) != "self":
                return False
            is_later = statement.function.name not in _RUN_AT_THE_START
            if is_later and self._program.variable(target, statement) is member:
                return False
        return True

    def _add_what_it_names(self, trace: Trace, event: Event[Error]) -> None:
        if found := _NOT_MADE.match(event.detail):
            trace.spoils.append(f"object of {found[1]}")
        if found := _NO_NODE.match(event.detail):
            trace.kept.append([f"node {found[1]}"])
        trace.kept += self._uncompiled_owners(event)
        folder = missing_file(event).removeprefix("res://").rpartition("/")[0]
        if folder and not any(file.startswith(f"res://{folder}/") for file in self._program.project.files):
            trace.missing_folder = folder

    def _rests_on_network(
        self, stack: Stack, suspects: list[Suspect], *, is_thrown: bool, is_report: bool
    ) -> bool:
        """A slip in handling a failure is the game's own, unless it is about what did not come."""
        if self._network is None:
            return False
        if is_report:
            return self._network.led_to(stack)
        if is_thrown:
            return self._network.gave(suspects, stack)
        read = [*suspects, *values_used(stack[0])]
        return self._network.is_called_by(stack[0]) or self._network.gave(read, stack)


def _is_report(event: Event[Error], stack: Stack) -> bool:
    """Whether the game logged the error on purpose, and did not fail in making its message."""
    if engines_report(stack[0]) == "assert":
        return event.detail.startswith("Assertion failed")
    return bool(engines_report(stack[0])) and event.data.kind != "exception"


def _suspects_of(event: Event[Error], statement: Statement) -> list[Suspect]:
    if failed := failed_values(statement, event.detail):
        return failed
    if event.data.kind != "error" or missing_file(event) or _NO_NODE.match(event.detail):
        return []
    return [suspect for suspect in values_used(statement) if _is_of_this_call(suspect.expression, statement)]


def _suspects_of_report(report: Statement) -> Iterator[Suspect]:
    for test, tested, holds in _tests_behind(report):
        yield from absent_in(test, tested, holds=holds)
        parts = list(operands(tested))
        if "OK" in map(dotted_name, parts):  # It tests an error code, which a call has just given.
            yield from (Suspect(test, part) for part in parts if _is_of_this_call(part, test))


def _tests_behind(report: Statement) -> Iterator[tuple[Statement, Expression | None, bool]]:
    """What set it off, and whether that held. An assert, or a helper like one, is given its test."""
    if engines_report(report) != "push_error":
        calls = (part for part in operands(report.value) if isinstance(part, Call))
        arguments = (argument for call in calls for argument in call.arguments)
        yield from ((report, argument, False) for argument in arguments)
    if engines_report(report) != "assert":
        yield from ((test, test.value, holds) for test, holds in reasons_for(report)[:1])


def _is_of_this_call(expression: Expression, statement: Statement) -> bool:
    """Whether the value was made in this call, and so is no part of the game's state."""
    return isinstance(expression, Call | NodeLookup) or is_local(expression, statement)


def _return_after(report: Statement) -> Statement | None:
    in_its_branch = (later for later in statements_after(report) if later.parent is report.parent)
    returns = (
        later for later in in_its_branch if later.kind == "return" and later.function is report.function
    )
    return next(returns, None)


def _stores(statements: list[Statement]) -> Iterator[str]:
    """The places of those that store a value, and the nodes that they give a name to."""
    for statement in statements:
        if store := store_in(statement):
            yield _place(statement)
            if isinstance(store.target, Name | Member) and store.target.name == "name" and store.value:
                yield from (
                    f"node {part.value}" for part in store.value.walk() if isinstance(part, StringLiteral)
                )


def _spelling(suspect: Suspect) -> tuple[str, ...]:
    return suspect.statement.script.source_of(suspect.expression), *suspect.keys


def _place(statement: Statement) -> str:
    return f"{statement.script.address}:{statement.line}"
