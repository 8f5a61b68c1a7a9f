"""Gives each launch the project as it was, without copying the project for each.

Games that run at the same time each have a mirror of the imported copy. Before a mirror is used again, only
what the last game changed in it is put back. Large files are hard links, so a mirror takes little room.
"""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from playgoblin.engines.listing import Entries, entries_below, true_status

LARGE_BYTES = 256 << 10

Stamp = tuple[int, int]
"""A file's size, and when it was last written."""


@dataclass(frozen=True)
class Mirrors:
    copy: Path
    source: Path
    """The user's own project, which is only ever read."""
    shared: Mapping[str, Stamp]
    """The files that are linked, by their paths in the copy."""

    @classmethod
    def of(cls, copy: Path, source: Path, is_named: Callable[[str], bool] = lambda _: False) -> "Mirrors":
        """A large file that the game's code names may be written to, unless the engine has imported it."""
        shared = {
            name: _stamp(entry.stat())
            for name, entry in entries_below(copy).items()
            if entry.is_file()
            and entry.stat().st_size >= LARGE_BYTES
            and (Path(f"{entry.path}.import").exists() or not is_named(entry.name))
        }
        return cls(copy, source, shared)

    @contextmanager
    def one(self, layer: Path | None) -> Iterator[Path]:
        """A mirror that nobody else uses. The files of the `layer` take the place of the copy's own."""
        for number in count(1):
            mirror, taken = (self.copy.with_name(f"mirror-{number}{end}") for end in ("", "-taken"))
            with suppress(FileExistsError):
                taken.mkdir()
                break
        try:
            self._restore(mirror, entries_below(self.copy) | (entries_below(layer) if layer else {}))
            yield mirror
        finally:
            taken.rmdir()

    def are_free(self) -> bool:
        """Whether every launch has given its mirror back. That of a killed command never does."""
        return not any(self.copy.parent.glob("mirror-*-taken"))

    def _restore(self, mirror: Path, wanted: Entries) -> None:
        mirror.mkdir(exist_ok=True)
        spoilt = {name for name, stamp in self.shared.items() if _stamp(true_status(wanted[name])) != stamp}
        present = entries_below(mirror)
        for name, entry in reversed(list(present.items())):
            if name in spoilt or name not in wanted or not _is_same(entry, wanted[name]):
                _remove(present.pop(name))
        for name in (name for name in wanted if name not in present):
            if wanted[name].is_dir():
                (mirror / name).mkdir()
            elif name in spoilt and (self.source / name).is_file():
                # A game wrote through the link after all. From now on, each launch has its own.
                shutil.copyfile(self.source / name, mirror / name)
            elif name not in self.shared or not _linked(Path(wanted[name]), mirror / name):
                shutil.copy2(wanted[name], mirror / name)


def stamps_below(root: Path) -> dict[str, Stamp]:
    """The stamp of each file, by its path within the folder."""
    return {
        name: _stamp(true_status(entry)) for name, entry in entries_below(root).items() if entry.is_file()
    }


def _is_same(entry: os.DirEntry[str], wanted: os.DirEntry[str]) -> bool:
    if entry.is_symlink() or entry.is_dir() != wanted.is_dir():
        return False
    return entry.is_dir() or _stamp(entry.stat()) == _stamp(wanted.stat())


def _stamp(status: os.stat_result) -> Stamp:
    return status.st_size, status.st_mtime_ns


def _remove(entry: os.DirEntry[str]) -> None:
    (Path.rmdir if entry.is_dir(follow_symlinks=False) else Path.unlink)(Path(entry))


def _linked(file: Path, link: Path) -> bool:
    try:
        link.hardlink_to(file)
    except OSError:  # Some file systems have no links.
        return False
    return True
