"""Which value of a statement an error is about, by the engine's wording of it."""

import re

from playgoblin.project.godot.scripts import Statement
from playgoblin.project.godot.syntax import Expression, Index, Member
from playgoblin.project.godot.tracing.values import ANY, Suspect, key_in, operands, store_in

_MEMBER = re.compile(r"(?:property or key|function|method|index) '(.*?)'")
_ON_NOTHING = re.compile(r"(?:base object of type|in base|on base):? '(?:Nil|null instance)'|on a null value")
_LACKS_AN_ITEM = re.compile(
    r"^(?:Invalid access|Out of bounds|Invalid assignment of index).*(?:type|base):? '\w*(?:Dictionary|Array)"
)
_GIVEN_NOTHING = re.compile(r"\bnull\b|\bNil\b|is_null\(\)|\bby zero\b")
_ARGUMENT = re.compile(r"\bargument ([1-9]) ")
_QUOTED = re.compile(r"\"(?:res|user)://.*?\"|'(?:res|user)://.*?'")


def member_named(message: str) -> str:
    found = _MEMBER.search(message)
    return found[1] if found else ""


def is_about_null(message: str) -> bool:
    return bool(_ON_NOTHING.search(message) or _GIVEN_NOTHING.search(_QUOTED.sub("", message)))


def failed_values(statement: Statement, message: str) -> list[Suspect]:
    """Empty where the error is not about a value that is missing."""
    member = member_named(message)
    if _ON_NOTHING.search(message):
        return [Suspect(statement, holder) for holder in _holders_of(member, statement)]
    if _LACKS_AN_ITEM.search(message):
        key = ANY if member.lstrip("-").isdecimal() else member
        holders = _holders_of(member, statement)
        return [Suspect(statement, holder, keys) for holder in holders for keys in ((), (key,))]
    if not is_about_null(message):
        return []
    if argument := _ARGUMENT.search(message):
        index = int(argument[1]) - 1
        calls = (call for call in statement.calls() if call.name == member and len(call.arguments) > index)
        if given := [call.arguments[index] for call in calls]:
            return [Suspect(statement, operand) for value in given for operand in operands(value)]
    return values_used(statement)


def values_used(statement: Statement) -> list[Suspect]:
    """Without the variable that it stores into."""
    store = store_in(statement)
    roots = [store.value] if store else [statement.target, statement.value]
    return [Suspect(statement, operand) for root in roots for operand in operands(root, nested=True)]


def _holders_of(member: str, statement: Statement) -> list[Expression]:
    """What the statement takes that member from. If it names none, whatever it indexes."""
    by_key: dict[str, list[Expression]] = {}
    for part in statement.expressions:
        if isinstance(part, Member | Index):
            key = part.name if isinstance(part, Member) else key_in(part.keys)
            by_key.setdefault(key, []).append(part.owner)
    return by_key.get(member) or by_key.get(ANY, [])
