"""Finds the places that may be within reach of each other, without trying every pair."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from playgoblin.protocol.events import Vec

_ROUNDING_M = 1e-6


class Vicinity(NamedTuple):
    position: Vec
    radius_m: float


class Nearby:
    """Finds places within reach of each other, where either radius holds the other.

    It also names some that are not.
    """

    def __init__(self, places: Sequence[Vicinity], others: Sequence[Vicinity] | None = None) -> None:
        """Indexes `others`, or without them the places themselves."""
        import shapely  # Most reports need none.

        every = [*places, *(others or ())]
        points = np.array([place.position for place in every], float)
        radii = np.array([[place.radius_m] for place in every], float)
        # The tree is flat, so the axis along which the places differ least is left out.
        flat = points[:, points.std(axis=0).argsort()[1:]]
        # Any two of these add up to the larger radius or more, and one wide place widens no other.
        halves = radii - radii.min() / 2 + _ROUNDING_M
        self._boxes = shapely.box(*(flat - halves).T, *(flat + halves).T)
        self._tree = shapely.STRtree(self._boxes if others is None else self._boxes[len(places) :])

    def of(self, index: int) -> list[int]:
        """The indexes of the others around one of the places."""
        found: list[int] = self._tree.query(self._boxes[index]).tolist()
        return found
