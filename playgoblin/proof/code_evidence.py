"""Whether a replay on another build ran the code that failed, after all that had led up to the fault."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from playgoblin.analysis.findings.model import Site
from playgoblin.project.meaning import Meaning, Meanings
from playgoblin.proof.corrections import Corrections, PlaceTest
from playgoblin.proof.edits import BuildDiff, CodePlace, place_at, places_in
from playgoblin.protocol.code import NO_OPENER, Code, OutlinedFunction
from playgoblin.protocol.events import CodeCounted, CodeReached, Error, Event
from playgoblin.protocol.run import Run
from playgoblin.protocol.tape import to_frame
from playgoblin.protocol.traces import Frame

LEAD_UP_S = 2.0
"""Code that first ran this soon before a fault has led up to it."""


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

    def has(self, place: CodePlace) -> bool:
        return place.statement.block in self.first_frames


class _Stood(NamedTuple):
    """The statement that ran where the fault was."""

    place: CodePlace
    is_edited: bool


class CodeTrail:
    """The code's part in one fault, laid over the build that is being tried."""

    def __init__(
        self, run: Run, fault: Event[Any], code: Code, meanings: Meanings, site: Site | None = None
    ) -> None:
        # A run from before code was marked names its function and line, and nothing else.
        self._knows_old_code = run.code is not None
        self._old = run.code or code
        self._diff = BuildDiff(self._old, code)
        self._fault = fault
        self._before = _Ran.of(run, fault.seq)
        self._meanings = meanings
        self._corrections = Corrections(self._old, code, self._diff, self._meaning, self._before.has)
        frames = (
            list(filter(None, map(Frame.parse, fault.data.stack))) if isinstance(fault.data, Error) else []
        )
        at_site = (
            depth
            for depth, frame in enumerate(frames)
            if site and (frame.file, frame.line) == (site.file, site.line)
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
    def successors(self) -> list[OutlinedFunction]:
        """What has become of the functions on the fault's stack."""
        same = (self._diff.unchanged(frame) for frame in self._stack)
        heirs = (self._diff.successor(frame.function) for frame in self._stack)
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

    def _meaning(self, place: CodePlace) -> Meaning:
        """Of a statement in the build that is being tried."""
        return self._meanings(place.function.script, place.statement)

    def _places(self, frames: list[Frame]) -> Iterator[CodePlace]:
        for frame in frames:
            is_lambda = "lambda" in frame.function
            place = place_at(self._old.functions, frame.file, frame.line, innermost=is_lambda)
            if place and (self._knows_old_code or is_lambda or place.function.name == frame.function):
                yield place

    def _whereabouts(self) -> str:
        first = self._stack[0]
        place = self._diff.unchanged(first) or next(iter(self._diff.replacements(first)), None)
        return str(place or f"{first.function.name} in {first.function.script}")

    def _what_stood_there(self, now: _Ran) -> _Stood | None:
        """From the innermost frame outwards, since a caller may guard it, or a function be gone."""
        stack, is_gone = self._from_the_report(), True
        is_corrected = self._corrections.deciding(self._corrections.of_operators, now.has)
        for frame in stack:
            same = self._diff.unchanged(frame)
            place = same or self._in_place_of(frame)
            if place is None:
                continue
            if is_gone and now.has(place):
                return _Stood(place, is_edited=same is None or frame != stack[0])
            tests = self._tests_that_kept_from(place, now)
            is_report = self._meaning(place).is_report or (self._wrappers > 0 and frame == stack[0])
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

    def _from_the_report(self) -> list[CodePlace]:
        """Without the frames of a logger, which was only told of the fault."""
        stack = self._stack
        while len(stack) > 1 and all(
            (same := self._diff.unchanged(frame)) and self._meaning(same).is_report for frame in stack[:2]
        ):
            stack = stack[1:]
        return stack

    def _in_place_of(self, old: CodePlace) -> CodePlace | None:
        """For a statement that was changed, its replacement; for one that was deleted, its neighbour."""
        if written := self._diff.replacements(old):
            waits = [index for index, place in enumerate(written[:-1]) if self._meaning(place).is_wait]
            return written[max(waits, default=-1) + 1]
        neighbours = _block_of(old)
        if old.statement.opener != NO_OPENER:
            neighbours.append(CodePlace(old.function, old.statement.opener))
        heir = self._diff.successor(old.function)
        return next(filter(None, map(self._diff.unchanged, neighbours)), CodePlace(heir, 0) if heir else None)

    def _is_new(self, test: CodePlace, frame: CodePlace) -> bool:
        if not self._knows_old_code:
            return self._meaning(test).tests_presence
        return test in self._diff.written_anew(frame.function)

    def _is_added(self, test: CodePlace, frame: CodePlace) -> bool:
        """It is new, and no statement stood in its place."""
        return any(
            test in news and len(news) > len(olds) for olds, news in self._diff.changes(frame.function)
        )

    def _turns_off(self, test: CodePlace, old: CodePlace, place: CodePlace) -> bool:
        is_edited = self._is_new(test, old) and test not in self._corrections.of_operators
        old_keys = {statement.key for statement in old.function.statements}
        return (
            self._knows_old_code
            and is_edited
            and self._meaning(test).turns_off(self._meaning(place), old_keys)
        )

    def _is_about_the_fault(self, test: CodePlace, place: CodePlace) -> bool:
        """Whether the test speaks of something that the failing code uses, or took a value from."""
        failing = filter(None, map(self._diff.unchanged, self._stack[:1]))
        return any(
            self._meaning(test).words & self._meaning(other).words_behind for other in (place, *failing)
        )

    def _is_switch(self, test: CodePlace) -> bool:
        """With no script or scene changed, only arguments or data can have turned the fault off."""
        return self._knows_old_code and self._diff.is_same_source and self._meaning(test).may_be_a_switch

    def _fewer_calls(self, now: _Ran) -> str:
        """A fault may need the third tick of a timer, or the second hit."""
        outermost = self._stack[-1].function
        heir, before = (
            self._diff.successor(outermost),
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
            block for block, frame in now.first_frames.items() if counted is None or frame <= counted.frame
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
            place = old and self._diff.unchanged(old)
            if not old or frame in excused_frames or not (needs_all or self._is_lead_up(frame)):
                continue
            if place is None or place.statement.block in in_time:
                continue
            if steered and _hears_any_input(place):  # Steering presses keys of its own, or none.
                continue
            if (
                place.function.name in excused_calls and not now.has(CodePlace(place.function, 0))
            ) or self._is_excused(old, place, now, stood, is_corrected):
                excused_frames.add(frame)
                excused_calls.update(name for mate in _block_of(place) for name in self._meaning(mate).names)
            else:
                yield str(place)

    def _is_excused(
        self, old: CodePlace, place: CodePlace, now: _Ran, stood: _Stood | None, is_corrected: PlaceTest
    ) -> bool:
        """Whether the mend itself is why a block no longer runs."""
        for test in self._tests_that_kept_from(place, now):
            is_new = self._is_new(test, old)
            if self._turns_off(test, old, place):
                return False
            if is_corrected(test) and (not is_new or test in self._corrections.of_any_kind):
                return True
            if self._is_switch(test) or (stood and test == stood.place) or (is_new and not self._stack):
                return True
            if (
                stood
                and (is_new or self._meaning(test).tests_presence)
                and self._is_about_the_fault(test, stood.place)
            ):
                return True
        return False

    def _tests_that_kept_from(self, place: CodePlace, now: _Ran) -> list[CodePlace]:
        """The tests at which the run turned away from a statement. None, if it waits or never came by."""
        places = places_in(place.function)
        while not now.has(place) and (opener := place.statement.opener) != NO_OPENER:
            if now.has(places[opener]):
                passed = list(filter(now.has, places[opener : _block_of(place)[0].number]))
                if self._meaning(passed[-1]).is_wait:
                    return []
                return [test for test in passed if self._meaning(test).is_test]
            place = places[opener]
        return []


def _openings(code: Code) -> dict[int, CodePlace]:
    """The first statement of each block."""
    places = (place for function in code.functions for place in reversed(places_in(function)))
    return {place.statement.block: place for place in places}


def _block_of(place: CodePlace) -> list[CodePlace]:
    return [mate for mate in places_in(place.function) if mate.statement.block == place.statement.block]


def _hears_any_input(place: CodePlace) -> bool:
    function = place.function
    return "input" in function.uses and place.statement.block == function.statements[0].block
