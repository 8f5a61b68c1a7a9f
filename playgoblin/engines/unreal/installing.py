"""Puts the writer into an Unreal project, and enables it in the .uproject."""

import json
import os
import re
import shutil
from pathlib import Path
from typing import Any

from playgoblin.bundled import UNREAL_PLUGIN
from playgoblin.errors import GoblinError
from playgoblin.project.unreal.files import PLUGIN, read_descriptor, writers_entry
from playgoblin.protocol.files import write_whole


def install(project: Path) -> Path:
    """The plugin is off by default and the project turns it on, so that a Blueprint-only game links it."""
    target = project.parent / "Plugins" / PLUGIN
    shutil.copytree(UNREAL_PLUGIN, target, dirs_exist_ok=True, copy_function=shutil.copyfile)
    _enable_writer(project)
    return target


def _enable_writer(project: Path) -> None:
    """Keeps the file's encoding, indentation and line ends, so that its diff is the entry alone."""
    descriptor = read_descriptor(project)
    entry = writers_entry(descriptor)
    if entry and entry.get("Enabled"):
        return
    wanted = {"Name": PLUGIN, "Enabled": True}
    by_hand = f'add {json.dumps(wanted)} to its "Plugins"'
    if not descriptor or not isinstance(descriptor.setdefault("Plugins", []), list):
        raise GoblinError(f"the plugin is copied, but {project} cannot be read as JSON: {by_hand}")
    if not os.access(project, os.W_OK):
        raise GoblinError(f"the plugin is copied, but {project} is read-only: check it out, or {by_hand}")
    if entry:
        entry["Enabled"] = True
    else:
        descriptor["Plugins"].append(wanted)
    write_whole(project, _laid_out_like(project.read_bytes(), descriptor))


def _laid_out_like(old: bytes, descriptor: dict[str, Any]) -> bytes:
    encoding = json.detect_encoding(old)
    before = old.decode(encoding)
    indent = re.search(r"\n([ \t]+)", before)
    text = json.dumps(descriptor, ensure_ascii=False, indent=indent[1] if indent else "\t")
    if before.endswith("\n"):
        text += "\n"
    return text.replace("\n", "\r\n" if "\r\n" in before else "\n").encode(encoding)
