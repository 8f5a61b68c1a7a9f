"""What a statement may have been before one slip in it was put right.

An old build's statements are kept only as hashes, so each guess is hashed and held against them.
"""

import re
from collections.abc import Collection, Iterator

_OPERAND = r"\w+(?: \. \w+)*(?: \( \))?"
_ALIKE = (
    ("< =", "> =", "= =", "! =", "<", ">"),
    ("+ =", "- =", "* =", "/ =", "="),
    ("+", "-", "*", "/"),
    ("and", "or"),
    ("& &", "| |"),
    ("if", "elif"),
    *((f"min{kind}", f"max{kind}") for kind in ("", "i", "f")),
)
_NEGATIONS = ("- ", "not ", "! ")
_BOUNDED = re.compile(r"\b(?:min|max|clamp|abs)[if]? \( ((?:[^()]|\([^()]*\))*) \)")
MAX_LENGTH = 400


def with_a_wrong_operator(text: str) -> Iterator[str]:
    """A sign or a comparison the wrong way round, or a bound that was missing."""
    if len(text) > MAX_LENGTH:
        return
    for word in re.finditer(r"\S+", text):
        before, rest = text[: word.start()], text[word.start() :]
        for negation in _NEGATIONS:
            yield before + (rest.removeprefix(negation) if rest.startswith(negation) else negation + rest)
        for group in _ALIKE:
            if own := next((own for own in group if rest.startswith(f"{own} ")), None):
                yield from (before + other + rest.removeprefix(own) for other in group if other != own)
        if found := re.match(rf"({_OPERAND}) ([-/<>]|[<>] =) ({_OPERAND})", rest):
            yield f"{before}{found[3]} {found[2]} {found[1]}{rest[found.end() :]}"
    for found in _BOUNDED.finditer(text):
        yield from (text[: found.start()] + own + text[found.end() :] for own in found[1].split(" , "))


def with_a_wrong_operand(text: str, names: Collection[str]) -> Iterator[str]:
    """A number that was off by one, or another of these names. A value that stands alone may be a switch."""
    if len(text) > MAX_LENGTH or not re.search(r" (?:[-+*/<>\[]|[=!] =) ", text):
        return
    for word in re.finditer(r"(?<!\S)\w+(?!\S)", text):
        before, after = text[: word.start()], text[word.end() :]
        if word[0].isdecimal():
            yield from (f"{before}{int(word[0]) + step}{after}" for step in (-1, 1))
        elif word[0] in names:
            yield from (before + name + after for name in names if name != word[0])
