"""Finds the places for silent slips: those that still compile, and that no general rule can judge.

Only what the files prove to be idle is left out: a line that logs, a default that a scene replaces, and
arguments that are equal or whose order cannot matter.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from benchmarks.editing.change import Change, Splice, line_at, line_end, line_start
from benchmarks.editing.sources import GodotSources, sources_of
from benchmarks.editing.statements import EditableStatement, Span, gdscript_statements, javascript_statements
from playgoblin.project.godot.resources import Section, TextResource

SIGNS = {"+": "-", "-": "+", "+=": "-=", "-=": "+=", "++": "--", "--": "++"}
COMPARISONS = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "!=", "!=": "==", "===": "!==", "!==": "==="}
SOUND_FILES = (".wav", ".ogg", ".mp3")
BEHIND_ALL = -100
"""A z_index."""

_LOGS = re.compile(r"(print\w*|push_warning|push_error|assert|console\.\w+) *\(")
_IN_ANY_ORDER = re.compile(r"(Math\.)?(min|max|hypot)[fi]?|is_equal_approx|is_same|rand[fi]_range")
_NUMBER = re.compile(r"\d+(\.\d*)?|\.\d+")
_PLAYS = re.compile(r"(play|travel)\w*$", re.IGNORECASE)
_OF_SOUND = re.compile(r"sound|sfx|audio|music|volume_db|pitch_scale", re.IGNORECASE)
_OF_ANIMATION = re.compile(r"anim|sprite|speed_scale|travel", re.IGNORECASE)
_DRAWS = re.compile(r"(draw|render|fillRect|fillText)\w*$", re.IGNORECASE)
_SPRITES = ("Sprite2D", "AnimatedSprite2D", "TextureRect", "Label")


@dataclass(frozen=True)
class SilentSlip(Change):
    line: int
    """Of its statement or property, in the unchanged game."""
    right_lines: tuple[int, ...]
    """Those that name it in the slipped game: its own, its statement's first, or either side of a gap."""
    declares: str = ""


def silent_slips(game: Path) -> Iterator[SilentSlip]:
    if isinstance(sources := sources_of(game), GodotSources):
        saved = "\n".join(map(sources.project.texts.__getitem__, sources.project.addresses(".tscn", ".tres")))
        replaced = set(re.findall(r"^(\w+) = ", saved, re.MULTILINE))
        statements = [
            statement
            for script in sources.scripts
            for statement in gdscript_statements(script)
            if not ((variable := script.top.variables.get(statement.declares)) and variable.is_exported)
            or statement.declares not in replaced
        ]
        sounds = sorted(name for name in sources.project.files if name.endswith(SOUND_FILES))
        for scene in sources.scenes:
            for section in scene.sections:
                yield from _in_section(scene, section, sounds)
    else:
        statements = [
            statement
            for file, root in sources.scripts.items()
            for statement in javascript_statements(file, sources.texts[file], root)
        ]
    statements = [statement for statement in statements if not _LOGS.match(statement.text())]
    for statement in statements:
        yield from _in_statement(statement)
    yield from _other_names(statements)
    yield from _draws_swapped(statements)


def _slip(kind: str, text: str, first: int, splice: Splice, declares: str = "") -> SilentSlip:
    """`first` is where its statement or property begins."""
    start, end = line_start(text, splice.start), line_end(text, max(splice.start, splice.end - 1))
    old, new = text[start:end], text[start : splice.start] + splice.new + text[splice.end : end]
    line, changed = line_at(text, first), line_at(text, splice.start)
    if new:
        lines = {line, *range(changed, changed + splice.new.rstrip().count("\n") + 1)}
    else:
        before = line_at(text, len(text[:start].rstrip()))
        after = changed + text.count("\n", end, len(text) - len(text[end:].lstrip()))
        lines = {before, changed, after}
    what = " -> ".join(f"`{' '.join(words.split())[:150]}`" for words in (old, new))
    return SilentSlip(kind, what, (splice,), line, tuple(sorted(lines)), declares)


def _replaced(kind: str, statement: EditableStatement, span: Span, new: str) -> SilentSlip:
    splice = Splice(statement.file, *span, new)
    return _slip(kind, statement.source, statement.span.start, splice, statement.declares)


def _other_number(written: str) -> str:
    if written in ("true", "false"):
        return "false" if written == "true" else "true"
    if not _NUMBER.fullmatch(written):
        return ""
    return str(2 * int(written) or 1) if written.isdigit() else str(2 * float(written) or 1.0)


def _in_statement(statement: EditableStatement) -> Iterator[SilentSlip]:
    for span in statement.operators:
        if flipped := COMPARISONS.get(operator := statement.text(span)):
            yield _replaced("comparison", statement, span, flipped)
        elif operator in SIGNS and not (operator.startswith("+") and _joins_text(statement)):
            yield _replaced("sign", statement, span, SIGNS[operator])
    for span in statement.negations:
        yield _replaced("sign", statement, span, "")
    for span in statement.numbers:
        if other := _other_number(statement.text(span)):
            yield _replaced(_kind_of_number(statement.target), statement, span, other)
    if statement.is_action:
        yield _dropped(statement)
    for call in statement.calls:
        for one, other_one in pairwise([] if _IN_ANY_ORDER.fullmatch(call.callee) else call.arguments):
            if (first := statement.text(one)) != (second := statement.text(other_one)):
                new = second + statement.text(Span(one.end, other_one.start)) + first
                yield _replaced("arguments", statement, Span(one.start, other_one.end), new)


