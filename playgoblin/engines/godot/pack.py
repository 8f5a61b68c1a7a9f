"""Godot's pack format, versions 2 to 4: a .pck file, or the same inside a program."""

import hashlib
import io
import struct
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from playgoblin.engines.godot.sections import read_at, section_offset
from playgoblin.errors import GoblinError

_MAGIC = b"GDPC"
_HEADER = struct.Struct("<4s5IQ")
"""The magic, the format, the engine's three numbers, flags, and where the files begin."""
_RESERVED_BYTES = 64
_ENTRY = struct.Struct("<2Q16sI")
_TRAILER = struct.Struct("<Q4s")
_FORMATS = (2, 3, 4)
"""Format 3 moved the directory. Format 4, of Godot 4.7, only adds a salt to an encrypted, sparse pack."""
_IS_ENCRYPTED, _IS_RELATIVE, _IS_SPARSE = 1, 2, 4
_FILE_IS_REMOVED, _FILE_IS_DELTA = 2, 4
_SECTION_SLACK_BYTES = 8
"""A pack is aligned, so it may begin a little after its section."""
_PIECE_BYTES = 1 << 20
_LONGEST_NAME = 4096


class Entry(NamedTuple):
    offset: int
    size: int
    md5: bytes


@dataclass(frozen=True)
class Pack:
    file: Path
    engine: tuple[int, int, int]
    entries: Mapping[str, Entry]
    """By path, without res://."""

    def read(self, name: str) -> bytes:
        with self.file.open("rb") as file:
            file.seek(self.entries[name].offset)
            return file.read(self.entries[name].size)

    def write(self, target: Path, changes: Mapping[str, bytes | None]) -> None:
        """A copy, with these files added, replaced or taken out."""
        kept = {name: entry for name, entry in self.entries.items() if name not in changes}
        added = {name: data for name, data in changes.items() if data is not None}
        listed = kept | {
            name: Entry(0, len(data), hashlib.md5(data, usedforsecurity=False).digest())
            for name, data in added.items()
        }
        directory, offset = bytearray(struct.pack("<I", len(listed))), 0
        for name, entry in listed.items():
            path = name.encode("utf-8", "surrogateescape")
            directory += struct.pack("<I", len(path)) + path + _ENTRY.pack(offset, entry.size, entry.md5, 0)
            offset += entry.size
        files_begin = _HEADER.size + _RESERVED_BYTES + len(directory)
        with self.file.open("rb") as source, target.open("wb") as out:
            out.write(
                _HEADER.pack(_MAGIC, 2, *self.engine, 0, files_begin) + bytes(_RESERVED_BYTES) + directory
            )
            for entry in kept.values():
                source.seek(entry.offset)
                for done in range(0, entry.size, _PIECE_BYTES):
                    out.write(source.read(min(_PIECE_BYTES, entry.size - done)))
            out.writelines(added.values())


def find_pack(given: Path) -> Path | None:
    """The pack of an exported game, which is named by its pack, its program, its .app or its folder."""
    if given.is_dir():
        inside = [*given.glob("*.pck"), *given.glob("Contents/Resources/*.pck")]
        inside = inside or list(given.glob("*.app/Contents/Resources/*.pck"))
        inside = inside or [path for path in given.iterdir() if path.is_file() and _holds_a_pack(path)]
        return inside[0] if len(inside) == 1 else None
    if given.suffix.lower() == ".pck" or _holds_a_pack(given):
        return given
    beside = (given.with_suffix(".pck"), given.with_name(f"{given.name}.pck"))
    return next(filter(Path.is_file, beside), None)


def read_pack(path: Path) -> Pack:
    try:
        with path.open("rb") as file:
            return _read(path, file)
    except (struct.error, ValueError, OverflowError):
        raise GoblinError(f"{path} is not a whole Godot pack; export it again") from None


def _holds_a_pack(path: Path) -> bool:
    with path.open("rb") as file:
        return _start_of_embedded(file) is not None


def _start_of_embedded(file: BinaryIO) -> int | None:
    """By the section first, as Godot does: a signature comes after the trailer, and hides it."""
    if section := section_offset(file, b"pck"):
        # A program whose pack lies beside it has the section too, with nothing in it.
        slack = read_at(file, section, _SECTION_SLACK_BYTES + len(_MAGIC) - 1).find(_MAGIC)
        if slack >= 0:
            return section + slack
    if (end := file.seek(0, io.SEEK_END) - _TRAILER.size) < 0:
        return None
    file.seek(end)
    size, magic = _TRAILER.unpack(file.read())
    return end - size if magic == _MAGIC and size <= end else None


def _read(path: Path, file: BinaryIO) -> Pack:
    start = 0 if file.read(4) == _MAGIC else _start_of_embedded(file) or 0
    length = file.seek(0, io.SEEK_END)
    file.seek(start)
    magic, form, major, minor, patch, flags, files_begin = _HEADER.unpack(file.read(_HEADER.size))
    if magic != _MAGIC:
        raise ValueError
    if form not in _FORMATS:
        raise GoblinError(f"{path} was exported by Godot {major}.{minor}, whose packs cannot be read here")
    if flags & _IS_SPARSE:
        raise GoblinError(
            f"{path} only lists its files, as on Android; name its project instead, with --export"
        )
    files_begin += start if form >= 3 or flags & _IS_RELATIVE else 0
    directory_at = struct.unpack("<Q", file.read(8))[0] if form >= 3 else _HEADER.size + _RESERVED_BYTES
    if start + directory_at > length:
        raise ValueError
    file.seek(start + directory_at)
    entries = {}
    encrypted = GoblinError(f"{path} is encrypted; name its project instead, with --export")
    if (count := _number(file)) and flags & _IS_ENCRYPTED:
        raise encrypted
    for _ in range(count):
        name = file.read(min(_number(file), _LONGEST_NAME)).rstrip(b"\0").decode("utf-8", "surrogateescape")
        offset, size, md5, file_flags = _ENTRY.unpack(file.read(_ENTRY.size))
        if file_flags & _IS_ENCRYPTED:
            raise encrypted
        if file_flags & (_FILE_IS_REMOVED | _FILE_IS_DELTA):
            raise GoblinError(f"{path} is a patch to another pack, and no whole game")
        if files_begin + offset + size > length:
            raise ValueError
        entries[name.removeprefix("res://")] = Entry(files_begin + offset, size, md5)
    return Pack(path, (major, minor, patch), entries)


def _number(file: BinaryIO) -> int:
    return int(struct.unpack("<I", file.read(4))[0])
