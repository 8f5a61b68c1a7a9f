"""Changes to a project's text. None adds a line to a script, or removes one."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.resources import TextResource, as_built_in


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


def with_first_autoload(settings: TextResource, name: str, address: str) -> str:
    """The text of project.godot, with its own line ends. An older entry of that name goes."""
    source = re.sub(rf"^{name}\s*=.*\n?", "", settings.source, flags=re.MULTILINE)
    entry, newline = f'{name}="*{address}"', "\r\n" if "\r\n" in source else "\n"
    if section := re.search(r"^\[autoload\]\s*\n", source, re.MULTILINE):
        return source[: section.end()] + entry + newline + source[section.end() :]
    return source + newline.join(["", "[autoload]", "", entry, ""])


def encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def write_files(folder: Path, texts: Mapping[str, str]) -> None:
    for address, text in texts.items():
        path = folder / address.removeprefix("res://")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(encoded(text))
