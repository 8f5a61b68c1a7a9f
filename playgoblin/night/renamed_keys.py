"""Tells a key that was renamed on one side only from the many that rightly have no other side."""

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher

from msgspec.structs import replace

from playgoblin.project.swept import Broken
from playgoblin.protocol.project import Keys

KEY_KINDS = ("key_read", "key_written")


def without_sound_keys(broken: list[Broken], now: Keys, before: Keys) -> list[Broken]:
    """Notes in `now` what is left, so that the next night still knows it."""
    swaps = list(_swaps(before.by_function, now.by_function))
    notes = before.broken | dict(_renames(now, before, swaps))
    # Where both halves of a rename are lone, the new name is the cause.
    halves = {old for old, new in swaps if new in notes}
    now.broken = {name: notes[name] for name in now.lone or () if name in notes and name not in halves}
    return [
        (name, replace(facts, note=notes[name]) if facts.kind in KEY_KINDS else facts)
        for name, facts in broken
        if facts.kind not in KEY_KINDS or name in now.broken
    ]


def _renames(now: Keys, before: Keys, swaps: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Each lone key that a rename explains, with a note that says so."""
    in_use = {name for names in now.by_function.values() for name in names}
    lone, was_lone = set(now.lone or ()), set(before.lone or ())
    if before.lone is not None:
        were_supplied = {name for names in before.by_function.values() for name in names} - was_lone
        yield from (
            (name, "The last night's build still wrote it.") for name in were_supplied & {*now.required}
        )
    for old, new in swaps:
        # With none left in the scripts, the other side of the old name is in a data file.
        had_two_sides = old not in was_lone and (old in in_use or before.lone is not None)
        if new in lone and new not in was_lone and had_two_sides:
            yield new, f"This was “{old}”, and nothing else was renamed with it."


def _swaps(before: Mapping[str, list[str]], now: Mapping[str, list[str]]) -> Iterator[tuple[str, str]]:
    for function, keys in now.items():
        old = before.get(function, keys)
        # The matcher would pair a key with another use of the same name.
        whole = [("replace", 0, len(old), 0, len(keys))]
        edits = (
            whole if len(old) == len(keys) else SequenceMatcher(None, old, keys, autojunk=False).get_opcodes()
        )
        for kind, old_first, old_end, first, end in edits:
            if kind == "replace" and old_end - old_first == end - first:
                pairs = zip(old[old_first:old_end], keys[first:end], strict=True)
                yield from ((was, name) for was, name in pairs if name not in old)
