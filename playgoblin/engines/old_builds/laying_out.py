"""Puts an old build's files into a folder, from which it is opened like any game.

A game gets the same folder each time, and only the files that differ are written. So the engine's kept copy
of that folder stays good for as long as the old build is the same.
"""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath

import msgspec
from filelock import FileLock

from playgoblin.engines.cache import LEAST_FREE_BYTES, cache_folder
from playgoblin.engines.game_files import Files, copy_file
from playgoblin.engines.listing import entries_below, settled_stamp
from playgoblin.project.build_sources import are_same_files
from playgoblin.protocol.files import write_whole

MAX_FOLDERS, MAX_BYTES = 4, 5 << 30
_LOCK, _LABEL, _STAMPS, _BUILD = "lock", "label.json", "stamps.msgpack", "build"


class _Label(msgspec.Struct):
    """Its file's time says when the folder was last used."""

    game: str = ""
    size: int = 0


@contextmanager
def laid_out(game: Path, files: Files, scratch: Path) -> Iterator[Path]:
    """Gives a folder with the name of `game`, which nobody else uses until the block is left.

    It lies in `scratch` where the cache has no place for it.
    """
    size = sum(path.stat().st_size for path in files.values())
    with ExitStack() as stack:
        slots = _slots()
        its_own = [slot for slot in reversed(slots) if _label_of(slot).game == str(game)]
        usable = (slot for slot in (*its_own, *slots) if _take(slot, stack) and _has_room(slot, size))
        if slot := next(usable, None) if size <= MAX_BYTES else None:
            if _label_of(slot).game != str(game):
                _empty(slot)
            write_whole(slot / _LABEL, msgspec.json.encode(_Label(str(game), size)))
            _drop_oldest()
        folder = (slot or scratch) / _BUILD / game.name
        _fill(folder, files, (slot or scratch) / _STAMPS)
        yield folder


def _fill(folder: Path, files: Files, stamps_file: Path) -> None:
    """The stamps are those of each file and of its original, from when the two were seen to be the same."""
    known: dict[str, tuple[str, str]] = {}
    with suppress(OSError, msgspec.DecodeError):
        known = msgspec.msgpack.decode(stamps_file.read_bytes(), type=dict[str, tuple[str, str]])
    folders = {str(above) for name in files for above in PurePosixPath(name).parents}
    folders |= {name for name, path in files.items() if path.is_dir()}
    folder.mkdir(parents=True, exist_ok=True)
    for name, entry in reversed(entries_below(folder).items()):
        if entry.is_dir(follow_symlinks=False):
            if name not in folders:
                Path(entry).rmdir()
        elif name not in files or name in folders or entry.is_symlink():
            Path(entry).unlink()
    for name in sorted(folders):
        (folder / name).mkdir(exist_ok=True)
    stamps = {}
    for name in files.keys() - folders:
        original, copy = files[name], folder / name
        both = settled_stamp(original), settled_stamp(copy)
        if (all(both) and known.get(name) == both) or are_same_files(original, copy):
            stamps[name] = both
        else:
            copy_file(original, copy)
    with suppress(OSError, UnicodeEncodeError):
        write_whole(stamps_file, msgspec.msgpack.encode(stamps))


def _slots() -> list[Path]:
    """The empty ones first, and then the one that was used longest ago."""

    def used_at(slot: Path) -> int:
        with suppress(OSError):
            return (slot / _LABEL).stat().st_mtime_ns
        return 0

    home = cache_folder().resolve() / "old"
    return sorted((home / str(number) for number in range(MAX_FOLDERS)), key=used_at)


def _label_of(slot: Path) -> _Label:
    try:
        return msgspec.json.decode((slot / _LABEL).read_bytes(), type=_Label)
    except (OSError, msgspec.DecodeError):
        return _Label()


def _take(slot: Path, stack: ExitStack) -> bool:
    """Locks it until the stack is closed. Returns False if it is in use, or cannot be written."""
    try:
        slot.mkdir(mode=0o700, parents=True, exist_ok=True)
        stack.enter_context(FileLock(slot / _LOCK, timeout=0, thread_local=False))
    except (OSError, NotImplementedError):
        return False
    return True


def _has_room(slot: Path, size: int) -> bool:
    return size - _label_of(slot).size <= shutil.disk_usage(slot).free - LEAST_FREE_BYTES


def _empty(slot: Path) -> None:
    shutil.rmtree(slot / _BUILD, ignore_errors=True)
    for name in (_STAMPS, _LABEL):
        (slot / name).unlink(missing_ok=True)


def _drop_oldest() -> None:
    """Empties the folders that exceed the size, and those whose games are gone."""
    size = 0
    for slot in reversed(_slots()):
        label = _label_of(slot)
        is_unwanted = size + label.size > MAX_BYTES or not Path(label.game).is_dir()
        with ExitStack() as stack:
            if is_unwanted and _take(slot, stack):
                _empty(slot)
            else:
                size += label.size
