"""Works out an expression from what the variables hold. simpleeval does the arithmetic."""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice, product
from typing import Any, NamedTuple

from simpleeval import EvalWithCompoundTypes, InvalidExpression

from playgoblin.variables.names import Name, joined
from playgoblin.variables.parsing import BEFORE, COUNT, Applied, ExpressionError, Parsed, parse
from playgoblin.variables.values import NoValueError, Values

MAX_COMBINATIONS = 10_000
"""Of holders, where an expression names several kinds that each have many."""

_PLAIN: dict[str, Callable[..., Any]] = {
    function.__name__: function for function in (abs, round, int, float, str, min, max)
}
_OVER_ALL: dict[str, Callable[[list[Any]], object]] = {
    COUNT: lambda values: sum(map(bool, values)),
    "each": list,
    **{function.__name__: function for function in (sum, min, max, any, all)},
}


class Outcome(NamedTuple):
    """What an expression comes to for one choice of holders."""

    value: object
    holders: Mapping[str, str]
    """By root."""
    read: Mapping[str, object]
    """What went into it, such as `Enemy#2.health` and `before(Stats.gold)`."""


@dataclass(frozen=True)
class _Scope:
    now: Values
    before: Values | None
    holders: Mapping[str, str]
    read: dict[str, object] = field(default_factory=dict)


class Expression:
    """Raises ExpressionError for a text that is none."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.parsed = parse(text)
        self.names = self.parsed.names

    def outcomes(self, now: Values, before: Values | None = None) -> Iterator[Outcome]:
        """One for each choice of holders that have its variables. With none, it does not apply now."""
        try:
            yield from _outcomes(self.parsed, now, before)
        except (TypeError, ValueError, InvalidExpression) as error:
            raise ExpressionError(f"“{self.text}” cannot be worked out: {error}") from None


def _outcomes(parsed: Parsed, now: Values, before: Values | None) -> Iterator[Outcome]:
    roots = parsed.free_roots
    for holders in islice(product(*map(now.holders, roots)), MAX_COMBINATIONS):
        scope = _Scope(now, before, dict(zip(roots, holders, strict=True)))
        try:
            yield Outcome(_value(parsed, scope), scope.holders, scope.read)
        except (NoValueError, LookupError, ArithmeticError):
            continue
        except TypeError:
            if None not in scope.read.values():  # Otherwise the game has not set it yet.
                raise


def _value(parsed: Parsed, scope: _Scope) -> object:
    def term_value(node: ast.Name) -> object:
        return _term_value(node.id, parsed.terms[node.id], scope)

    evaluator = EvalWithCompoundTypes(functions=_PLAIN | {"len": len}, names=term_value)
    return evaluator.eval("", previously_parsed=parsed.tree)


def _term_value(written: str, term: Name | Applied, scope: _Scope) -> object:
    if isinstance(term, Name):
        holder = scope.holders[term.root]
        written, value = joined(holder, term.path), scope.now.get(holder, term)
    elif term.function == BEFORE:
        if scope.before is None:
            raise ValueError("there is no moment for `before` to look back to")
        value = _value(term.argument, replace(scope, now=scope.before, read={}))
    else:
        value = _over_all(term, scope)
    scope.read[written] = value
    return value


def _over_all(term: Applied, scope: _Scope) -> object:
    argument = term.argument
    only = argument.terms.get(argument.tree.id) if isinstance(argument.tree, ast.Name) else None
    if term.function == COUNT and isinstance(only, Name) and not only.path:
        return len(scope.now.holders(only.root))
    values = [outcome.value for outcome in _outcomes(argument, scope.now, scope.before)]
    if term.function != "each":
        values = list(_flattened(values))
    with suppress(ValueError):  # The least or the most of nothing.
        return _OVER_ALL[term.function](values)
    raise LookupError


def _flattened(values: Iterable[object]) -> Iterator[object]:
    for value in values:
        if isinstance(value, dict):
            yield from value.values()
        elif isinstance(value, list):
            yield from value
        else:
            yield value
