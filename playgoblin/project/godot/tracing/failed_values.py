"""Which value of a statement an error is about, by the engine's wording of it."""

import re

from playgoblin.project.godot.tracing.expressions import ANY, Chain, Step, Words, chains
from playgoblin.project.godot.tracing.scripts import Line

_MEMBER = re.compile(r"(?:property or key|function|method|index) '(.*?)'")
_ON_NOTHING = re.compile(r"(?:base object of type|in base|on base):? '(?:Nil|null instance)'|on a null value")
_LACKS_AN_ITEM = re.compile(
    r"^(?:Invalid access|Out of bounds|Invalid assignment of index).*(?:type|base):? '\w*(?:Dictionary|Array)"
)
_GIVEN_NOTHING = re.compile(r"\bnull\b|\bNil\b|is_null\(\)|\bby zero\b")
_ARGUMENT = re.compile(r"\bargument (\d) ")
_QUOTED = re.compile(r"\"(?:res|user)://.*?\"|'(?:res|user)://.*?'")


def member_named(message: str) -> str:
    found = _MEMBER.search(message)
    return found[1] if found else ""


def is_about_null(message: str) -> bool:
    return bool(_ON_NOTHING.search(message) or _GIVEN_NOTHING.search(_QUOTED.sub("", message)))


def failed_values(line: Line, message: str) -> list[Chain]:
    """Empty where the error is not about a value that is missing."""
    member = member_named(message)
    if _ON_NOTHING.search(message):
        return _holders(line.words, member)
    if _LACKS_AN_ITEM.search(message):
        key = Step(ANY if member.lstrip("-").isdecimal() else member, is_index=True)
        return [own for holder in _holders(line.words, member) for own in (holder, (*holder, key))]
    if not is_about_null(message):
        return []
    if argument := _ARGUMENT.search(message):
        calls = (step for chain in chains(line.words, nested=True) for step in chain if step.name == member)
        number = int(argument[1])
        if given := [words for call in calls for words in (call.arguments or ())[number - 1 : number]]:
            return [chain for words in given for chain in chains(words)]
    return values_used(line)


def values_used(line: Line) -> list[Chain]:
    return list(chains(line.assigned.value if line.assigned else line.words, nested=True))


def _holders(words: Words, member: str) -> list[Chain]:
    """What the statement takes that member from. If it names none, whatever it indexes."""
    steps = [
        (chain[:end], chain[end]) for chain in chains(words, nested=True) for end in range(1, len(chain))
    ]
    named = [holder for holder, step in steps if step.name == member]
    return named or [holder for holder, step in steps if step.is_index and step.name == ANY]
