"""What a test has found to be absent."""

from collections.abc import Iterator
from itertools import groupby

from playgoblin.project.godot.tracing.expressions import Chain, Step, Words, as_items, chains


def absent_in(words: Words, *, holds: bool) -> Iterator[Chain]:
    """The values that are null or empty, given whether the test held."""
    for is_joint, group in groupby(words, lambda word: word in ("and", "or", "&", "|")):
        part = tuple(group)
        is_comparison = bool({"<", ">", "=", "match"} & set(part))
        if is_joint or (is_comparison and "null" not in part):
            continue
        denials = part.count("not") + part.count("!") + part.count("null") + part.count("is_empty")
        if bool(denials % 2) == holds:
            yield from (value for chain in chains(part) for value in _asked_about(chain))


def _asked_about(chain: Chain) -> list[Chain]:
    last = chain[-1]
    if last.name == "is_instance_valid":
        return [own for words in last.arguments or () for own in chains(words)]
    if last.name in ("is_empty", "has") and len(chain) > 1:
        return [chain[:-1], as_items((*chain[:-1], Step("get", last.arguments)))]
    return [chain]
