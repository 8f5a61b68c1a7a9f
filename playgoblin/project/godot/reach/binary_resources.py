"""Reads the texts in a .scn or .res file: its paths, names and built-in scripts."""

import re
import struct

import zstandard

_COMPRESSED = b"RSCC"
_HEADER = struct.Struct("<4sIII")
"""The mark, the method, a block's size and the whole size, as Godot's FileAccessCompressed writes them."""
_ZSTD = 2
_MAX_BYTES = 256 << 20
_TEXT = re.compile(rb"\0([\t\n\r\x20-\xff]{2,})(?=\0)")
"""A text follows its length, whose last byte is zero, and ends with a zero. Some numbers look the same."""


def texts_of_binary(data: bytes) -> set[str] | None:
    """None for a file that cannot be unpacked."""
    try:
        plain = _unpacked(data) if data.startswith(_COMPRESSED) else data
    except (ValueError, struct.error, zstandard.ZstdError):
        return None
    texts = (text.decode("utf-8", "replace") for text in set(_TEXT.findall(plain)))
    return {text for text in texts if "\ufffd" not in text}


def _unpacked(data: bytes) -> bytes:
    _, method, block_size, total = _HEADER.unpack_from(data)
    if method != _ZSTD or not block_size or max(total, block_size) > _MAX_BYTES:
        raise ValueError("not packed as Godot packs resources")
    sizes = struct.unpack_from(f"<{total // block_size + 1}I", data, _HEADER.size)
    offset, blocks = _HEADER.size + 4 * len(sizes), []
    unpacker = zstandard.ZstdDecompressor()
    for size in sizes:
        blocks.append(unpacker.stream_reader(data[offset : offset + size]).read(block_size))
        offset += size
    return b"".join(blocks)
