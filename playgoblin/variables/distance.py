"""How far an expression is from being true, or false. This is the branch distance of search-based testing."""

import ast
import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, cast

from playgoblin.variables.comparing import COMPARISONS
from playgoblin.variables.expression import Expression
from playgoblin.variables.parsing import Applied, Parsed, parse
from playgoblin.variables.values import Values

LAST_STEP = 1.0
"""Added to every distance that is not covered, so that `gold > 5` is some way off when gold is 5."""


class Subgoal:
    """One comparison or flag within an expression, and the truth that is wanted of it."""

    def __init__(self, part: ast.expr, *, wanted: bool) -> None:
        self._wanted = wanted
        self._compare = None
        sides = [part]
        if isinstance(part, ast.Compare) and type(part.ops[0]) in COMPARISONS:
            self._compare, sides = COMPARISONS[type(part.ops[0])], [part.left, *part.comparators]
        self._sides = Expression(ast.unparse(ast.List(sides)))
        self.words = f"{ast.unparse(part)} is {wanted}"
        self.looks_back = self._sides.parsed.looks_back

    def distance(self, now: Values) -> float:
        """That of the nearest holder: 0 where it is met, and infinite while nothing has its variables."""
        sides = (cast(list[Any], outcome.value) for outcome in self._sides.outcomes(now))
        return min(map(self._distance, sides), default=math.inf)

    def _distance(self, sides: list[Any]) -> float:
        try:
            truth = self._compare(*sides) if self._compare else bool(sides[0])
        except TypeError:
            return math.inf
        if truth == self._wanted:
            return 0
        if self._compare and all(isinstance(side, int | float) for side in sides):
            apart = float(abs(sides[0] - sides[1]))
            return math.inf if math.isnan(apart) else apart + LAST_STEP
        return LAST_STEP


def subgoals(text: str, *, wanted: bool) -> list[Subgoal]:
    """The parts of an expression, each to be neared by itself: `0 <= health <= 10` can fail at either end."""
    parsed = parse(text)
    return [goal for goal in _parts(parsed.tree, parsed, wanted=wanted) if not goal.looks_back]


def _parts(node: ast.expr, parsed: Parsed, *, wanted: bool) -> Iterator[Subgoal]:
    term = parsed.terms.get(node.id) if isinstance(node, ast.Name) else None
    if isinstance(node, ast.BoolOp):
        for value in node.values:
            yield from _parts(value, parsed, wanted=wanted)
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        yield from _parts(node.operand, parsed, wanted=not wanted)
    elif isinstance(node, ast.Compare):
        for (left, right), operator in zip(pairwise([node.left, *node.comparators]), node.ops, strict=True):
            yield Subgoal(ast.Compare(left, [operator], [right]), wanted=wanted)
    elif isinstance(term, Applied) and term.function in ("any", "all"):
        yield from _parts(term.argument.tree, term.argument, wanted=wanted)
    else:
        yield Subgoal(node, wanted=wanted)
