"""Compares two of a game's values as its maker means it."""

import ast
import math
from collections.abc import Callable
from typing import Any

ROUNDING = 1e-6
"""Numbers that differ by less, or by a smaller share, are equal. Engines keep about seven digits."""
MAX_ROUNDING = 0.005
"""Half a cent. A script's own numbers have sixteen digits, and a price still counts beside a fortune."""
SCRIPTS_ROUNDING = 1e-14
"""The share by which a few sums of such numbers may be off."""


def is_equal(one: Any, other: Any) -> bool:
    """Raises TypeError for a text and a number, which a rule can only compare by mistake."""
    if _is_number(one) and _is_number(other):
        if isinstance(one, float) or isinstance(other, float):
            leeway = min(ROUNDING * max(1, abs(one), abs(other)), MAX_ROUNDING)
            return math.isclose(one, other, rel_tol=SCRIPTS_ROUNDING, abs_tol=leeway)
    elif (isinstance(one, str) and _is_number(other)) or (_is_number(one) and isinstance(other, str)):
        raise TypeError("it compares a text with a number")
    return bool(one == other)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)


COMPARISONS: dict[type[ast.cmpop], Callable[[Any, Any], bool]] = {
    ast.Eq: is_equal,
    ast.NotEq: lambda one, other: not is_equal(one, other),
    ast.LtE: lambda one, other: is_equal(one, other) or one <= other,
    ast.GtE: lambda one, other: is_equal(one, other) or one >= other,
    ast.Lt: lambda one, other: not is_equal(one, other) and one < other,
    ast.Gt: lambda one, other: not is_equal(one, other) and one > other,
}
