"""Finding run folders, and opening only what really lies inside them."""

import errno
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from playgoblin.errors import GoblinError
from playgoblin.protocol.replacing import put_in_place

EVENTS = "events.jsonl"
SUMMARY = "run.json"
PICTURES = "frames"
ENGINE_LOG = "engine.log"
CODE = "code.json"
PROJECT = "project.json"
RULES = "rules.json"
DIFFERENCES = "differences.json"
SAVE = "save"
LAST_LAUNCH = ".playgoblin-last-launch"
"""In a save: a run folder with the events of the launch that left it."""
APPROVED = "approved.png"
CLIP = "clip.gif"
STILL = "picture.jpg"
RUNS = "runs"
PROOF = "proof"
COPIES = ".copies"
"""Marks a folder whose runs are copies of others, and must not be counted again."""

SEARCH_DEPTH = 4
MAX_JSON_BYTES = 64 << 20

Document = TypeVar("Document")


def is_own_file(folder: Path, name: str) -> bool:
    """Whether the folder holds that plain file, and no link or device: a run folder may come from anyone."""
    path = folder / name
    return path.is_file() and not path.is_symlink()


def read_own_json(folder: Path, name: str, shape: type[Document]) -> Document | None:
    """Reads a file that a run can do without. Returns None if it is missing, or cannot be used."""
    if not is_own_file(folder, name) or (folder / name).stat().st_size > MAX_JSON_BYTES:
        return None
    try:
        return msgspec.json.decode((folder / name).read_text(encoding="utf-8-sig"), type=shape)
    except (OSError, ValueError, RecursionError, msgspec.DecodeError):
        return None


def events_file(folder: Path) -> Path:
    if not folder.is_dir():
        raise GoblinError(f"{folder} is not a folder")
    if (folder / EVENTS).is_symlink():
        raise GoblinError(f"{folder / EVENTS} is a link, and links are not followed")
    if not is_own_file(folder, EVENTS):
        raise GoblinError(f"{folder} has no {EVENTS}")
    return folder / EVENTS


def last_launch_of(run: Path) -> Path | None:
    """The launch whose save a run began with, if that was noted."""
    folder = run / SAVE / LAST_LAUNCH
    is_linked = folder.is_symlink() or folder.parent.is_symlink()
    return folder if not is_linked and is_own_file(folder, EVENTS) else None


def copy_plain_files(source: Path, target: Path, copy: Callable[[str, str], object] = shutil.copy2) -> None:
    def not_plain(folder: str, names: list[str]) -> list[str]:
        paths = (Path(folder, name) for name in names)
        return [path.name for path in paths if path.is_symlink() or not (path.is_file() or path.is_dir())]

    shutil.copytree(source, target, ignore=not_plain, copy_function=copy)


def find_run_folders(paths: Iterable[Path]) -> list[Path]:
    """Each run folder at or below the paths, once. A path with none is kept, to fail when it is read."""
    found: dict[Path, Path] = {}
    for path in paths:
        root = path.parent if path.name in (EVENTS, SUMMARY) else path
        for folder in list(_search(root, SEARCH_DEPTH)) or [root]:
            found.setdefault(folder.absolute() if folder.is_symlink() else folder.resolve(), folder)
    return list(found.values())


def _search(folder: Path, depth: int) -> Iterator[Path]:
    try:
        children = sorted(folder.iterdir())
    except OSError:
        return
    if any(child.name in (EVENTS, SUMMARY) for child in children):
        yield folder
    elif depth and folder / COPIES not in children:
        for child in children:
            if child.is_dir() and not child.is_symlink():
                yield from _search(child, depth - 1)


def write_whole(path: Path, data: bytes) -> None:
    """Writes a file so that a kill or a full disk leaves the old one or the new one, and never a part."""
    fresh = path.with_name(f".{path.name}.playgoblin-new")
    try:
        fresh.write_bytes(data)
        if not put_in_place(fresh, path):
            raise PermissionError(errno.EACCES, "read-only, or open in another program", str(path))
    finally:
        fresh.unlink(missing_ok=True)


def free_stamp(runs: Path) -> str:
    """The time, as the beginning of names that no run in that folder has."""
    while any(runs.glob((stamp := time.strftime("%Y%m%d-%H%M%S", time.gmtime())) + "-*")):
        time.sleep(0.2)
    return stamp
