"""Gathers a run's `pos` lines into columns. They are most of a run, so no Python code runs for each."""

import msgspec
import numpy as np

from playgoblin.protocol.events import Pos
from playgoblin.protocol.lines import Line
from playgoblin.protocol.problems import Problems
from playgoblin.protocol.run import Flags, Floats, Ints

_FLAGS = msgspec.json.Decoder(list[Pos])
_PACKED_POINT = np.dtype([("mark", "u1"), ("parts", [("mark", "u1"), ("value", ">f8")], 3)])
"""Three floats in MessagePack: a byte for the array, and one before each float."""


class PositionSamples:
    def __init__(self, problems: Problems) -> None:
        self._problems = problems
        # These grow in place, where joining arrays would need the memory twice.
        self._seq, self._t, self._xyz, self._grounded = bytearray(), bytearray(), bytearray(), bytearray()

    def add(self, lines: list[Line], times: Floats, *, with_grounded: bool) -> None:
        points = [line.pos for line in lines]
        if not all(points):
            for line in lines:
                if not line.pos:
                    self._problems.add("skipped a pos event with no position", f"event {line.seq}")
            times = times[[bool(point) for point in points]]
            lines, points = [line for line in lines if line.pos], [point for point in points if point]
        self._seq += np.fromiter([line.seq for line in lines], np.int64, len(lines)).tobytes()
        self._t += times.tobytes()
        # By way of MessagePack, this takes a fraction of the time that numpy needs for the tuples.
        packed = msgspec.msgpack.encode(points)
        rows = np.frombuffer(packed, _PACKED_POINT, offset=len(packed) - len(points) * _PACKED_POINT.itemsize)
        self._xyz += rows["parts"]["value"].astype(float).tobytes()
        if with_grounded:
            self._grounded += bytes(self._flags(lines))

    def columns(self) -> tuple[Ints, Floats, Floats, Flags]:
        """Sequence numbers, times, places and whether on the ground."""
        seq, xyz = np.frombuffer(self._seq, np.int64), np.frombuffer(self._xyz).reshape(-1, 3)
        return seq, np.frombuffer(self._t), xyz, np.frombuffer(self._grounded, bool)

    def _flags(self, lines: list[Line]) -> list[bool]:
        try:
            return [
                flags.grounded for flags in _FLAGS.decode(msgspec.json.encode([line.data for line in lines]))
            ]
        except (ValueError, RecursionError, msgspec.DecodeError):
            spellings = [bytes(line.data) for line in lines]
        grounded = {raw: _is_grounded(raw) for raw in set(spellings)}
        if None in grounded.values():
            self._problems.add(
                "took positions without data.grounded to be on the ground", f"from event {lines[0].seq} on"
            )
        return [grounded[raw] is not False for raw in spellings]


def _is_grounded(raw: bytes) -> bool | None:
    try:
        return str(msgspec.json.decode(raw)["grounded"]).lower() not in ("false", "0")
    except (KeyError, TypeError, ValueError, RecursionError, msgspec.DecodeError):
        return None
