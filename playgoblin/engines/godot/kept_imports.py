"""Keeps what an import adds to a project's copy, so that an unchanged project starts at once."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from playgoblin.engines.cache import LEAST_FREE_BYTES, MAX_BYTES, MAX_KEPT, cache_folder
from playgoblin.engines.godot.editors_import import is_up_to_date
from playgoblin.engines.godot.mirrors import Stamp, stamps_below
from playgoblin.project.godot.edits import encoded
from playgoblin.project.godot.imports import declarations_for_import
from playgoblin.project.godot.model import GodotProject
from playgoblin.version import __version__

_FILES, _LIST = "files", "list.json"


class _Changes(msgspec.Struct):
    written: list[str]
    removed: list[str]
    size: int


@dataclass(frozen=True)
class KeptImport:
    copy: Path
    folder: Path

    def restore_or_make(self, run_import: Callable[[], bool]) -> bool:
        """Returns whether it is whole, as `run_import` does. Trouble with the cache only costs time."""
        with suppress(OSError, msgspec.DecodeError):
            self._restore()
            return True
        before = stamps_below(self.copy)
        if not run_import():
            return False
        with suppress(OSError):
            self._keep(before)
        return True

    def _restore(self) -> None:
        changes = _changes_in(self.folder)
        os.utime(self.folder)
        try:
            _copy(changes.written, self.folder / _FILES, self.copy)
        except FileNotFoundError:
            shutil.rmtree(self.folder, ignore_errors=True)
            raise
        for name in changes.removed:
            (self.copy / name).unlink(missing_ok=True)

    def _keep(self, before: dict[str, Stamp]) -> None:
        after, home = stamps_below(self.copy), self.folder.parent
        written = [name for name, stamp in after.items() if before.get(name) != stamp]
        changes = _Changes(
            written, sorted(before.keys() - after.keys()), sum(after[name][0] for name in written)
        )
        home.mkdir(parents=True, exist_ok=True)
        room = min(shutil.disk_usage(folder).free for folder in (home, self.copy)) - LEAST_FREE_BYTES
        if changes.size <= min(room, MAX_BYTES):
            with tempfile.TemporaryDirectory(dir=home) as fresh:
                _copy(written, self.copy, Path(fresh, "new", _FILES))
                Path(fresh, "new", _LIST).write_bytes(msgspec.json.encode(changes))
                Path(fresh, "new").rename(self.folder)
            _drop_oldest(home)


class EditorsImport:
    """The project came with an import that is up to date."""

    def restore_or_make(self, _run_import: Callable[[], bool]) -> bool:
        return True


def kept_import(copy: Path, godot_version: str, model: GodotProject) -> KeptImport | EditorsImport:
    """For a copy whose every file is as it is now, but for the code that an import does not read."""
    if is_up_to_date(copy, godot_version):
        return EditorsImport()
    whole = hashlib.sha256(f"{godot_version} {__version__}".encode())
    declarations = declarations_for_import(model)
    for name in sorted(stamps_below(copy)):
        if (declared := declarations.get(f"res://{name}")) is not None:
            digest = hashlib.sha256(encoded(declared))
        else:
            with (copy / name).open("rb") as file:
                digest = hashlib.file_digest(file, "sha256")
        whole.update(os.fsencode(name) + digest.digest())
    return KeptImport(copy, cache_folder() / "imports" / whole.hexdigest()[:32])


def _copy(names: list[str], source: Path, target: Path) -> None:
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source / name, target / name)


def _changes_in(folder: Path) -> _Changes:
    return msgspec.json.decode((folder / _LIST).read_bytes(), type=_Changes)


def _drop_oldest(home: Path) -> None:
    size = 0
    for number, folder in enumerate(sorted(home.iterdir(), key=lambda kept: -kept.stat().st_mtime)):
        with suppress(OSError, msgspec.DecodeError):
            size += _changes_in(folder).size
        if number >= MAX_KEPT or size > MAX_BYTES:
            shutil.rmtree(folder, ignore_errors=True)
