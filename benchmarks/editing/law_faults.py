"""Finds the places at which one dropped line breaks a law: in a save, a reset, a guard or a menu."""

import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.editing.change import Change, Splice
from benchmarks.editing.sources import GodotSources, sources_of
from playgoblin.project.godot.scripts import Statement
from playgoblin.project.godot.syntax import Binary, Constant, Name

_LOADS = re.compile(r"(?<![a-z])load", re.IGNORECASE)
_RESETS = re.compile(r"reset|restart|new_?(game|run)|start_?game|play_?(button_)?pressed", re.IGNORECASE)
_OF_DEATH = re.compile(r"dead|alive|game_?over|dying", re.IGNORECASE)
_OF_A_PAUSE = re.compile(r"paused")
_LIMITS = re.compile(r"(clamp|min|max)[if]?")


def law_faults(game: Path) -> Iterator[Change]:
    """Each has as its kind the type of the finding that it should bring."""
    sources = sources_of(game)
    for script in sources.scripts if isinstance(sources, GodotSources) else ():
        for function in script.functions:
            for statement in function.statements():
                if kind := _law_kept_by(statement):
                    source = script.source[statement.start : statement.end]
                    kept = source[len(source.rstrip()) :]
                    splice = Splice(script.address, statement.start, statement.end, f"pass{kept}")
                    yield Change(kind, f"{script.address}:{statement.line} `{statement.text}`", (splice,))


def _law_kept_by(statement: Statement) -> str:
    function = statement.function.name
    if statement.kind == "if":
        is_a_guard = (
            len(statement.body) == 1 and statement.always_leaves and not _has_other_branches(statement)
        )
        if is_a_guard and _OF_DEATH.search(statement.text):
            return "plays_when_dead"
        return "pause_leak" if is_a_guard and _OF_A_PAUSE.search(statement.text) else ""
    if statement.kind == "expression":
        return "needs_a_mouse" if "grab_focus" in statement.text else ""
    if statement.kind != "assignment" or statement.operator != "=":
        return ""
    if statement.text.endswith("paused = true"):
        return "pause_leak"
    if _is_a_limit(statement):
        return "impossible_number"
    is_a_number = isinstance(statement.value, Constant) and not isinstance(statement.value.value, bool | None)
    if _RESETS.search(function) and (is_a_number or isinstance(statement.value, Name)):
        return "carried_over"
    return "lost_in_save" if _LOADS.search(function) and not isinstance(statement.value, Constant) else ""


def _has_other_branches(statement: Statement) -> bool:
    beside = statement.parent.body if statement.parent else statement.function.body
    return any(other.previous is statement and other.kind in ("elif", "else") for other in beside)


def _is_a_limit(statement: Statement) -> bool:
    """As in `health = min(health, max_health)`, which does nothing else."""
    call = next(statement.calls(), None)
    if call is None or call is not statement.value or not _LIMITS.fullmatch(call.name):
        return False
    return not any(isinstance(argument, Binary) for argument in call.arguments)
