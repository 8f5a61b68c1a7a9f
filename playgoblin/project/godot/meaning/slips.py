"""What a statement may have been before one slip in it was put right, in the words of `Statement.text`.

An old build's statements are kept only as hashes, so each guess is hashed and held against them. A guess
need not be sound code, since only a right one has the hash.
"""

from collections.abc import Collection, Iterator
from itertools import product

from playgoblin.project.godot.scripts import Script, Statement
from playgoblin.project.godot.syntax import ArrayLiteral, Binary, Call, Expression, Index, Unary

MAX_LETTERS = 400
"""A longer statement has too many guesses."""

_NUMBER_KINDS = ("", "i", "f")
_ALIKE = (
    ("< =", "> =", "= =", "! =", "<", ">"),
    ("+ =", "- =", "* =", "/ =", "="),
    ("+", "-", "*", "/"),
    ("and", "or"),
    ("& &", "| |"),
    ("if", "elif"),
    *((f"min{kind}", f"max{kind}") for kind in _NUMBER_KINDS),
)
"""Each may be written for another of its row."""
_NEGATIONS = ("-", "not", "!")
_BOUNDS = tuple(name + kind for name in ("min", "max", "clamp", "abs") for kind in _NUMBER_KINDS)
_SIDES_MATTER = ("-", "/", "<", ">", "<=", ">=")
_COMPUTING = (*_SIDES_MATTER, "+", "*", "**", "==", "!=", "<<", ">>")


def with_a_wrong_operator(statement: Statement) -> Iterator[str]:
    """With a sign or a comparison the wrong way round, or without a bound."""
    if len(statement.text) > MAX_LETTERS:
        return
    yield from _with_another_sign(statement.text.split(" "))
    source = statement.script.source_of
    for start, end in _operators_of(statement):
        written = statement.script.words_between(start, end)
        operator = written.strip("() ")
        others = (other for row in _ALIKE if operator in row for other in row if other != operator)
        yield from (_reworded(statement, start, end, written.replace(operator, other)) for other in others)
    for part in statement.expressions:
        if isinstance(part, Binary) and part.operator in _SIDES_MATTER:
            for left, right in product(_ends(part.left, last=True), _ends(part.right, last=False)):
                swapped = (source(right), statement.script.source[left.end : right.start], source(left))
                yield _reworded(statement, left.start, right.end, " ".join(swapped))
        elif isinstance(part, Call) and part.name in _BOUNDS:
            yield from (_reworded(statement, part.start, part.end, source(given)) for given in part.arguments)


def with_a_wrong_operand(statement: Statement, names: Collection[str]) -> Iterator[str]:
    """With a number that is off by one, or with another of these names."""
    if len(statement.text) > MAX_LETTERS or not _computes(statement):
        return
    words = statement.text.split(" ")
    for at, word in enumerate(words):
        if word.isdecimal():
            others = [str(int(word) - 1), str(int(word) + 1)]
        else:
            others = [name for name in names if name != word] if word in names else []
        yield from (" ".join([*words[:at], other, *words[at + 1 :]]) for other in others)


def _computes(statement: Statement) -> bool:
    """A value that stands alone may be a switch, and changing that is no correction."""
    return statement.operator not in ("", "=") or any(
        isinstance(part, Index | ArrayLiteral)
        or (isinstance(part, Unary | Binary) and part.operator in _COMPUTING)
        for part in statement.expressions
    )


def _with_another_sign(words: list[str]) -> Iterator[str]:
    """With one negation more or less. A `not` may also stand within `not in` and `is not`."""
    for (at, word), negation in product(enumerate(words), _NEGATIONS):
        in_its_place = [] if word == negation else [negation, word]
        yield " ".join([*words[:at], *in_its_place, *words[at + 1 :]])


def _operators_of(statement: Statement) -> Iterator[tuple[int, int]]:
    """Where its keyword, its operators and the names of its calls begin and end, with any brackets beside."""
    if statement.value:
        yield statement.target.end if statement.target else statement.start, statement.value.start
    for part in statement.expressions:
        if isinstance(part, Binary):
            yield part.left.end, part.right.start
        elif isinstance(part, Unary):
            yield part.start, part.operand.start
        elif isinstance(part, Call):
            yield part.callee.end - len(part.name), part.callee.end


def _ends(side: Expression, *, last: bool) -> Iterator[Expression]:
    """One side of an operator, and each smaller part of it that stands next to the operator."""
    yield side
    while isinstance(side, Binary | Unary):
        side = side.parts()[-1] if last else side.parts()[0]
        yield side


def _reworded(statement: Statement, start: int, end: int, replacement: str) -> str:
    """The statement's text, with other code for a span of its source."""
    source, inner = statement.script.source, next(statement.inner(), None)
    rest = source[end : inner.start if inner else statement.end]
    changed = f"{source[statement.start : start]} {replacement} {rest}"
    return Script("", changed).words_between(0, len(changed))
