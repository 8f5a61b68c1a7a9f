"""The grammar of the steps that settings, tests and agents write, such as "click Start"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from playgoblin.variables.parsing import parse

PRESS_S = 0.1
"""How long a step holds what it presses."""
CLICKS = {"click": "left", "double-click": "left", "right-click": "right", "middle-click": "middle"}
"""The verbs that click, each with its mouse button."""

WAITS = ("wait", "wait for", "wait until", "read")
"""The verbs that give no input."""

_SECONDS = r"\d{1,6}(?:\.\d+)?"
_AMOUNT = rf"(?P<amount>{_SECONDS})"
_WITHIN = rf"(?: within (?P<within>{_SECONDS}))?"
_REST = rf"(?: rest (?P<rest>{_SECONDS}))?"
_ORDINAL = r"(?:(?P<place>[1-9]\d{0,3})(?:st|nd|rd|th) )?(?P<last>last )?"
_FORMS = (
    rf"(?P<verb>{'|'.join(CLICKS)}|hover|face|walk to|wait for|wait until|reach) (?P<what>.+?){_WITHIN}",
    rf"(?P<verb>press) (?P<what>.+?){_REST}",
    rf"(?P<verb>hold) (?P<what>.+?) {_AMOUNT}{_REST}",
    rf"(?P<verb>wait|explore) {_AMOUNT}",
    rf"(?P<verb>turn) (?P<what>left|right|up|down) {_AMOUNT}",
    rf'(?P<verb>type) (?P<what>".*") into (?P<to>.+?){_WITHIN}',
    r"(?P<verb>type|read|save as) (?P<what>.+)",
    rf'(?P<verb>drag) (?P<what>{_ORDINAL}".+?"|.+?) to (?P<to>.+?){_WITHIN}',
)
_EXAMPLES = (
    '"click Start", "press Enter", "hold D+Space 1.5", "wait 2", "walk to Merchant", "type hello", '
    '"drag Sword to Slot", "wait for Victory", "wait until Stats.gold > 5", "turn left 90", '
    '"reach cave.tscn" or "explore 1"'
)
_NUMBER = r"\s*-?\d+(?:\.\d+)?\s*"


class ParsedStep(NamedTuple):
    verb: str
    what: str = ""
    """A thing, keys, a text or an expression."""
    to: str = ""
    """Where to drag or type it."""
    amount: float | None = None
    """Seconds to hold or wait, minutes to explore, or degrees to turn."""
    within: float | None = None
    """The most game-seconds that it may wait."""
    rest: float | None = None
    """The game-seconds after a press."""

    def __str__(self) -> str:
        words = [self.verb, self.what]
        if self.to:
            words += ["to" if self.verb == "drag" else "into", self.to]
        for word, number in (("", self.amount), ("within", self.within), ("rest", self.rest)):
            if number is not None:
                words += [word, _spelled(number)]
        return " ".join(filter(None, words))


def parse_step(step: str) -> ParsedStep:
    """Raises ValueError for a text that is no step."""
    for form in _FORMS:
        if match := re.fullmatch(form, step.strip(), re.DOTALL):
            parts = match.groupdict()
            verb, what, to = (parts.get(name) or "" for name in ("verb", "what", "to"))
            numbers = (parts.get(name) for name in ("amount", "within", "rest"))
            if verb in ("wait until", "read"):
                parse(what)
            return ParsedStep(verb, what, to, *(float(number) if number else None for number in numbers))
    raise ValueError(f"{step!r} is not like {_EXAMPLES}")


def spelled_thing(thing: str | Sequence[float], nth: int | None = None) -> str:
    """Writes a thing or a point as a step has it. Words that the grammar would misread get quotes."""
    if not isinstance(thing, str):
        return f"({', '.join(map(_spelled, thing))})"
    is_plain = re.fullmatch(r'[^\s"(](.*\S)?', thing) and not re.search(r"\b(to|into|within)\b", thing)
    if nth is None:
        return thing if is_plain else f'"{thing}"'
    place = nth + 1 if nth >= 0 else -nth
    ending = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    ordinal = "last" if nth == -1 else f"{place}{ending} last" if nth < 0 else f"{place}{ending}"
    return f'{ordinal} "{thing}"'


def unquoted(words: str) -> str:
    return words[1:-1] if len(words) > 1 and words[0] == words[-1] == '"' else words


def point_in(words: str) -> tuple[float, ...] | None:
    """Reads "(120, 40)" or "(1, 0, -3.5)"."""
    if re.fullmatch(rf"\({_NUMBER}(,{_NUMBER}){{1,2}}\)", words):
        return tuple(map(float, words[1:-1].split(",")))
    return None


def ordinal_in(words: str) -> tuple[str, int] | None:
    """Reads "2nd Strike", "last Strike" or "2nd last Strike" as the thing and its index."""
    match = re.fullmatch(f"{_ORDINAL}(?P<thing>.+)", words, re.DOTALL)
    if not match or not (match["place"] or match["last"]):
        return None
    place = int(match["place"] or 1)
    return unquoted(match["thing"]), -place if match["last"] else place - 1


def beside_in(words: str) -> tuple[str, str] | None:
    """Reads "Buy beside Sword" as the thing and what it stands beside."""
    for text in (words, unquoted(words)):
        if match := re.fullmatch(r'("[^"]+"|[^"]+?) beside (.+)', text, re.DOTALL):
            return unquoted(match[1]), unquoted(match[2])
    return None


def _spelled(number: float) -> str:
    return f"{number:.4f}".rstrip("0").removesuffix(".")
