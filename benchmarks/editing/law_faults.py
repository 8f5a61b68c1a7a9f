"""Finds the places at which one dropped line breaks a law: in a save, a reset, a guard, a menu or a wall.

A place is chosen by what its line does for the game, and never by whether a check could see its loss.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.editing.change import Change, Splice, line_end
from benchmarks.editing.sources import GodotSources, sources_of
from playgoblin.project.godot.resources import TextResource
from playgoblin.project.godot.scripts import Statement
from playgoblin.project.godot.syntax import Binary, Call, Expression, dotted_name

_LOADS = re.compile(r"(?<![a-z])load", re.IGNORECASE)
_READS_A_FIELD = re.compile(r'\[ [&^]?"|\bget(_value)? \(|(save|data)\w* \. \w', re.IGNORECASE)
_RESETS = re.compile(r"reset|restart|new_?(game|run)|start_?game|play_?(button_)?pressed", re.IGNORECASE)
_OF_DEATH = re.compile(r"dead|alive|game_?over|dying", re.IGNORECASE)
_OF_TYPING = re.compile(r"typing|LineEdit|(edit|field|chat)\w* \. has_focus", re.IGNORECASE)
_OF_THE_POINTER = re.compile(r"mouse|hover")
_LIMITS = re.compile(r"(clamp|min|max)[if]?")
_A_BOUND = re.compile(r"^[\d.]+$|max|min", re.IGNORECASE)
_NO_COUNT = re.compile(r"^\S*(\.[xyz] |time)|[-*] delta")
_SHAPES = ("CollisionShape2D", "CollisionShape3D", "CollisionPolygon2D")


@dataclass(frozen=True)
class LawFault(Change):
    line: int
    """The one that must run for it to matter. Of a guard, that is its way out."""


def law_faults(game: Path) -> Iterator[LawFault]:
    """Each has as its kind the type of the finding that it should bring."""
    if not isinstance(sources := sources_of(game), GodotSources):
        return
    everything = "\n".join(script.source for script in sources.scripts)
    for script in sources.scripts:
        for statement in script.statements:
            place = f"{script.address}:{statement.line} `{statement.text}`"
            if limited := _what_is_limited(statement):
                call = statement.value or limited
                splice = Splice(script.address, call.start, call.end, script.source_of(limited))
                yield LawFault("impossible_number", place, (splice,), statement.line)
            elif kind := _law_kept_by(statement, sources.project.autoloads, everything):
                source = script.source[statement.start : statement.end]
                kept = source[len(source.rstrip()) :]
                splice = Splice(script.address, statement.start, statement.end, f"pass{kept}")
                yield LawFault(kind, place, (splice,), [*statement.body, statement][0].line)
    for scene in sources.scenes:
        yield from _walls_without_a_shape(scene)


def _law_kept_by(statement: Statement, autoloads: dict[str, str], everything: str) -> str:
    function, text = statement.function.name, statement.text
    if statement.kind == "if":
        return _law_of_a_guard(statement)
    if statement.kind == "for":
        empties = "get_children" in text and [one.text.endswith("free ( )") for one in statement.body] == [
            True
        ]
        fills = any("add_child" in other.text for other in statement.function.statements())
        return "changed_by_looking" if empties and fills and _is_of_a_screen(statement) else ""
    if statement.kind == "expression":
        return "needs_a_mouse" if "grab_focus" in text and not _OF_THE_POINTER.search(function) else ""
    if statement.kind != "assignment" or statement.operator != "=":
        return ""
    if text.startswith("get_tree ( ) . paused = "):
        is_of_a_pause = "pause" in f"{statement.script.address} {function}".lower()
        return "softlock" if text.endswith("false") else "pause_leak" if is_of_a_pause else ""
    root, *keys = dotted_name(statement.target).split(".")
    if not root or root in statement.function.outermost.declarations:
        return ""
    if _RESETS.search(function) and (root in autoloads or statement.script.address in autoloads.values()):
        is_earned = re.search(rf"\b{[root, *keys][-1]}(\[.*\])? *([-+*]=|\.append\()", everything)
        return "carried_over" if is_earned else ""
    has_a_save = any("save" in other.name.lower() for other in statement.script.functions)
    reads = _READS_A_FIELD.search(text.partition(" = ")[2]) and keys[-1:] not in (["text"], ["visible"])
    return "lost_in_save" if has_a_save and _LOADS.search(function) and reads else ""


def _law_of_a_guard(statement: Statement) -> str:
    if len(statement.body) != 1 or not statement.always_leaves or _has_other_branches(statement):
        return ""
    if _OF_DEATH.search(statement.text):
        return "plays_when_dead"
    if _OF_TYPING.search(statement.text):
        return "typing_plays"
    if re.fullmatch(r"if \(? ?[\w .()]*paused \)? ?:", statement.text) and "not " not in statement.text:
        return "pause_leak"
    test = statement.value
    if not (isinstance(test, Binary) and test.operator in ("<", "<=")):
        return ""
    lowering = (one for one in statement.function.statements() if one.operator == "-=")
    is_spent = any(_count_set_by(one) == dotted_name(test.left) != "" for one in lowering)
    return "impossible_number" if is_spent else ""


def _is_of_a_screen(statement: Statement) -> bool:
    return not statement.script.top.extends.endswith(("2D", "3D"))


def _has_other_branches(statement: Statement) -> bool:
    beside = statement.parent.body if statement.parent else statement.function.body
    return any(other.previous is statement and other.kind in ("elif", "else") for other in beside)


def _what_is_limited(statement: Statement) -> Expression | None:
    """Gives `health - damage` for `health = max(health - damage, 0)`."""
    call, name = statement.value, _count_set_by(statement)
    if not (name and statement.operator == "=" and isinstance(call, Call) and _LIMITS.fullmatch(call.name)):
        return None
    given = {
        name,
        *(one.name for one in statement.function.parameters if statement.function.kind == "setter"),
    }
    for argument in call.arguments:
        others = (statement.script.source_of(other) for other in call.arguments if other is not argument)
        if any(dotted_name(part) in given for part in argument.walk()) and all(map(_A_BOUND.search, others)):
            return argument
    return None


def _count_set_by(statement: Statement) -> str:
    """A local, a place, a speed and a timer are no counts."""
    name, function = dotted_name(statement.target), statement.function.outermost
    is_local = name in function.declarations or any(one.name == name for one in function.parameters)
    return "" if is_local or _NO_COUNT.search(f"{name} {statement.text}") else name


def _walls_without_a_shape(scene: TextResource) -> Iterator[LawFault]:
    """Those that are drawn, in a scene that has several."""
    walls = [path for path, node in scene.nodes.items() if node.attribute("type").startswith("StaticBody")]
    for wall in walls if len(walls) > 2 else ():
        parts = [node for node in scene.nodes.values() if node.attribute("parent") == wall]
        shapes = [node for node in parts if node.attribute("type") in _SHAPES]
        if len(shapes) == 1 < len(parts) and "disabled" not in shapes[0].properties:
            below = line_end(scene.source, shapes[0].start)
            splice = Splice(scene.address, below, below, "disabled = true\n")
            yield LawFault("not_solid", f"{scene.address} the shape of `{wall}`", (splice,), 0)
