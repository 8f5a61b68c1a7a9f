"""Joins a scene's ground cells into outlines that a page can draw."""

from array import array
from collections.abc import Iterator
from typing import Any

import numpy as np

from playgoblin.analysis.derived import cells
from playgoblin.analysis.derived.coverage import OUT_OF_REACH, SceneMap
from playgoblin.protocol.run import Flags, Ints

MAX_BANDS = 12
SLAB_M = 0.75
"""How thick the ground is drawn when seen from the side."""
SIDE_UNIT_M = 0.001
"""Seen from the side, slabs begin at any height, which is then counted in this."""

_SPAN = 1 << 32
"""A corner is one number: its column times this, plus its row."""


def regions(scene: SceneMap) -> Iterator[dict[str, Any]]:
    """The ground's outlines by height: lowest first, so that higher ground is painted over it."""
    heights, is_reachable = scene.points[:, 2], scene.status != OUT_OF_REACH
    reachable = heights[is_reachable]
    low, high = (reachable.min(), reachable.max()) if len(reachable) else (0, 0)
    band_m = max(1.0, (high - low) / MAX_BANDS) if scene.axes.view == "plan" else np.inf
    bands = np.floor((heights.clip(low, high) - low) / band_m + 0.5).astype(np.int8)
    top_band = max(1, int(bands.max()))
    shape = (2, top_band + 1, len(scene.cuts) + 1, OUT_OF_REACH + 1)
    kinds = np.ravel_multi_index((is_reachable, bands, scene.floor_of(heights), scene.status), shape)
    kinds = kinds.astype(np.int16)
    for kind in np.flatnonzero(np.bincount(kinds)):
        _, band, floor, status = map(int, np.unravel_index(kind, shape))
        x, y = _outline(scene, kinds == kind)
        yield {"floor": floor + 1, "status": status, "shade": band / top_band, "x": x, "y": y}


def _outline(scene: SceneMap, members: Flags) -> tuple[list[float | None], list[float | None]]:
    """Closed rings with None between them. Holes wind the other way from shells, so one fill draws both."""
    axes, is_side = scene.axes, scene.axes.view == "side"
    row_m = SIDE_UNIT_M if is_side else scene.cell_m
    columns = np.floor(scene.points[members, 0] / scene.cell_m).astype(np.int64)
    if is_side:
        thickness = round(max(SLAB_M, scene.cell_m) / row_m)
        rows = np.rint(scene.points[members, 2] / row_m).astype(np.int64) - thickness
    else:
        thickness, rows = 1, np.floor(scene.points[members, 1] / row_m).astype(np.int64)
    corners = _corners(np.sort(columns * _SPAN + rows + _SPAN // 2), thickness)
    path = _rings(*corners)
    columns, rows = np.divmod(np.concatenate(corners), _SPAN)
    return (
        _along(path, columns, scene.cell_m * axes.scale),
        _along(path, rows - _SPAN // 2, row_m * (-axes.scale if axes.y_down else axes.scale)),
    )


def _corners(bottoms: Ints, thickness: int) -> tuple[Ints, Ints]:
    """Of the union of boxes one column wide: where its upright edges begin, and where they end, clockwise.

    Both are sorted, so that an edge has the same index in each.
    """
    breaks = np.flatnonzero(np.diff(bottoms) > thickness)
    lows, highs = bottoms[np.append(0, breaks + 1)], bottoms[np.append(breaks, -1)] + thickness
    # Where two columns begin or end level with each other, the corners that they share cancel out.
    left_lows, right_lows = _without_shared(lows, lows + _SPAN)
    left_highs, right_highs = _without_shared(highs, highs + _SPAN)
    return np.sort(np.append(left_lows, right_highs)), np.sort(np.append(left_highs, right_lows))


def _without_shared(one: Ints, other: Ints) -> tuple[Ints, Ints]:
    return one[~cells.among(one, other)], other[~cells.among(other, one)]


def _rings(begins: Ints, ends: Ints) -> Ints:
    """Indexes into `begins` followed by `ends`, in the order of drawing, with -1 between rings."""
    # Along a row, the level edges pair off in order too.
    after = np.empty(len(ends), np.int64)
    after[np.argsort(ends % _SPAN, kind="stable")] = np.argsort(begins % _SPAN, kind="stable")
    following, edges, closings = after.data, array("q"), array("q")
    for edge in range(len(ends)):
        if following[edge] >= 0:
            while (next_edge := following[edge]) >= 0:
                edges.append(edge)
                following[edge], edge = -1, next_edge
            edges.append(edge)
            closings.append(len(edges))
    path = np.repeat(edges, 2)
    path[1::2] += len(begins)
    path[2 * np.array(closings) - 1] = -1
    return path[:-1]


def _along(path: Ints, steps: Ints, size: float) -> list[float | None]:
    # Corners share few coordinates, so each is made a Python number once.
    distinct = np.sort(steps)
    distinct = distinct[np.append(True, np.diff(distinct) != 0)]
    numbers = np.array([*(distinct * size).round(2).tolist(), None], object)
    coordinates: list[float | None] = numbers[np.append(distinct.searchsorted(steps), -1)[path]].tolist()
    return coordinates
