"""Sets of grid cells, packed into sorted integers so that numpy can join them."""

import numpy as np

from playgoblin.protocol.run import Flags, Floats, Ints

_BITS = 21
_HALF = 1 << (_BITS - 1)

NONE: Ints = np.empty(0, np.int64)


def pack(points: Floats, cell_m: float, step_m: float) -> Ints:
    """Packs each point's (u, v, height) into one number. Neighbouring heights differ by one."""
    packed = np.zeros(len(points), np.int64)
    for axis, size, offset in ((0, cell_m, 0), (1, cell_m, 0), (2, step_m, 0.5)):
        steps = np.floor(points[:, axis] / size + offset)
        packed <<= _BITS
        packed += np.minimum(np.maximum(steps, 1 - _HALF), _HALF - 2).astype(np.int64) + _HALF
    return packed


def indexes(cells: Ints) -> Ints:
    return np.stack([_index(cells, axis) for axis in range(3)], axis=1)


def _index(cells: Ints, axis: int) -> Ints:
    return ((cells >> (2 - axis) * _BITS) & ((1 << _BITS) - 1)) - _HALF


def centres(cells: Ints, cell_m: float, step_m: float) -> Floats:
    points = np.empty((len(cells), 3))
    for axis, size, offset in ((0, cell_m, 0.5), (1, cell_m, 0.5), (2, step_m, 0)):
        points[:, axis] = (_index(cells, axis) + offset) * size
    return points


def join(*parts: Ints) -> Ints:
    cells = np.concatenate(parts)
    cells.sort()
    is_first = np.ones(len(cells), bool)
    is_first[1:] = cells[1:] != cells[:-1]
    return cells.compress(is_first)


def among(cells: Ints, others: Ints) -> Flags:
    """Which cells are among the others, which must be sorted."""
    if not len(others):
        return np.zeros(len(cells), bool)
    found: Flags = others.take(others.searchsorted(cells), mode="clip") == cells
    return found


def lowest(cells: Ints) -> Ints:
    """Drops the cells just above another: a tile on a slope is met at two heights, and is still one tile."""
    return cells.compress(np.diff(cells, prepend=-2) != 1)


def near_in_height(cells: Ints, others: Ints) -> Flags:
    """Which cells have one of the sorted others in their column, at most one step up or down."""
    if not len(others):
        return np.zeros(len(cells), bool)
    near: Flags = abs(others.take(others.searchsorted(cells - 1), mode="clip") - cells) <= 1
    return near


class Gathered:
    """A set of cells that grows by parts. They wait until they outweigh it, so that each is sorted seldom."""

    def __init__(self) -> None:
        self._parts = [NONE]
        self._waiting = 0

    def add(self, part: Ints) -> None:
        self._parts.append(part)
        self._waiting += len(part)
        if self._waiting > len(self._parts[0]):
            self.joined()

    def joined(self) -> Ints:
        if self._waiting:
            self._parts, self._waiting = [join(*self._parts)], 0
        return self._parts[0]
