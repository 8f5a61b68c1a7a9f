"""How one value is written in JSON, which has no NaN and no infinity."""

import json
import math
import re

Scalar = bool | int | float | str | None

_UNWRITABLE_NUMBERS = {"NaN": math.nan, "Infinity": math.inf, "-Infinity": -math.inf}
_LIKE_A_NUMBER = re.compile(r"\\*(?:NaN|-?Infinity)")


def encoded(value: Scalar) -> Scalar:
    """Writes such a number as its word, and puts a backslash before a text that would pass for one."""
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    return "\\" + value if isinstance(value, str) and _LIKE_A_NUMBER.fullmatch(value) else value


def decoded(written: Scalar) -> Scalar:
    if isinstance(written, str) and _LIKE_A_NUMBER.fullmatch(written):
        return _UNWRITABLE_NUMBERS.get(written, written[1:])
    return written
