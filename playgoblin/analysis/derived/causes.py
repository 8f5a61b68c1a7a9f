"""Tells which of a run's errors follow from an earlier one. Being near in time is never enough."""

import math
import re
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cached_property

from playgoblin.analysis.derived.errors import ONE_FRAME_S, file_that_failed, missing_file, normalise
from playgoblin.analysis.derived.letter_case import wrong_case
from playgoblin.protocol.events import CodeReached, Error, Event
from playgoblin.protocol.run import Run
from playgoblin.protocol.traces import Trace, read_traces

REPEATS_WRITTEN_S = 0.55
"""A writer logs the repeats of an error this late at most."""

_NOT_THERE = re.compile(r"^Node not found: |^The InputMap action .* doesn't exist")
_ADDRESS = re.compile(r"res://[^\"':\n]*?\.\w+(?![\w/])")
_NAMES = re.compile(r"\"[^\"]*\"|'[^']*'|: \S+$")


@dataclass(eq=False)
class Thrown:
    """One error on one stack, with its repeats."""

    events: list[Event[Error]] = field(default_factory=list)
    trace: Trace | None = None
    cause: "Thrown | None" = None

    @property
    def first(self) -> Event[Error]:
        return self.events[0]

    @property
    def is_the_engines(self) -> bool:
        return self.first.data.kind == "error" and self.trace is not None and not self.trace.is_report

    def happened_at(self, t: float) -> bool:
        after = bisect_left(self.events, t - ONE_FRAME_S, key=lambda event: event.t)
        return after < len(self.events) and self.events[after].t <= t + REPEATS_WRITTEN_S


def with_causes(run: Run, errors: list[Event[Error]]) -> list[Thrown]:
    """Groups the errors and finds each one's cause.

    They keep their order, so a cause precedes its effects.
    """
    # One that spoils nothing only counts wrappers, in a language whose values are not followed.
    traces = {seq: trace for seq, trace in read_traces(run.folder).items() if trace.spoils} if errors else {}
    same: dict[tuple[object, ...], Thrown] = {}
    for event in errors:
        error = event.data
        key = (normalise(event.detail), error.file, error.function, error.line, *error.stack)
        if key not in same:
            same[key] = Thrown(trace=traces.get(event.seq))
        same[key].events.append(event)
    earlier = _Earlier(run)
    # The file was opened after all, so nothing follows from a wrong letter case.
    for thrown in (thrown for thrown in same.values() if not wrong_case(thrown.first.detail)):
        thrown.cause = earlier.cause_of(thrown)
        earlier.add(thrown)
    return list(same.values())


class _Earlier:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._last: Thrown | None = None
        self._spoilt: dict[str, Thrown] = {}
        self._skipped: dict[str, Thrown] = {}
        self._uncalled: dict[str, Thrown] = {}
        self._lacks: dict[str, Thrown] = {}

    def add(self, thrown: Thrown) -> None:
        self._last = thrown
        self._lacks.setdefault(_lack(thrown), thrown)
        for file in filter(None, (file_that_failed(thrown.first), missing_file(thrown.first))):
            self._lacks.setdefault(file, thrown)
        if thrown.trace:
            self._spoilt |= dict.fromkeys(thrown.trace.spoils, thrown)
            self._skipped |= dict.fromkeys(thrown.trace.skips, thrown)
            self._uncalled |= dict.fromkeys(thrown.trace.uncalled, thrown)

    def cause_of(self, thrown: Thrown) -> Thrown | None:
        for lack in (_lack(thrown), missing_file(thrown.first)):
            if lack and lack in self._lacks:
                return self._lacks[lack]
        if lack := self._file_reported(thrown):
            return self._lacks[lack]
        if self._last and _is_of_the_same_call(self._last, thrown):
            return self._last
        return self._by_value(thrown.trace, thrown.first.t) if thrown.trace else None

    def _file_reported(self, thrown: Thrown) -> str:
        """A file that failed to load, which the game then names in an error of its own."""
        named = _ADDRESS.findall(thrown.first.detail[:1000]) if thrown.first.data.kind == "error" else ()
        return next((file for file in named if file in self._lacks), "")

    def _by_value(self, trace: Trace, t: float) -> Thrown | None:
        for place in trace.needs:
            for cause in (self._spoilt.get(place), self._skipped.get(place)):
                if cause and cause.happened_at(t):
                    return cause
        routes = [(route[0], self._cause_on(route, t)) for route in trace.kept if route]
        cause = next((cause for _, cause in routes if cause), None)
        # A statement that has stored a sound value since, or none on purpose, ends what the error spoilt.
        rivals = (self._first_ran(writer) for writer, spoilt_by in routes if not spoilt_by)
        return None if cause and any(cause.first.t < ran <= t for ran in rivals) else cause

    def _cause_on(self, route: list[str], t: float) -> Thrown | None:
        for place in route:
            if cause := self._spoilt.get(place):
                return cause
            if (cause := self._skipped.get(place)) and not cause.first.t < self._first_ran(place) <= t:
                return cause
            if (cause := self._uncalled.get(place)) and self._first_ran(place) > t:
                return cause
        return None

    def _first_ran(self, place: str) -> float:
        return self._first_times.get(place, math.inf)

    @cached_property
    def _first_times(self) -> dict[str, float]:
        reached = {block: event.t for event in self._run.of(CodeReached) for block in event.data.blocks}
        return {
            f"{function.script}:{statement.line}": reached.get(statement.block, math.inf)
            for function in (self._run.code.functions if self._run.code else ())
            for statement in function.statements
        }


def _lack(thrown: Thrown) -> str:
    """The one thing that is not there, wherever it is asked for."""
    if thrown.trace and thrown.trace.missing_folder:
        return f"folder {thrown.trace.missing_folder}"
    return thrown.first.detail if _NOT_THERE.match(thrown.first.detail) else ""


def _is_of_the_same_call(cause: Thrown, effect: Thrown) -> bool:
    before, after = cause.first, effect.first
    if (before.t, before.data.file, before.data.line) != (after.t, after.data.file, after.data.line):
        return False
    if effect.trace is None:
        # The engine often logs why a value is null, just before the statement that uses it throws.
        is_thrown_after = (before.data.kind, after.data.kind) == ("error", "exception")
        return is_thrown_after and after.data.file.startswith("res://")
    # Each layer of the engine that gives up logs its own error. The same words are of another subject.
    return (
        cause.is_the_engines
        and effect.is_the_engines
        and before.data.stack == after.data.stack
        and not _differ_only_in_subject(before.detail, after.detail)
        and missing_file(after) in ("", missing_file(before) or missing_file(after))
        and not _lack(effect)
    )


def _differ_only_in_subject(one: str, other: str) -> bool:
    """Whether two messages differ only in the names that they quote.

    One layer may quote a name that the next does not.
    """
    has_same_words = _NAMES.sub("", one) == _NAMES.sub("", other)
    return has_same_words and re.findall(r"\w+", one) != re.findall(r"\w+", other)