def _joins_text(statement: EditableStatement) -> bool:
    return bool(re.search(r"""["'`]\s*\+|\+=?\s*(["'`]|str\()""", statement.text()))


def _kind_of_number(target: str) -> str:
    name = target.rpartition(".")[2]
    if name in ("z_index", "zIndex"):
        return "draw order"
    if name in ("volume_db", "pitch_scale", "volume"):
        return "sound"
    return "animation" if name == "speed_scale" else "constant"


def _dropped(statement: EditableStatement) -> SilentSlip:
    source, (start, end) = statement.source, statement.span
    lines = Span(line_start(source, start), line_end(source, end - 1))
    beside = source[lines.start : start] + source[end : lines.end]
    if not statement.stand_in and re.fullmatch(r"[\s;]*((#|//).*\s*)?", beside):
        return _replaced("dropped", statement, lines, "")
    return _replaced("dropped", statement, statement.span, statement.stand_in)


def _other_names(statements: Sequence[EditableStatement]) -> Iterator[SilentSlip]:
    """Plays another of the animations or sounds that are played in the same way."""
    groups: dict[tuple[str, str], list[tuple[EditableStatement, Span]]] = {}
    for statement in statements:
        for span in statement.strings:
            if statement.text(span)[:-1].endswith(SOUND_FILES):
                groups.setdefault(("sound", ""), []).append((statement, span))
        for callee, arguments in statement.calls:
            if _PLAYS.search(callee) and arguments and arguments[0] in statement.strings:
                is_sound = _OF_SOUND.search(callee) and not _OF_ANIMATION.search(callee)
                key = ("sound", callee) if is_sound else ("animation", f"{statement.file} {callee}")
                groups.setdefault(key, []).append((statement, arguments[0]))
    for (kind, _), uses in groups.items():
        names = sorted({statement.text(span)[:-1].lstrip("&\"'") for statement, span in uses})
        for statement, span in uses if len(names) > 1 else ():
            name = (written := statement.text(span))[:-1].lstrip("&\"'")
            yield _replaced(kind, statement, span, written.replace(name, _next_after(name, names)))


def _next_after(name: str, names: Sequence[str]) -> str:
    return next((other for other in names if other > name), names[0])


def _draws_swapped(statements: Sequence[EditableStatement]) -> Iterator[SilentSlip]:
    draws = [one for one in statements if one.is_action and one.calls and _DRAWS.search(one.calls[0].callee)]
    for one, other in pairwise(draws):
        gap = one.text(Span(one.span.end, other.span.start))
        is_next = one.file == other.file and gap.isspace() and not (one.stand_in or other.stand_in)
        indents = {each.span.start - line_start(each.source, each.span.start) for each in (one, other)}
        if is_next and len(indents) == 1 and one.text() != other.text():
            yield _replaced(
                "draw order", one, Span(one.span.start, other.span.end), other.text() + gap + one.text()
            )


def _in_section(scene: TextResource, section: Section, sounds: Sequence[str]) -> Iterator[SilentSlip]:
    def slip(kind: str, first: int, span: tuple[int, int], new: str) -> SilentSlip:
        return _slip(kind, scene.source, first, Splice(scene.address, *span, new))

    kind_of_node = section.attribute("type")
    if section.tag == "node" and kind_of_node in _SPRITES and "z_index" not in section.properties:
        below = line_end(scene.source, section.start)
        yield slip("draw order", below, (below, below), f"z_index = {BEHIND_ALL}\n")
    if section.tag == "ext_resource" and (path := section.attribute("path")) in sounds and len(sounds) > 1:
        end = scene.source.index("]", max(value.start for value in section.attributes.values()))
        other = _next_after(path, sounds)
        header = f'[ext_resource type="AudioStream" path="{other}" id="{section.attribute("id")}"'
        yield slip("sound", section.start, (section.start, end), header)
    for key, (written, start) in section.properties.items():
        whole = (start, start + len(written))
        if (key == "z_index" or (key == "layer" and kind_of_node == "CanvasLayer")) and written != "0":
            yield slip("draw order", start, whole, str(-int(written)))
        elif key == "volume_db":
            yield slip("sound", start, whole, str(float(written) - 20))
        elif key in ("pitch_scale", "speed_scale") and (other := _other_number(written)):
            yield slip(_kind_of_number(key), start, whole, other)
        elif key == "loop_mode" and kind_of_node == "Animation" and written != "0":
            yield slip("animation", start, whole, "0")
        elif key == "animations" and kind_of_node == "SpriteFrames":
            for found in re.finditer(r'"(?:speed|loop)": ([\w.]+)', written):
                span = (start + found.start(1), start + found.end(1))
                yield slip("animation", start, span, _other_number(found[1]))
