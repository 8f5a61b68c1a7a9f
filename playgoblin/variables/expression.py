"""Works out an expression from what the variables hold. simpleeval does the arithmetic."""

import ast
import math
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice, product
from typing import Any, NamedTuple, cast

from simpleeval import DEFAULT_OPERATORS, EvalWithCompoundTypes, InvalidExpression

from playgoblin.variables.comparing import COMPARISONS
from playgoblin.variables.names import CLASS, Name, joined
from playgoblin.variables.parsing import BEFORE, COUNT, GET, Applied, ExpressionError, Parsed, parse
from playgoblin.variables.values import NoValueError, Values

MAX_COMBINATIONS = 10_000
"""Of holders, where an expression names several kinds that each have many."""


def _rounded(number: float, digits: int | None = None) -> float:
    """Rounds a half away from zero, as a game does. Python would make 2 of 2.5."""
    return round(math.nextafter(number, 2 * number) if number % 1 else number, digits)


_PLAIN: dict[str, Callable[..., Any]] = {
    "round": _rounded,
    **{function.__name__: function for function in (abs, int, float, str, min, max)},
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


class _Evaluator(threading.local):
    """Each thread keeps one, since making one costs more than using it."""

    def __init__(self) -> None:
        self.simple = EvalWithCompoundTypes(DEFAULT_OPERATORS | COMPARISONS, _PLAIN | {"len": len})


_EVALUATOR = _Evaluator()


class Expression:
    """Raises ExpressionError for a text that is none. With `only_if`, it applies only where that is true."""

    def __init__(self, text: str, *, only_if: str = "") -> None:
        self.text = text
        self._claim = parse(text)
        self._condition = parse(only_if) if only_if else None
        self.parsed = Parsed(self._claim.tree, self._claim.terms | (self._condition or self._claim).terms)
        self.names = self.parsed.names

    def outcomes(
        self, now: Values, before: Values | None = None, changed: Collection[str] | None = None
    ) -> Iterator[Outcome]:
        """One for each choice of holders that have its variables. With none, it does not apply now.

        With `changed`, only those that a change of these holders can have altered.
        """
        try:
            choices = _choices(self.parsed, now, changed)
            yield from _outcomes(self.parsed, choices, now, before, self._condition)
        except (TypeError, ValueError, InvalidExpression) as error:
            raise ExpressionError(f"“{self.text}” cannot be worked out: {error}") from None

    def read_from(self, values: Values, holders: Mapping[str, str]) -> dict[str, object]:
        """What each of its terms holds there, for those holders or the ones that they took over from."""
        scope = _Scope(values, values, {root: values.stand_in(root, name) for root, name in holders.items()})
        for written, term in self.parsed.terms.items():
            with suppress(NoValueError, LookupError, ArithmeticError, TypeError):
                _term_value(written, term, scope)
        return scope.read


def _choices(parsed: Parsed, now: Values, changed: Collection[str] | None = None) -> Iterator[dict[str, str]]:
    roots = parsed.free_roots
    pools = (
        [[now.holders(root) for root in roots]] if changed is None else _changed_pools(parsed, now, changed)
    )
    for holders in islice(chain.from_iterable(product(*pool) for pool in pools), MAX_COMBINATIONS):
        yield dict(zip(roots, holders, strict=True))


def _changed_pools(parsed: Parsed, now: Values, changed: Collection[str]) -> list[list[list[str]]]:
    """Lists of holders for each root, whose products are all the choices that have a changed holder."""
    roots, pooled = parsed.free_roots, parsed.pooled_roots
    if pooled and any(name not in now.held or pooled.intersection(now.roots_of(name)) for name in changed):
        return [[now.holders(root) for root in roots]]
    pools = []
    for root in roots:
        if holders := [name for name in changed if root in now.roots_of(name)]:
            if any(CLASS in now.roots_of(name) for name in holders):
                holders = now.holders(root)  # They all share its static variables.
            pools.append([holders if other == root else now.holders(other) for other in roots])
    return pools


def _outcomes(
    parsed: Parsed,
    choices: Iterable[dict[str, str]],
    now: Values,
    before: Values | None,
    condition: Parsed | None = None,
) -> Iterator[Outcome]:
    for holders in choices:
        scope = _Scope(now, before, holders)
        try:
            if condition is None or _value(condition, scope):
                yield Outcome(_value(parsed, scope), scope.holders, scope.read)
        except (NoValueError, LookupError, ArithmeticError):
            continue
        except TypeError:
            if None not in scope.read.values():  # Otherwise the game has not set it yet.
                raise


def _value(parsed: Parsed, scope: _Scope) -> object:
    evaluator = _EVALUATOR.simple
    outer_names = evaluator.names
    evaluator.names = lambda node: _term_value(node.id, parsed.terms[node.id], scope)
    try:
        return evaluator.eval("", previously_parsed=parsed.tree)
    finally:
        evaluator.names = outer_names


def _term_value(written: str, term: Name | Applied, scope: _Scope) -> object:
    if isinstance(term, Name):
        holder = scope.holders[term.root]
        written, value = joined(holder, term.path), scope.now.get(holder, term)
    elif term.function == BEFORE:
        if (before := scope.before) is None:
            raise ValueError("there is no moment for `before` to look back to")
        holders = {
            root: before.stand_in(root, holder) if len(scope.now.holders(root)) == 1 else holder
            for root, holder in scope.holders.items()
            if holder not in before.held
        }
        earlier = _Scope(before, before, {**scope.holders, **holders})
        value = _value(term.argument, earlier)
    elif term.function == GET:
        value = _entry(term, scope)
    else:
        value = _over_all(term, scope)
    scope.read[written] = value
    return value


def _entry(term: Applied, scope: _Scope) -> object:
    """Works out `dictionary.get(key, default)`. Only its result counts as read, to keep a finding short."""
    apart = _Scope(scope.now, scope.before, scope.holders)
    dictionary, key, default = cast(list[Any], _value(term.argument, apart))
    if dictionary is None:
        raise LookupError
    if dictionary == []:  # Not every writer tells an empty dictionary from an empty list.
        return default
    if not isinstance(dictionary, dict):
        raise TypeError("`get` needs a dictionary")
    return dictionary.get(key, default)


def _over_all(term: Applied, scope: _Scope) -> object:
    argument = term.argument
    only = argument.terms.get(argument.tree.id) if isinstance(argument.tree, ast.Name) else None
    if term.function == COUNT and isinstance(only, Name) and not only.path:
        return scope.now.count(only.root)
    for name in argument.names:
        if any(scope.now.has_only_size(holder, name) for holder in scope.now.holders(name.root)):
            raise NoValueError(name)
    outcomes = _outcomes(argument, _choices(argument, scope.now), scope.now, scope.before)
    values = [outcome.value for outcome in outcomes]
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
