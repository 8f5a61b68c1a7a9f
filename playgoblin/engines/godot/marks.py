"""Puts a mark at the start of each block of a project's scripts, so that a run records which ones ran."""

from collections import defaultdict
from collections.abc import Sequence

from playgoblin.engines.godot.writer import IN_THE_COPY
from playgoblin.project.godot.edits import Edit, Edits
from playgoblin.project.godot.scripts import Statement

_BITS = f"res://{IN_THE_COPY}marks.tres"
_BITS_TEXT = """[gd_resource type="BitMap" format=3]
[ext_resource type="Script" path="res://{writer}record/marks.gd" id="1"]
[resource]
data = {{"data": PackedByteArray({zeros}), "size": Vector2i({blocks}, 1)}}
script = ExtResource("1")
"""


def marks_before(blocks: Sequence[Statement]) -> Edits:
    """Each mark shares its statement's line, and adds no name to the script.

    As an `assert`, it brings no warning under any settings.
    """
    marks, bits = defaultdict(list), f'preload("{_BITS}")'
    for number, first in enumerate(blocks):
        mark = f"assert({bits}.get_bit({number}, 0) or {bits}.note({number})); "
        marks[first.script.address].append(Edit(first.annotated_start, first.annotated_start, mark))
    return marks


def file_for_marks(blocks: int) -> dict[str, str]:
    """The resource in which they keep one bit each."""
    zeros = ",".join("0" * (blocks // 8 + 1))
    return {_BITS: _BITS_TEXT.format(writer=IN_THE_COPY, zeros=zeros, blocks=blocks + 1)}
