"""Spells the values and the things of a mismatch for a person. Backticks enclose the maker's own names."""

import colorsys
import math
import re
from collections.abc import Sequence
from itertools import zip_longest

from playgoblin.analysis.derived.words import one_line, printable, short_name, without_instance_ids
from playgoblin.night.comparing.mismatch import Mismatch
from playgoblin.protocol.messages import Fact
from playgoblin.variables.names import root_of

LEAST_DIGITS, MOST_DIGITS = 3, 12
"""Significant ones. A number keeps its whole part besides."""
MAX_LETTERS, LETTERS_BEFORE = 60, 20
"""Of a text, and of what two long texts share before they differ."""
HUES = {
    15: "red",
    45: "orange",
    70: "yellow",
    165: "green",
    195: "cyan",
    255: "blue",
    290: "purple",
    345: "pink",
    360: "red",
}
"""By the degree at which each ends."""
BLACK_UNDER, WHITE_OVER, GREY_UNDER = 0.12, 0.9, 0.12

FILE = re.compile(r"\w+://[^,()\[\]]*[^,()\[\]\s]|(?:[\w.-]*/)+[\w.-]+\.[a-z]\w{1,7}")
_OBJECT = re.compile(r"<(\w+)>")
_ROOT = "/root"


def code(name: str) -> str:
    return f"`{_without_backticks(one_line(name, 2 * MAX_LETTERS))}`"


def file_name(path: str) -> str:
    return code(short_name(path))


def spelled(*values: Fact) -> list[str]:
    """Spells values that are told together, each as briefly as still tells it from the others."""
    return [_value(value, digits_for(values), values) for value in values]


def digits_for(values: Sequence[Fact]) -> int:
    return next((n for n in range(LEAST_DIGITS, MOST_DIGITS) if _tells_apart(values, n)), MOST_DIGITS)


def number(value: float, digits: int = LEAST_DIGITS) -> str:
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "infinity" if value > 0 else "minus infinity"
    if isinstance(value, int):
        return str(value)
    whole_digits = len(f"{abs(value):.0f}")
    return f"{value + 0.0:.{max(digits, min(whole_digits + 1, MOST_DIGITS))}g}"


def quoted(text: str, beside: Sequence[str] = ()) -> str:
    """A long text begins shortly before the place where it differs from those beside it."""
    line, lines = " ".join(text.split()), [" ".join(other.split()) for other in beside]
    shared = next((at for at, letters in enumerate(zip_longest(*lines)) if len(set(letters)) > 1), 0)
    if shared > MAX_LETTERS - LETTERS_BEFORE:
        start = shared - LETTERS_BEFORE
        line = "…" + line[line.find(" ", start, shared) + 1 or start :]
    return f"“{_without_backticks(one_line(line, MAX_LETTERS))}”"


def colour(parts: Sequence[float]) -> str:
    """Such as "red (#ff0000)". It takes red, green, blue and perhaps the opacity, from 0 to 1."""
    red, green, blue = (min(max(part, 0), 1) for part in parts[:3])
    hue, saturation, value = colorsys.rgb_to_hsv(red, green, blue)
    if value < BLACK_UNDER:
        name = "black"
    elif saturation < GREY_UNDER:
        name = "white" if value > WHITE_OVER else "grey"
    else:
        name = next(word for end, word in HUES.items() if hue * 360 <= end)
    notes = ["#" + bytes(round(255 * part) for part in (red, green, blue)).hex()]
    if max(parts[:3]) > 1:
        notes.append(f"{number(max(parts[:3]))} times as bright")
    if len(parts) > 3 and parts[3] < 1:
        notes.append(f"{number(100.0 * max(parts[3], 0))}% opaque")
    return f"{name} ({', '.join(notes)})"


def thing(mismatch: Mismatch) -> str:
    """Names a node as its maker would find it, such as "`Sprite2D` in `Player`"."""
    path = mismatch.subject.owner
    if path in ("", _ROOT):
        return "the game" if path else "the screen"
    *above, name = path.removeprefix(_ROOT).strip("/").split("/")
    plain_name, holder = without_instance_ids(name), root_of(mismatch.holder)
    if plain_name == holder or (not holder and not is_generic(name, mismatch.names[-1:])):
        return code(plain_name)
    outer = holder or next((part for part in reversed(above) if not is_generic(part)), "")
    return f"{code(plain_name)} in {code(outer)}" if outer else code(plain_name)


def is_generic(name: str, kinds: Sequence[str] = ()) -> bool:
    """Whether the engine has chosen the name, as with `@Label@12`, or `Label2` for a label."""
    return "@" in name or any(re.fullmatch(rf"{re.escape(kind)}\d*", name) for kind in kinds)


def _value(value: Fact, digits: int, beside: Sequence[Fact]) -> str:
    if value is None or isinstance(value, bool):
        return "null" if value is None else str(value).lower()
    if isinstance(value, tuple):
        return f"({', '.join(number(part, digits) for part in value)})"
    if not isinstance(value, str):
        return number(value, digits)
    if found := _OBJECT.fullmatch(value):
        return code(found[1])
    texts = [other for other in beside if isinstance(other, str)]
    if FILE.fullmatch(value):
        is_ambiguous = any(other != value and short_name(other) == short_name(value) for other in texts)
        return code(value.split("://")[-1]) if is_ambiguous else file_name(value)
    return quoted(without_instance_ids(value), list(map(without_instance_ids, texts[-2:])))


def _numbers_in(value: Fact) -> Sequence[float]:
    if isinstance(value, tuple):
        return value
    return [value] if isinstance(value, int | float) else []


def _tells_apart(values: Sequence[Fact], digits: int) -> bool:
    distinct = {tuple(_numbers_in(value)) for value in values}
    return len({tuple(number(part, digits) for part in parts) for parts in distinct}) == len(distinct)


def _without_backticks(text: str) -> str:
    return printable(text).replace("`", "'")
