"""Finds what a function provides for in the numbers that it handles. GDScript and JavaScript read alike."""

import re
from collections.abc import Iterable, Iterator

from playgoblin.protocol.code import ANY_NAME, Handling, key_of_handling

_LOOSE_SPACE = re.compile(r" (?=\W)|(?<=\W) ")
_NAME = r"([A-Za-z_]\w*)[\"'\]]*"
_SIGN = r"(?<![<>=-])(<=|>=|<|>)(?![<>=])"
_NAME_FIRST = re.compile(rf"\b{_NAME}{_SIGN}(?=(-?[\w.]*))")
_NAME_LAST = re.compile(rf"(?<![\w.])(-?[\w.]*)[\"'\])]*{_SIGN}(?=(?:[\w$]+(?:\.|\[[\"']))*{_NAME}(?![\w(]))")
_LOWERED = re.compile(rf"\b{_NAME}(?:-=|--|=[\w.]*\1-)")
_PAID_FROM = re.compile(r"(?:^|;)([^;=]+?)(?:-=|=(?:[\w.]+\()?\1-)(?!\d|[\w.]*(?:damage|delta))")
_ZEROED = re.compile(rf"\b{_NAME}=(?:0\b|(?:Math\.)?(?:max|clamp)\w*\()")
_TOPPED = re.compile(rf"\b{_NAME}=[\w.]*max", re.IGNORECASE)
_UNSIGNED = re.compile(r"\b(?:abs|sign)[fi]?\((?:[\w$]+\.)*(\w+)\)")
_STORES = re.compile(r"\bstore_\w+\(|\bset_value\(|ResourceSaver|localStorage|\bsetItem\(")
_STORES_EVERYTHING = re.compile(
    r"get_(?:script_)?property_list|inst_to_dict|(?:save|stringify)\((?:self|this)\b"
)
_PRICE = re.compile("cost|price", re.IGNORECASE)
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_WORD = re.compile(r"[A-Za-z_]\w*")


def handlings_in(function_name: str, statements: Iterable[str]) -> tuple[str, ...]:
    """`statements` have a space between any two words or signs."""
    text = _LOOSE_SPACE.sub("", ";".join(statements))
    return tuple(sorted({key_of_handling(*found) for found in _handlings(function_name, text)}))


def _handlings(function_name: str, text: str) -> Iterator[tuple[Handling, str]]:
    if "save" in function_name.lower() or _STORES.search(text):
        yield from (("saved", word) for word in _WORD.findall(text))
        if _STORES_EVERYTHING.search(text):
            yield "saved", ANY_NAME
    yield from (("signed", name) for name in _UNSIGNED.findall(text))
    yield from (("spent", word) for purse in _PAID_FROM.findall(text) for word in _WORD.findall(purse))
    if "<" not in text and ">" not in text:
        return
    lowered, zeroed, topped = (set(pattern.findall(text)) for pattern in (_LOWERED, _ZEROED, _TOPPED))
    for name, sign, other in _orders(text):
        is_against_zero = other in ("0", "0.0")
        if other.startswith("-") or (is_against_zero and sign in ("<", ">=") and name not in zeroed):
            yield "signed", name
        elif is_against_zero or name in lowered or (sign in ("<", ">=") and _PRICE.search(other)):
            yield "floored", name
        if sign == ">" and "max" in other.lower() and name not in topped:
            yield "overfilled", name


def _orders(text: str) -> Iterator[tuple[str, str, str]]:
    """Yields each comparison from both of its sides, as a variable's last word, a sign and the other side."""
    yield from _NAME_FIRST.findall(text)
    yield from ((name, _MIRRORED[sign], other) for other, sign, name in _NAME_LAST.findall(text))
