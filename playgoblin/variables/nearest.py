"""Finds what was probably meant by a name that the game does not have."""

from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches

MAX_SUGGESTED = 3
LIKENESS_MARGIN = 0.05
"""A name that is less alike than the nearest by more than this share is no help."""


def nearest_names(wanted: str, known: Iterable[str]) -> list[str]:
    """Those that are spelled most alike, the likeliest first. One that ends in the same word counts too."""
    by_spelling = {name.casefold(): name for name in sorted(known) if name != wanted}
    spelling = wanted.casefold()
    alike = get_close_matches(spelling, by_spelling, MAX_SUGGESTED)
    likeness = {other: SequenceMatcher(None, other, spelling).ratio() for other in alike}
    alike = [other for other in alike if likeness[other] >= likeness[alike[0]] - LIKENESS_MARGIN]
    same_end = sorted((other for other in by_spelling if _last_word(other) == _last_word(spelling)), key=len)
    ordered = dict.fromkeys([*same_end[:2], *alike])
    return [by_spelling[other] for other in ordered][:MAX_SUGGESTED]


def did_you_mean(wanted: str, known: Iterable[str]) -> str:
    """The end of a sentence that names the nearest. Empty if none is near."""
    nearest = " or ".join(f"`{name}`" for name in nearest_names(wanted, known))
    return f"; did you mean {nearest}?" if nearest else ""


def _last_word(name: str) -> str:
    return name.rpartition(".")[2]
