"""The words that say what a rule waits for, such as "click Buy"."""

import re
from typing import Literal, NamedTuple, cast

from playgoblin.variables.captions import is_end_of_path, squeezed

TriggerVerb = Literal["click", "press", "call", "enter"]

_WORDS = re.compile(r"(click|press|call|enter)\s+(\S.*)")
_FUNCTION = re.compile(r"(?:(.+)\.)?([\w$]+)(?:\(\))?")


class TriggerWords(NamedTuple):
    verb: TriggerVerb
    subject: str

    def __str__(self) -> str:
        return f"{self.verb} {self.subject}"

    @property
    def function(self) -> tuple[str, str]:
        """For a call, the class, autoload or script, which may be empty, and the function's name."""
        owner, _, name = self.subject.rpartition(".")
        return owner, name


def parse_trigger(text: str) -> TriggerWords:
    found = _WORDS.fullmatch(text.strip())
    if not found or (found[1] == "call" and not _FUNCTION.fullmatch(found[2])):
        examples = '"click Buy", "press jump", "call Shop.buy" or "enter level2.tscn"'
        raise ValueError(f"{text!r} is not like {examples}")
    verb = cast(TriggerVerb, found[1])
    return TriggerWords(verb, found[2].removesuffix("()") if verb == "call" else found[2])


def answers_to(wanted: str, label: str, path: str) -> bool:
    """Whether a thing has that text, that name or that end of its path. Case and spacing do not count."""
    return squeezed(wanted) == squeezed(label) or is_end_of_path(wanted, path)


def is_input(wanted: str, name: str) -> bool:
    """Whether an input such as `key:Space` is the one that is wanted, by that name or as `Space`."""
    return wanted.casefold() in (name.casefold(), name.casefold().removeprefix("key:"))
