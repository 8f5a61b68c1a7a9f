"""Says how little the maker of an edit would expect a difference."""

from playgoblin.night.comparing.blame import Blame, has_value
from playgoblin.night.comparing.mismatch import Mismatch
from playgoblin.protocol.differences import Surprise
from playgoblin.protocol.messages import Fact


def surprise_of(blamed: Blame, *, is_made_up_for: bool = False) -> Surprise:
    """An effect is made up for if it only comes later, or something comes in its place."""
    mismatch, edit = blamed.mismatch, blamed.edit
    old_step, new_step = _step(mismatch.before, mismatch.old), _step(mismatch.before, mismatch.new)
    if mismatch.subject.kind in ("variable", "position") and _are_opposed(old_step, new_step):
        return "reversed"
    if _has_vanished(mismatch) and not is_made_up_for:
        return "vanished"
    if edit is None:
        return "near"
    if not blamed.is_tied:
        return "far"
    if mismatch.is_initial and _are_opposed(_step(0, mismatch.old), _step(0, mismatch.new)):
        return "reversed"
    is_spelled_out = any(
        has_value(edit.new_text, value) and not has_value(edit.old_text, value)
        for value in (mismatch.new, new_step)
    )
    is_shown_as_saved = not edit.is_code and (mismatch.is_initial or mismatch.subject.kind == "picture")
    return "plain" if is_spelled_out or is_shown_as_saved else "near"


def _has_vanished(mismatch: Mismatch) -> bool:
    return not mismatch.is_initial and mismatch.before is not None and mismatch.new == mismatch.before


def _step(start: Fact, end: Fact) -> tuple[float, ...]:
    """Empty for what are no numbers."""
    if isinstance(start, tuple) and isinstance(end, tuple):
        return tuple(to - at for at, to in zip(start, end, strict=False))
    if isinstance(start, int | float) and isinstance(end, int | float):
        return (end - start,)
    return ()


def _are_opposed(one: tuple[float, ...], other: tuple[float, ...]) -> bool:
    return any(first * second < 0 for first, second in zip(one, other, strict=False))
