"""The slips that a build has put right, and what they have a say in.

Such a mend stops a wrong branch from running, and so does hiding a fault. But hiding adds a guard, a wait or
a way out, or takes a call away, where a mend changes one operator or operand of a statement that still runs.
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from playgoblin.proof import slips, statements
from playgoblin.proof.edits import Edits, Place
from playgoblin.protocol.code import NO_OPENER, Code, Function, key_of

STEPS = 3
"""A value is followed through so many assignments and calls."""

_ASSIGNED = re.compile(r"(?:var )?([\w .\[\]\"]+?) (?:: [\w .\[\]]*|[-+*/] )?= (?!=)")

Name = tuple[str, str]
"""With its function, if it is a local variable."""


class Corrections:
    def __init__(self, old: Code, new: Code, edits: Edits, had_run: Callable[[Place], bool]) -> None:
        """Only code that had run before the fault can have led to it."""
        self._new = new
        self.of_operators: list[Place] = []
        self.of_any_kind: list[Place] = []
        self.are_all_edits = True
        """Nothing else was changed in the functions that had run."""
        for function in old.functions:
            if had_run(Place(function, 0)):
                self._compare(function, edits)

    def _compare(self, function: Function, edits: Edits) -> None:
        heir = edits.successor(function)
        self.are_all_edits &= heir is not None
        for olds, news in edits.changes(function):
            keys, known = {place.statement.key for place in olds}, len(self.of_any_kind)
            for place in news if keys else ():
                text = place.statement.text
                if not keys.isdisjoint(map(key_of, slips.with_a_wrong_operator(text))):
                    self.of_operators.append(place)
                elif keys.isdisjoint(map(key_of, slips.with_a_wrong_operand(text, self._names_near(place)))):
                    continue
                self.of_any_kind.append(place)
            self.are_all_edits &= len(olds) == len(news) == len(self.of_any_kind) - known

    def _names_near(self, place: Place) -> set[str]:
        """Those that the rest of its script uses, so that a flag which was made up for it does not count."""
        others = (
            own for own in self._places if own.function.script == place.function.script and own != place
        )
        return {name for own in others for name in statements.names_in(own.statement.text)}

    @cached_property
    def _places(self) -> list[Place]:
        return [Place(own, number) for own in self._new.functions for number in range(len(own.statements))]

    def deciding(self, corrected: list[Place], has_run: Callable[[Place], bool]) -> Callable[[Place], bool]:
        """Tells whether a test is one of these, or reads a value that one of them has a say in."""
        corrected = list(filter(has_run, corrected))
        reached, names = corrected, set[Name]()
        for _ in range(STEPS if corrected else 0):
            names |= {name for place in reached for name in _given_by(place)}
            reached = [
                place
                for place in self._places
                if has_run(place) and not statements.is_test(place) and _reads(place, names)
            ]
        return lambda test: test in corrected or _reads(test, names)


def _reads(place: Place, names: set[Name]) -> bool:
    words = statements.names_in(place.statement.text)
    return ("argument", place.function.name) in names or any(
        (scope, word) in names for word in words for scope in ("", _scope(place))
    )


def _given_by(place: Place) -> Iterator[Name]:
    """What it assigns, returns or passes on. For a test, what its branches do."""
    function, text = place.function, place.statement.text
    if statements.is_test(place):
        for number, own in enumerate(function.statements):
            if own.opener == place.number != NO_OPENER:
                yield from _given_by(Place(function, number))
    elif text.startswith("return"):
        yield "", function.name
    elif assigned := _ASSIGNED.match(text):
        name = assigned[1].partition(" [")[0].split()[-1]
        is_local = any(own.text.startswith(f"var {name} ") for own in function.statements)
        yield _scope(place) if is_local else "", name
    elif called := re.match(r"(?:\w+ \. )*(\w+) \( (?!\))", text):
        yield "argument", called[1]


def _scope(place: Place) -> str:
    return f"{place.function.script}:{place.function.name}"
