"""Reads from a project's source what each error of a run spoilt, and what it may have come from."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from playgoblin.analysis.derived.errors import compile_errors, games_own_frames, missing_file
from playgoblin.project.godot.tracing.conditions import absent_in
from playgoblin.project.godot.tracing.expressions import Chain, Words, chains, is_text, text_of
from playgoblin.project.godot.tracing.failed_values import (
    failed_values,
    is_about_null,
    member_named,
    values_used,
)
from playgoblin.project.godot.tracing.network import Network
from playgoblin.project.godot.tracing.origins import (
    Origins,
    Program,
    Stack,
    is_local,
    writers,
)
from playgoblin.project.godot.tracing.scene_files import emptied_variables
from playgoblin.project.godot.tracing.scripts import Line, Scripts
from playgoblin.project.godot.tracing.wrappers import REPORTS, count_wrappers
from playgoblin.protocol.events import CallBlocked, Error, Event
from playgoblin.protocol.run import Run
from playgoblin.protocol.traces import Frame, Trace

MAX_ERRORS_A_RUN = 300
MAX_SKIPPED = 500
CALLS_DEEP = 2

_NOT_MADE = re.compile(r"^Error constructing a GDScriptInstance: '\w+\((.+?\.gd)\)")
_NO_SIGNAL = re.compile(r"Attempt to connect nonexistent signal '(\w+)'")
_NO_NODE = re.compile(r'^Node not found: "(?:.*/)?(.+?)"')


class Tracing:
    def __init__(self, project: Path) -> None:
        self._scripts = Scripts(project)
        self._network = Network(self._scripts)

    def of(self, run: Run) -> dict[int, Trace]:
        return _Tracer(run, self._scripts, self._network).traces()


class _Tracer:
    def __init__(self, run: Run, scripts: Scripts, network: Network) -> None:
        self._run, self._scripts, self._network = run, scripts, network
        firsts = {(own.detail, *own.data.stack): own for own in reversed(run.of(Error))}
        errors = sorted(firsts.values(), key=lambda event: event.seq)[:MAX_ERRORS_A_RUN]
        self._stacks = [(event, self._stack(event)) for event in errors]
        self._program = Program(scripts, (stack for _, stack in self._stacks))
        self._uncompiled = compile_errors(run)
        self._emptied = emptied_variables(scripts, errors)

    def traces(self) -> dict[int, Trace]:
        traces = {
            event.seq: self._trace(event, stack) if stack else self._of_loading(event)
            for event, stack in self._stacks
        }
        return {seq: trace for seq, trace in traces.items() if trace}

    def _of_loading(self, event: Event[Error]) -> Trace | None:
        """A script that does not compile, or a scene's connection to one of its signals."""
        if event.data.file in self._uncompiled:
            return Trace(spoils=[event.data.file])
        kept = self._uncompiled_owners(event)
        return Trace(spoils=[event.data.file], kept=kept) if kept else None

    def _uncompiled_owners(self, event: Event[Error]) -> list[list[str]]:
        signal = _NO_SIGNAL.search(event.detail)
        member = signal[1] if signal else member_named(event.detail)
        owners = self._scripts.defining(member) if member else ()
        return [[script] for script in owners if script in self._uncompiled]

    def _stack(self, event: Event[Error]) -> Stack:
        """As far as its source is known."""
        stack: list[Line] = []
        frames = [] if event.data.function == "GDScript::reload" else games_own_frames(event.data.stack)
        for frame in map(Frame.parse, frames):
            if not (lines := self._scripts.at(frame.file, frame.line) if frame else []):
                break
            clues = {stack[-1].function.name} if stack else {member_named(event.detail), *REPORTS}
            stack.append(next((line for line in lines if clues.intersection(line.words)), lines[-1]))
        return tuple(stack)

    def _trace(self, event: Event[Error], stack: Stack) -> Trace:
        message, is_thrown = event.detail, event.data.kind == "exception"
        first = stack[0].words[0]
        is_report = first == "assert" and message.startswith("Assertion failed")
        is_report = is_report or (first == "push_error" and not is_thrown)
        wrappers = count_wrappers(stack, message) if is_report else 0
        stack = stack[wrappers:]
        line, origins = stack[0], Origins(self._program)
        values = list(self._values(event, line, is_report=is_report))
        for chain, at in values:
            origins.follow(chain, (at, *stack[1:]))
        trace = Trace(wrappers, is_report, spoils=[line.place], needs=[own.place for own in origins.passing])
        trace.kept = [[writer.place, *(own.place for own in route)] for writer, route in origins.kept.items()]
        if not (is_thrown or is_about_null(message)):
            trace.needs = [place for place in trace.needs if place != line.place]
        ways_out = (own for own in line.later if own.parent is line.parent and own.words[0] == "return")
        if is_thrown and not wrappers:
            self._add_skipped(trace, line.later)
        elif is_report and (way_out := next(ways_out, None)):
            self._add_skipped(trace, [way_out, *way_out.later])
        if is_report or is_about_null(message):
            self._add_what_was_null(trace, values)
        self._add_what_it_names(trace, event)
        trace.missing_file = self._file_behind(origins)
        if self._run.of(CallBlocked):
            trace.on_network = self._rests_on_network(stack, values, is_thrown=is_thrown, is_report=is_report)
        return trace

    def _values(self, event: Event[Error], line: Line, *, is_report: bool) -> Iterator[tuple[Chain, Line]]:
        """Those that the error is about, each with the statement that reads it."""
        if is_report:
            for test, words, holds in _conditions(line):
                yield from ((chain, test) for chain in absent_in(words, holds=holds))
                # Such as an error code, which a call has just given.
                is_a_code = "OK" in words
                yield from ((chain, test) for chain in chains(words) if is_a_code and _is_own(test, chain))
        elif values := failed_values(line, event.detail):
            yield from ((chain, line) for chain in values)
        elif event.data.kind == "error" and not (missing_file(event) or _NO_NODE.match(event.detail)):
            yield from ((chain, line) for chain in values_used(line) if _is_own(line, chain))

    def _add_skipped(self, trace: Trace, lines: list[Line]) -> None:
        """Those that would have given or stored a value, also in the functions that they call."""
        trace.skips = [*_stores(lines), *(line.place for line in lines if line.words[0] == "return")]
        for _ in range(CALLS_DEEP):
            calls = ((line, chain) for line in lines for chain in chains(line.words, nested=True))
            callees = (self._program.callee(*call) for call in calls if call[1][-1].arguments is not None)
            lines = [line for callee in dict.fromkeys(callees) if callee for line in callee.lines][
                :MAX_SKIPPED
            ]
            trace.uncalled += _stores(lines)

    def _add_what_was_null(self, trace: Trace, values: list[tuple[Chain, Line]]) -> None:
        """A variable that is given one value for good is null for one reason, wherever it is used."""
        if len({chain for chain, _ in values}) != 1:
            return
        chain, line = values[0]
        if type_script := self._scripts.named.get(self._program.type_of(line, chain)):
            trace.kept.append([f"object of {posixpath.basename(type_script)}"])
        if len(chain) == 1 and is_local(line, chain[0].name):
            name = (
                f"{chain[0].name} from {' '.join(trace.needs) or (line.function.script, line.function.name)}"
            )
            trace.needs.append(name)
            trace.spoils.append(name)
        elif (owner := self._program.owner(line, chain)) and self._is_set_once(owner, chain[-1:]):
            trace.kept.append([name := f"{chain[-1].name} of {owner}"])
            trace.spoils.append(name)

    def _is_set_once(self, owner: str, member: Chain) -> bool:
        from_outside = re.compile(rf"\.{re.escape(member[0].name)} *=[^=]")
        return (
            member[0].arguments is None
            and all(line.function.runs_at_start for line, _ in writers(self._program, owner, member))
            and not any(from_outside.search(text) for text in self._scripts.texts.values())
        )

    def _file_behind(self, origins: Origins) -> str:
        declared = (
            (line.function.script, line.words[1])
            for line in origins.lines
            if line.function.is_of_declarations
        )
        return next((self._emptied[own] for own in declared if own in self._emptied), "")

    def _add_what_it_names(self, trace: Trace, event: Event[Error]) -> None:
        if found := _NOT_MADE.match(event.detail):
            trace.spoils.append(f"object of {found[1]}")
        if found := _NO_NODE.match(event.detail):
            trace.kept.append([f"node {found[1]}"])
        trace.kept += self._uncompiled_owners(event)
        path = missing_file(event)
        folder = path.removeprefix("res://").rpartition("/")[0]
        if folder and not any(own.startswith(f"res://{folder}/") for own in self._scripts.files):
            trace.missing_folder = folder

    def _rests_on_network(
        self, stack: Stack, values: list[tuple[Chain, Line]], *, is_thrown: bool, is_report: bool
    ) -> bool:
        """A slip in handling a failure is the game's own, unless it is about what did not come."""
        origins, network, reads = Origins(self._program, is_wide=True), self._network, list(values)
        is_answer = any(map(network.takes_an_answer, stack))
        if is_report:
            stack = next(
                (stack[n:] for n, own in enumerate(stack) if own.tests() or "assert" in own.words), ()
            )
            if not stack:
                return is_answer
            tests = [*stack[0].tests(), *stack[:1]]
            if any(map(network.touches, tests)):
                return True
            reads = [(chain, test) for test in tests for chain in chains(test.words, nested=True)]
        elif not is_thrown:
            if network.calls(stack[0]):
                return True
            reads += [(chain, stack[0]) for chain in values_used(stack[0])]
        for chain, at in reads:
            origins.follow(chain, (at, *stack[1:]))
        return any(
            network.calls(line) or (is_answer and "await" in line.words) for line in origins.lines
        ) or any(map(network.takes_an_answer, [*origins.kept, *origins.given]))


def _stores(lines: list[Line]) -> Iterator[str]:
    for line in lines:
        if line.assigned:
            yield line.place
            if line.assigned.target[-1].name == "name":
                yield from (f"node {text_of(word)}" for word in line.assigned.value if is_text(word))


def _conditions(report: Line) -> Iterator[tuple[Line, Words, bool]]:
    """What set it off, and whether that held. An assert, or a helper like one, is given its test."""
    if report.words[0] != "push_error":
        arguments = (words for chain in chains(report.words) for words in chain[-1].arguments or ())
        yield from ((report, words, False) for words in arguments if not is_text(words[0]))
    if report.words[0] != "assert" and (reason := report.reason()):
        yield reason.test, reason.test.words, reason.holds


def _is_own(line: Line, chain: Chain) -> bool:
    """The value was made in this call, and is no part of the game's state."""
    return chain[-1].arguments is not None or (len(chain) == 1 and is_local(line, chain[0].name))
