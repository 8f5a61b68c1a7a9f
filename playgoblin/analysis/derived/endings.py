"""Whether words on screen, or names in a game's code, suggest that the game is over."""

import re

_ENDING = re.compile(
    r"(?<![a-z])(w[io]ns?|winner|victor\w*|end|ending|fin|finish\w*|thanks?|congrat\w*|game\s*over|die[ds]?"
    r"|dead|death|kill\w*|complete\w*|clear(ed)?|credits?|los[et]|defeat\w*|goal|outro|fail\w*)(?![a-z])"
)
_DEFEAT = re.compile(
    r"game\W*over\b|\byou('re| are| have|'ve)? (died|dead|lose|lost|failed)(?! *\w)", re.IGNORECASE
)
_PAGE_OF_A_DEFEAT = re.compile(
    r"game_?over|(death|defeat|los[et])(_?(screen|menu|panel|ui)|/)", re.IGNORECASE
)
MAX_DEFEAT_LETTERS = 40
"""A longer text tells of a defeat, as a tutorial does."""


def announces_a_defeat(text: str) -> bool:
    found = _DEFEAT.search(text, 0, MAX_DEFEAT_LETTERS)
    return found is not None and len(text[found.start() :].partition("\n")[0]) <= MAX_DEFEAT_LETTERS


def is_on_a_page_of_defeat(path: str) -> bool:
    """By the names of its nodes, since the words on screen may be a picture, or in any language."""
    return bool(_PAGE_OF_A_DEFEAT.search(path))


def sounds_like_an_ending(text: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text[:500])
    return bool(_ENDING.search(spaced.lower()))
