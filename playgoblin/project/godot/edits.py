"""Changes to a project's scripts, made in a copy. No change adds or removes a line."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.resources import as_built_in


class Edit(NamedTuple):
    start: int
    end: int
    text: str


Edits = Mapping[str, list[Edit]]
"""By the address of a script."""


def edited(source: str, edits: Iterable[Edit]) -> str:
    """Insertions at one place keep their order."""
    parts, done = [], 0
    for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
        parts += [source[done:start], text]
        done = end
    return "".join([*parts, source[done:]])


def edited_files(project: GodotProject, *changes: Edits) -> dict[str, str]:
    """The new text of each file that has a changed script, which may be built into it."""
    scripts = {
        address: edited(source, edits)
        for address, source in project.script_sources.items()
        if (edits := [edit for change in changes for edit in change.get(address, ())])
    }
    files = {address: text for address, text in scripts.items() if "::" not in address}
    for holder in {address.partition("::")[0] for address in scripts.keys() - files.keys()}:
        values = (
            Edit(script.value.start, script.value.start + len(script.value.written), as_built_in(source))
            for script in project.resource(holder).built_in_scripts()
            if (source := scripts.get(f"{holder}::{script.id}"))
        )
        files[holder] = edited(project.texts[holder], values)
    return files


def encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def write_files(folder: Path, texts: Mapping[str, str]) -> None:
    for address, text in texts.items():
        path = folder / address.removeprefix("res://")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(encoded(text))
