"""Whether a replay on another build ran the code that failed, after all that had led up to the fault."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from playgoblin.analysis.findings.model import Site
from playgoblin.proof import statements
from playgoblin.proof.corrections import Corrections
from playgoblin.proof.edits import Edits, Place, place_at
from playgoblin.protocol.code import NO_OPENER, Code, Function
from playgoblin.protocol.events import CodeCounted, CodeReached, Error, Event
from playgoblin.protocol.run import Run
from playgoblin.protocol.tape import to_frame
from playgoblin.protocol.traces import Frame

LEAD_UP_S = 2.0


class CodeVerdict(NamedTuple):
    obstacle: str = ""
    """Why the code that failed cannot be said to have run."""
    missed: tuple[str, ...] = ()
    """The places of the blocks that ran before the fault and did not now, in their order."""


@dataclass(frozen=True)
class _Ran:
    """What one run did, up to an event."""

    first_frames: dict[int, int]
    """In the order in which they were reached."""
    counts: dict[int, CodeCounted]

    @classmethod
    def of(cls, run: Run, until_seq: float = float("inf")) -> "_Ran":
        reached = (event for event in run.of(CodeReached) if event.seq < until_seq)
        return cls(
            {block: to_frame(event.t) for event in reached for block in event.data.blocks},
            {event.data.block: event.data for event in run.of(CodeCounted) if event.seq < until_seq},
        )

    def has(self, place: Place) -> bool:
        return place.statement.block in self.first_frames


class _Stood(NamedTuple):
    """The statement that ran where the fault was."""

    place: Place
    is_edited: bool


class CodeTrail:
    """The code's part in one fault, laid over the build that is being tried."""

    def __init__(self, run: Run, fault: Event[Any], code: Code, site: Site | None = None) -> None:
        # A run from before code was marked names its function and line, and nothing else.
        self._knows_old_code = run.code is not None
        self._old = run.code or code
        self._edits = Edits(self._old, code)
        self._fault = fault
        self._before = _Ran.of(run, fault.seq)
        self._new = code
        self._corrections = Corrections(self._old, code, self._edits, self._before.has)
        frames = (
            list(filter(None, map(Frame.parse, fault.data.stack))) if isinstance(fault.data, Error) else []
        )
        at_site = (
            n for n, own in enumerate(frames) if site and (own.file, own.line) == (site.file, site.line)
        )
        self._wrappers = next(at_site, 0)
        self._stack = list(self._places(frames[self._wrappers :]))

    @property
    def knows_the_place(self) -> bool:
        return bool(self._stack)

    @property
    def has_lead_up(self) -> bool:
        return any(self._is_lead_up(frame) for frame in self._before.first_frames.values())

    @property
    def successors(self) -> list[Function]:
        """What has become of the functions on the fault's stack."""
        same = (self._edits.unchanged(frame) for frame in self._stack)
        heirs = (self._edits.successor(frame.function) for frame in self._stack)
        return [*(place.function for place in same if place), *filter(None, heirs)]

    def judge(self, run: Run, *, steered: bool) -> CodeVerdict:
        now, stood = _Ran.of(run), None
        if self._stack:
            stood = self._what_stood_there(now)
            if stood is None:
                return CodeVerdict(f"the code that failed did not run: {self._whereabouts()}")
            if shortfall := "" if stood.is_edited else self._fewer_calls(now):
                return CodeVerdict(shortfall)
        # Where the failing code is as it was, any of what came before may be what the fault needs.
        needs_all = isinstance(self._fault.data, Error) and not steered and not (stood and stood.is_edited)
        return CodeVerdict(missed=tuple(self._missed(now, stood, needs_all=needs_all, steered=steered)))

    def _places(self, frames: list[Frame]) -> Iterator[Place]:
        for frame in (own for own in frames if own.file.startswith("res://")):
            is_lambda = "lambda" in frame.function
            place = place_at(self._old.functions, frame.file, frame.line, innermost=is_lambda)
            if place and (self._knows_old_code or is_lambda or place.function.name == frame.function):
                yield place

    def _whereabouts(self) -> str:
        first = self._stack[0]
        place = self._edits.unchanged(first) or next(iter(self._edits.replacements(first)), None)
        return str(place or f"{first.function.name} in {first.function.script}")

    def _what_stood_there(self, now: _Ran) -> _Stood | None:
        """From the innermost frame outwards, since a caller may guard it, or a function be gone."""
        stack, is_gone = self._from_the_report(), True
        is_corrected = self._corrections.deciding(self._corrections.of_operators, now.has)
        for frame in stack:
            same = self._edits.unchanged(frame)
            place = same or self._in_place_of(frame)
            if place is None:
                continue
            if is_gone and now.has(place):
                return _Stood(place, is_edited=same is None or frame != stack[0])
            tests = _tests_that_kept_from(place, now)
            is_report = statements.is_report(place) or (self._wrappers > 0 and frame == stack[0])
            if any(self._turns_off(test, frame, place) for test in tests):
                return None
            for test in tests:
                is_new = self._is_new(test, frame)
                if is_new and self._is_about_the_fault(test, place):
                    return _Stood(test, is_edited=True)
                if is_corrected(test) and (not is_new or test in self._corrections.of_operators):
                    return _Stood(test, is_edited=True)
                is_its_test = is_gone and is_report and not self._is_added(test, frame)
                if self._is_switch(test) or is_its_test:
                    return _Stood(test, is_edited=self._is_switch(test))
            is_gone = False
        return None

    def _from_the_report(self) -> list[Place]:
        """Without the frames of a logger, which was only told of the fault."""
        stack = self._stack
        while len(stack) > 1 and all(
            (same := self._edits.unchanged(frame)) and statements.is_report(same) for frame in stack[:2]
        ):
            stack = stack[1:]
        return stack

    def _in_place_of(self, old: Place) -> Place | None:
        """For a statement that was changed, its replacement; for one that was deleted, its neighbour."""
        if written := self._edits.replacements(old):
            waits = [index for index, place in enumerate(written[:-1]) if statements.is_wait(place)]
            return written[max(waits, default=-1) + 1]
        block, opener = old.statement.block, old.statement.opener
        mates = [number for number, own in enumerate(old.function.statements) if own.block == block]
        neighbours = (Place(old.function, number) for number in [*mates, opener] if number != NO_OPENER)
        heir = self._edits.successor(old.function)
        return next(filter(None, map(self._edits.unchanged, neighbours)), Place(heir, 0) if heir else None)

    def _is_new(self, test: Place, frame: Place) -> bool:
        if not self._knows_old_code:
            return statements.tests_presence(test)
        return test in self._edits.written_anew(frame.function)

    def _is_added(self, test: Place, frame: Place) -> bool:
        """It is new, and no statement stood in its place."""
        return any(
            test in news and len(news) > len(olds) for olds, news in self._edits.changes(frame.function)
        )

    def _turns_off(self, test: Place, old: Place, place: Place) -> bool:
        def is_assigned(name: str) -> bool:
            assignment = re.compile(rf"\b{name} (?:: [\w .]*)?= (?!=)")
            return any(assignment.search(own.text) for home in self._new.functions for own in home.statements)

        is_edited = self._is_new(test, old) and test not in self._corrections.of_operators
        added = statements.added_to(test, {own.key for own in old.function.statements})
        return self._knows_old_code and is_edited and statements.is_dead(added, place, is_assigned)

    def _is_about_the_fault(self, test: Place, place: Place) -> bool:
        failing = filter(None, map(self._edits.unchanged, self._stack[:1]))
        return any(statements.is_about(test, statement) for statement in (place, *failing))

    def _is_switch(self, test: Place) -> bool:
        """With no script or scene changed, only arguments or data can have turned the fault off."""
        return self._knows_old_code and self._edits.is_same_source and statements.may_be_a_switch(test)

    def _fewer_calls(self, now: _Ran) -> str:
        """A fault may need the third tick of a timer, or the second hit."""
        outermost = self._stack[-1].function
        heir, before = (
            self._edits.successor(outermost),
            self._before.counts.get(outermost.statements[0].block),
        )
        counted = now.counts.get(heir.statements[0].block) if heir else None
        if heir and before and counted and counted.times < before.times:
            return f"{heir.name} in {heir.script} failed at call {before.times}, and now had {counted.times}"
        return ""

    def _is_lead_up(self, frame: int) -> bool:
        return frame >= to_frame(self._fault.t - LEAD_UP_S)

    def _missed(self, now: _Ran, stood: _Stood | None, *, needs_all: bool, steered: bool) -> Iterator[str]:
        """A block counts only if the code that failed ran after it, as it did then."""
        counted = now.counts.get(stood.place.statement.block) if stood else None
        in_time = {
            own for own, frame in now.first_frames.items() if counted is None or frame <= counted.frame
        }
        openings = _openings(self._old)
        # What ran along with an excused block was most likely called from it.
        excused_frames = {to_frame(self._fault.t)} if stood and stood.is_edited else set()
        corrections, excused_calls = self._corrections, set[str]()
        if corrections.are_all_edits and any(map(now.has, corrections.of_any_kind)):
            return  # Whatever no longer runs is their doing, perhaps by way of the physics or a signal.
        is_corrected = corrections.deciding(corrections.of_any_kind, now.has)
        for block, frame in self._before.first_frames.items():
            old = openings.get(block)
            place = old and self._edits.unchanged(old)
            if not old or frame in excused_frames or not (needs_all or self._is_lead_up(frame)):
                continue
            if place is None or place.statement.block in in_time:
                continue
            if steered and _hears_any_input(place):  # Steering presses keys of its own, or none.
                continue
            if (
                place.function.name in excused_calls and not now.has(Place(place.function, 0))
            ) or self._is_excused(old, place, now, stood, is_corrected):
                excused_frames.add(frame)
                mates = (own for own in place.function.statements if own.block == place.statement.block)
                excused_calls.update(name for own in mates for name in statements.names_in(own.text))
            else:
                yield str(place)

    def _is_excused(
        self, old: Place, place: Place, now: _Ran, stood: _Stood | None, is_corrected: Callable[[Place], bool]
    ) -> bool:
        """Whether the mend itself is why a block no longer runs."""
        for test in _tests_that_kept_from(place, now):
            is_new = self._is_new(test, old)
            if self._turns_off(test, old, place):
                return False
            if is_corrected(test) and (not is_new or test in self._corrections.of_any_kind):
                return True
            if self._is_switch(test) or (stood and test == stood.place) or (is_new and not self._stack):
                return True
            if (
                stood
                and (is_new or statements.tests_presence(test))
                and self._is_about_the_fault(test, stood.place)
            ):
                return True
        return False


def _openings(code: Code) -> dict[int, Place]:
    """The first statement of each block."""
    places = (Place(own, number) for own in code.functions for number in reversed(range(len(own.statements))))
    return {place.statement.block: place for place in places}


def _tests_that_kept_from(place: Place, now: _Ran) -> list[Place]:
    """The tests at which the run turned away from a statement. None, if it waits or never came by."""
    function = place.function
    while not now.has(place) and (opener := place.statement.opener) != NO_OPENER:
        if now.has(Place(function, opener)):
            end = next(n for n, own in enumerate(function.statements) if own.block == place.statement.block)
            passed = [own for number in range(opener, end) if now.has(own := Place(function, number))]
            return [] if statements.is_wait(passed[-1]) else list(filter(statements.is_test, passed))
        place = Place(function, opener)
    return []


def _hears_any_input(place: Place) -> bool:
    function = place.function
    return "input" in function.uses and place.statement.block == function.statements[0].block
