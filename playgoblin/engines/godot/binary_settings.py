"""project.binary, the form that a project's settings have in an export."""

import io
import struct

_MAGIC = b"ECFG"
_STRING = 4

PackedSettings = dict[str, bytes]
"""Each value is an encoded Variant."""


def decode_settings(data: bytes) -> PackedSettings:
    stream = io.BytesIO(data.removeprefix(_MAGIC))

    def number() -> int:
        return int(struct.unpack("<I", stream.read(4))[0])

    return {
        stream.read(number()).decode("utf-8", "surrogateescape"): stream.read(number())
        for _ in range(number())
    }


def encode_settings(settings: PackedSettings) -> bytes:
    parts = (
        part for key, value in settings.items() for part in (key.encode("utf-8", "surrogateescape"), value)
    )
    return _MAGIC + struct.pack("<I", len(settings)) + b"".join(map(_with_length, parts))


def text_of(settings: PackedSettings, key: str) -> str:
    value = settings.get(key, b"")
    return value[8 : 8 + int.from_bytes(value[4:8], "little")].decode("utf-8", "replace")


def is_on(settings: PackedSettings, key: str) -> bool:
    return any(settings.get(key, b"")[4:])


def as_value(text: str) -> bytes:
    data = text.encode()
    return struct.pack("<I", _STRING) + _with_length(data) + bytes(-len(data) % 4)


def _with_length(data: bytes) -> bytes:
    return struct.pack("<I", len(data)) + data
