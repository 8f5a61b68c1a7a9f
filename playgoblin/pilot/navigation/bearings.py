"""Distances and directions along the ground."""

import math

from playgoblin.protocol.events import Vec
from playgoblin.protocol.messages import Flat


def apart(a: Vec, b: Vec) -> float:
    return math.hypot(a[0] - b[0], a[1] - b[1])


def way_to(start: Vec, end: Vec) -> Flat:
    length = apart(start, end) or 1
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length


def along(start: Vec, point: Vec, way: Flat) -> float:
    """How far the point lies from the start in that direction."""
    return (point[0] - start[0]) * way[0] + (point[1] - start[1]) * way[1]
