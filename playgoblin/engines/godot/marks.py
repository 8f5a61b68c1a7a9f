"""Puts a mark at the start of each block of a project's scripts, so that a run records which ones ran."""

import hashlib
from pathlib import Path

from playgoblin.engines.godot.writer import IN_THE_COPY
from playgoblin.project.godot.files import NOT_THE_GAMES_CODE, address_of, project_files
from playgoblin.project.godot.gdscript import outline
from playgoblin.protocol.code import Code, Function

_BITS = f"{IN_THE_COPY}marks.tres"
_BITS_TEXT = """[gd_resource type="BitMap" format=3]
[ext_resource type="Script" path="res://{writer}record/marks.gd" id="1"]
[resource]
data = {{"data": PackedByteArray({zeros}), "size": Vector2i({blocks}, 1)}}
script = ExtResource("1")
"""
_SOURCES = (".gd", ".cs", ".tscn", ".tres", ".scn", ".res", ".godot", ".gdshader")


def mark_scripts(copy: Path, marked: Path) -> Code:
    """Writes the marked scripts into `marked`, under the paths that they have in the copy."""
    functions: list[Function] = []
    unknown, blocks = [], 0
    for path in project_files(copy):
        inside = path.relative_to(copy)
        if path.suffix != ".gd" or NOT_THE_GAMES_CODE.intersection(inside.parts):
            continue
        source = path.read_bytes().decode("utf-8-sig", "surrogateescape")
        if found := outline(address_of(copy, path), source, blocks):
            _write(marked / inside, with_marks(source, found.starts, blocks))
            functions += found.functions
            blocks += len(found.starts)
        else:
            unknown.append(address_of(copy, path))
    zeros = ",".join("0" * (blocks // 8 + 1))
    _write(marked / _BITS, _BITS_TEXT.format(writer=IN_THE_COPY, zeros=zeros, blocks=blocks + 1))
    return Code(blocks, tuple(functions), tuple(unknown), _hash_of_sources(copy))


def with_marks(source: str, starts: list[int], first_block: int) -> str:
    """Each mark shares its statement's line, and adds no name to the script.

    As an `assert`, it brings no warning under any settings.
    """
    parts, done, bits = [], 0, f'preload("res://{_BITS}")'
    for block, start in sorted(enumerate(starts, first_block), key=lambda pair: pair[1]):
        parts += [source[done:start], f"assert({bits}.get_bit({block}, 0) or {bits}.note({block})); "]
        done = start
    return "".join([*parts, source[done:]])


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode("utf-8", "surrogateescape"))


def _hash_of_sources(copy: Path) -> str:
    whole = hashlib.sha256()
    for path in project_files(copy):
        if path.suffix in _SOURCES:
            with path.open("rb") as file:
                whole.update(address_of(copy, path).encode() + hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:16]
