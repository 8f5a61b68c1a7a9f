"""Lists the files below a folder, and tells later whether any of them has changed."""

import hashlib
import os
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

Entries = dict[str, os.DirEntry[str]]
"""Files and folders by their paths within a folder. Each folder comes before what is in it."""

RECENT_NS = 3 * 10**9
"""A file this new could be written again and keep its times. FAT, the coarsest, counts in steps of 2 s."""


class FileState(NamedTuple):
    stamp: str
    """Its size, times and place on the disk. Empty for a folder."""
    digest: bytes
    """Of its contents, if it was too new for the stamp to tell."""


def entries_below(
    root: Path, is_listed: Callable[[os.DirEntry[str]], bool] = lambda _: True, *, follow_links: bool = False
) -> Entries:
    entries, folders = {}, [""]
    for folder in folders:
        for entry in filter(is_listed, list(os.scandir(root / folder))):
            entries[folder + entry.name] = entry
            if entry.is_dir(follow_symlinks=follow_links):
                folders.append(f"{folder}{entry.name}/")
    return entries


def states_of(entries: Iterable[os.DirEntry[str]]) -> dict[str, FileState]:
    """Notes how each is now, by its whole path. Only files that were just written are read."""
    states, recent_from = {}, time.time_ns() - RECENT_NS
    for entry in entries:
        status = true_status(entry)
        is_recent = entry.is_file() and max(status.st_mtime_ns, status.st_ctime_ns) > recent_from
        states[entry.path] = FileState(_stamp(entry), _digest(entry) if is_recent else b"")
    return states


def changed_paths(entries: Iterable[os.DirEntry[str]], states: Mapping[str, FileState]) -> set[str]:
    """Of those that have come, gone or changed since they were noted."""
    present = {entry.path: entry for entry in entries}
    return present.keys() ^ states.keys() | {
        path
        for path, (stamp, digest) in states.items()
        if path in present
        and (_stamp(present[path]) != stamp or (digest and _digest(present[path]) != digest))
    }


def settled_stamp(path: Path) -> str:
    """One that changes whenever the file does. Empty for a file that is absent, or too new to tell."""
    try:
        status = path.stat()
    except OSError:
        return ""
    is_recent = max(status.st_mtime_ns, status.st_ctime_ns) > time.time_ns() - RECENT_NS
    return "" if is_recent else _stamp_of(status)


def true_status(entry: os.DirEntry[str]) -> os.stat_result:
    """Asks the file itself. On Windows, an entry lags behind one that is open or written through a link."""
    return os.stat(entry)  # noqa: PTH116


def _stamp(entry: os.DirEntry[str]) -> str:
    return "" if entry.is_dir() else _stamp_of(true_status(entry))


def _stamp_of(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def _digest(entry: os.DirEntry[str]) -> bytes:
    with Path(entry).open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
