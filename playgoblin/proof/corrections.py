"""The slips that a build has put right, and what they have a say in.

Such a mend stops a wrong branch from running, and so does hiding a fault. But hiding adds a guard, a wait or
a way out, or takes a call away, where a mend changes one operator or operand of a statement that still runs.
"""

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property

from playgoblin.project.meaning import Meaning
from playgoblin.proof.edits import BuildDiff, CodePlace, places_in
from playgoblin.protocol.code import Code, OutlinedFunction

STEPS = 3
"""A value is followed through so many assignments and calls."""

PlaceTest = Callable[[CodePlace], bool]


class Corrections:
    def __init__(
        self,
        old: Code,
        new: Code,
        diff: BuildDiff,
        meaning: Callable[[CodePlace], Meaning],
        had_run: PlaceTest,
    ) -> None:
        """Only code that had run before the fault can have led to it."""
        self._new = new
        self._meaning = meaning
        self.of_operators: list[CodePlace] = []
        self.of_any_kind: list[CodePlace] = []
        self.are_all_edits = True
        """Nothing else was changed in the functions that had run."""
        for function in old.functions:
            if had_run(CodePlace(function, 0)):
                self._compare(function, diff)

    def _compare(self, function: OutlinedFunction, diff: BuildDiff) -> None:
        self.are_all_edits &= diff.successor(function) is not None
        for olds, news in diff.changes(function):
            keys, known = {place.statement.key for place in olds}, len(self.of_any_kind)
            for place in news if keys else ():
                meaning = self._meaning(place)
                if not keys.isdisjoint(meaning.keys_with_a_wrong_operator()):
                    self.of_operators.append(place)
                    self.of_any_kind.append(place)
                elif not keys.isdisjoint(meaning.keys_with_a_wrong_operand()):
                    self.of_any_kind.append(place)
            self.are_all_edits &= len(olds) == len(news) == len(self.of_any_kind) - known

    @cached_property
    def _places(self) -> list[CodePlace]:
        return [place for function in self._new.functions for place in places_in(function)]

    def deciding(self, corrected: list[CodePlace], has_run: PlaceTest) -> PlaceTest:
        """Tells whether a test is one of these, or reads a value that one of them has a say in."""
        corrected = list(filter(has_run, corrected))
        reached, changed = corrected, set[Hashable]()

        def reads_a_change(place: CodePlace) -> bool:
            return not changed.isdisjoint(self._meaning(place).reads)

        for _ in range(STEPS if corrected else 0):
            changed.update(value for place in reached for value in self._given_by(place))
            work = (place for place in self._places if has_run(place) and not self._meaning(place).is_test)
            reached = list(filter(reads_a_change, work))
        return lambda test: test in corrected or reads_a_change(test)

    def _given_by(self, place: CodePlace) -> Iterator[Hashable]:
        """What it assigns, returns or passes on. For a test, what its branches do."""
        if not self._meaning(place).is_test:
            yield from self._meaning(place).gives
            return
        for inner in places_in(place.function):
            if inner.statement.opener == place.number:
                yield from self._given_by(inner)
