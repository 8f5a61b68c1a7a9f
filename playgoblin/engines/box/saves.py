"""Keeps the saves that a launch leaves in its box, so that a later launch can continue from them."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from playgoblin.engines.box.save_clock import date_next_launch
from playgoblin.protocol.files import EVENTS, LAST_LAUNCH
from playgoblin.protocol.secrets import Scrubber

MAX_BYTES = 8 << 20
MAX_FILES = 500
_ENGINES_OWN = {"logs", "shader_cache", "vulkan", "objectdb_snapshots", ".recovery_mode_lock"}


def plain_files(folder: Path, *, hidden: bool = True) -> dict[str, Path]:
    """The files below a folder, by their paths within it. Links are neither listed nor followed."""
    files = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if hidden or not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(names) if hidden or not name.startswith(".")):
            if path.is_file() and not path.is_symlink():
                files[path.relative_to(folder).as_posix()] = path
    return files


def saves_in(folder: Path) -> dict[str, Path]:
    """What the game has left in its save folder, without what the engine keeps there."""
    files = plain_files(folder)
    return {name: path for name, path in files.items() if name.partition("/")[0] not in _ENGINES_OWN}


def why_not_kept(files: Mapping[str, Path], scrubber: Scrubber) -> str:
    """Says what is wrong with these saves, if anything. Runs that begin from them store them as they are."""
    if len(files) > MAX_FILES or sum(path.stat().st_size for path in files.values()) > MAX_BYTES:
        return f"it has over {MAX_FILES} files or {MAX_BYTES >> 20} MB"
    for name, path in files.items():
        text = path.read_text(encoding="utf-8", errors="replace")
        if scrubber.text(text) != text:
            return f"{name} holds a secret or a path of this machine"
    return ""


def note_last_launch(left: Path, run: Path) -> None:
    """Adds the run that left these saves, so that the next launch can be held against it, and replayed."""
    (left / LAST_LAUNCH).mkdir(parents=True, exist_ok=True)
    shutil.copyfile(run / EVENTS, left / LAST_LAUNCH / EVENTS)
    date_next_launch(left, run)


def keep_saves(files: Mapping[str, Path], target: Path, scrubber: Scrubber) -> None:
    """Copies all of them, or none."""
    if why_not_kept(files, scrubber):
        return
    for name, path in files.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target / name)
