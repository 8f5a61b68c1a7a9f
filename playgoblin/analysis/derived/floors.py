"""Splits a level into floors, but only where ground really lies above other ground."""

import numpy as np

from playgoblin.protocol.run import Floats

HEADROOM_M = 1.9
MAX_FLOORS = 8
MIN_SHARE_STACKED = 0.04
CUT_BELOW_M = 0.9
"""A cut lies about half the headroom under the upper ground."""


def floor_cuts(points: Floats) -> list[float]:
    """The heights that part the most stacked cells. `points` are (u, v, height), sorted in that order."""
    below, above = points[:-1], points[1:]
    stacked = (below[:, 0] == above[:, 0]) & (below[:, 1] == above[:, 1])
    stacked &= above[:, 2] - below[:, 2] >= HEADROOM_M
    lows, highs = below[stacked, 2], above[stacked, 2]
    cuts: list[float] = []
    while len(lows) and len(cuts) < MAX_FLOORS - 1:
        heights = np.unique(highs) - CUT_BELOW_M
        parted = np.sort(lows).searchsorted(heights) - np.sort(highs).searchsorted(heights)
        if parted.max() < max(1, MIN_SHARE_STACKED * len(points)):
            break
        cuts.append(float(heights[parted.argmax()]))
        left = (lows >= cuts[-1]) | (highs < cuts[-1])
        lows, highs = lows[left], highs[left]
    return sorted(cuts)
