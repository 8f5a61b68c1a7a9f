"""Finds a named section in a program for Windows (PE) or Linux (ELF)."""

import io
import struct
from typing import Any, BinaryIO

_PE_HEADER_AT = 0x3C
_PE_HEADER = "<4s2xH12xH2x"
"""The signature, the number of sections, and the size of the optional header, which their table follows."""
_PE_SECTION = "<8s12xI16x"
"""The name, and the offset in the file."""
_ELF_LAYOUTS = {b"\x7fELF\x01": ("<32xI10x3H", "<I12xI"), b"\x7fELF\x02": ("<40xQ10x3H", "<I20xQ")}
"""The header and a section's entry, for 32 and 64 bits."""


def section_offset(file: BinaryIO, name: bytes) -> int | None:
    """Where the section begins. None if the file has no such section, or is no whole program."""
    file.seek(0)
    magic = file.read(5)
    try:
        if magic.startswith(b"MZ"):
            return _in_pe(file, name)
        return _in_elf(file, name, *_ELF_LAYOUTS[magic]) if magic in _ELF_LAYOUTS else None
    except struct.error:
        return None


def read_at(file: BinaryIO, offset: int, size: int) -> bytes:
    """Empty beyond the end of the file, however large the offset."""
    file.seek(min(offset, file.seek(0, io.SEEK_END)))
    return file.read(size)


def _in_pe(file: BinaryIO, name: bytes) -> int | None:
    (header,) = _fields(file, _PE_HEADER_AT, "<I")
    signature, count, optional_size = _fields(file, header, _PE_HEADER)
    if signature != b"PE\0\0":
        return None
    table = header + struct.calcsize(_PE_HEADER) + optional_size
    entries = struct.iter_unpack(_PE_SECTION, read_at(file, table, count * struct.calcsize(_PE_SECTION)))
    return next((offset for padded, offset in entries if padded.partition(b"\0")[0] == name), None)


def _in_elf(file: BinaryIO, name: bytes, header: str, entry: str) -> int | None:
    table, entry_size, count, names_index = _fields(file, 0, header)
    _, names = _fields(file, table + names_index * entry_size, entry)
    for index in range(count):
        name_at, offset = _fields(file, table + index * entry_size, entry)
        if read_at(file, names + name_at, len(name) + 1) == name + b"\0":
            return int(offset)
    return None


def _fields(file: BinaryIO, offset: int, layout: str) -> tuple[Any, ...]:
    return struct.unpack(layout, read_at(file, offset, struct.calcsize(layout)))
