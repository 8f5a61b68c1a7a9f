"""What a statement's words say of it. They are those of `Statement.text`, with a space between each two."""

import re
from collections.abc import Callable, Iterator

from playgoblin.proof.edits import Place
from playgoblin.protocol.code import key_of

_TEST = re.compile(r"(if|elif|while|for|match)\b")
_REPORT = re.compile(r"(\w+ \. )*\w*(error|assert|fail|fatal|panic|log)\w* (\. \w+ )?\(", re.IGNORECASE)
_PRESENCE = re.compile(
    r"\b(null|is_instance_valid|is_empty|has\w*|\w*exists)\b|^\w+ (not |! )?\w+( \. \w+)* :$"
)
_OF_THE_MOMENT = re.compile(r"[<>]|\b(rand\w*|Input|Time|event)\b")
_JOINTS = r" (?:and|or|& &|\| \|) "
_FOREGONE = re.compile(
    r"\brand\w* \(|\d{5}|\d e - \d|^(.+) (?:[=!<>] =|[<>]) \1$"
    r"|(?:size \( \)|length \( \)|^len \(.*\)) (?:(?:> =|<) 0|[<>=!](?: =)? - \d+)$"
)
"""It rests on chance or on a number out of reach, or it compares what can only come out one way."""
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_KEYWORDS = frozenset(
    re.findall(
        r"\w+", "if elif else while for in match not and or is as var const await return self true false null"
    )
)
_COMMON_WORDS = _KEYWORDS | {"get", "set", "has", "new", "to", "of", "on", "at", "the", "call", "deferred"}


def is_test(place: Place) -> bool:
    return bool(_TEST.match(place.statement.text))


def is_wait(place: Place) -> bool:
    return "await" in place.statement.text.split()


def is_report(place: Place) -> bool:
    """It only tells of a failure, which the test above it has found."""
    return bool(_REPORT.match(place.statement.text))


def tests_presence(test: Place) -> bool:
    return bool(_PRESENCE.search(test.statement.text))


def may_be_a_switch(test: Place) -> bool:
    """Some part of it depends on neither time, chance, input nor an amount."""
    return not all(map(_OF_THE_MOMENT.search, re.split(_JOINTS, test.statement.text)))


def added_to(test: Place, old_keys: set[str]) -> str:
    """Its condition, without the start or the end that was all of an old test's."""
    found = re.fullmatch(r"(if|elif|while) (.*) :", test.statement.text, re.DOTALL)
    if not found:
        return ""
    for joint in re.finditer(_JOINTS, found[2]):
        start, end = found[2][: joint.start()], found[2][joint.end() :]
        for old, added in ((start, end), (end, start)):
            if key_of(f"{found[1]} {old} :") in old_keys:
                return added
    return found[2]


def is_dead(condition: str, guarded: Place, is_assigned: Callable[[str], bool]) -> bool:
    """Some part of it comes out the same whatever the game does, so it turns code off and guards nothing."""
    used = {name for text in _sources(guarded) for name in names_in(text)}
    for part in filter(None, re.split(_JOINTS, re.sub(r"\".*?\"|'.*?'", '""', condition))):
        bare = re.sub(r"^(?:not |! |\( )*", "", part)
        bare = bare.removesuffix(" )" * max(0, bare.count(")") - bare.count("(")))
        names = names_in(bare)
        is_flag = bare.isidentifier() and bare not in used and not is_assigned(bare)
        if not (names or "$" in bare) or is_flag or _FOREGONE.search(bare):
            return True
    return False


def names_in(text: str) -> set[str]:
    return {word for word in text.split() if word.isidentifier()} - _KEYWORDS


def is_about(test: Place, statement: Place) -> bool:
    """Whether the test names something that the statement uses, or that this was taken from."""
    return bool(_words(test.statement.text) & _words(" ".join(_sources(statement))))


def _sources(place: Place) -> Iterator[str]:
    """Its text, and that of the statements which made its variables."""
    yield place.statement.text
    names = set(place.statement.text.split())
    for earlier in place.function.statements[: place.number]:
        if (defined := re.match(r"(?:var |for )?(\w+) (?:in|=|:)", earlier.text)) and defined[1] in names:
            yield earlier.text


def _words(text: str) -> set[str]:
    return {
        word.lower().removesuffix("s") for word in _WORD.findall(text) if word.lower() not in _COMMON_WORDS
    }
