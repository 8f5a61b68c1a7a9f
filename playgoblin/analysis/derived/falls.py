"""Long falls in a run's track."""

from dataclasses import dataclass

import numpy as np

from playgoblin.protocol.run import Floats, Ints, Run, Track

MIN_SECONDS = 4.0
BELOW_ALL_GROUND_M = 10.0
PASSING_M = 2.0
PATH_STEP_S = 0.03
"""A flight is searched in steps of about two frames, so that it skips no ground."""
OTHER_GROUND_M = 1.5 * PASSING_M
"""Ground that is nearer to the take-off is the same place."""


@dataclass(frozen=True)
class Descent:
    """One unbroken fall, by its indexes into the track."""

    takeoff: int
    """The last ground stood on, or the first sample where there was none."""
    edge: int
    """The last ground passed on the way down. After a long jump, that is not the take-off."""
    last: int
    seconds: float
    depth_m: float


class _Ground:
    """The samples on the ground in one visit."""

    def __init__(self, track: Track, visit: int) -> None:
        self.visit, self._xyz = visit, track.xyz
        self.stood = np.flatnonzero(track.grounded & (track.visit == visit))
        self.lowest = track.xyz[self.stood, 1].min() if len(self.stood) else None
        self._by_x = self.stood[track.xyz[self.stood, 0].argsort()]
        self._x = track.xyz[self._by_x, 0]

    def within(self, low: Floats, high: Floats) -> Ints:
        strip = self._by_x[self._x.searchsorted(low[0]) : self._x.searchsorted(high[0])]
        return np.sort(strip[((self._xyz[strip] > low) & (self._xyz[strip] < high)).all(axis=1)])


def long_falls(run: Run) -> list[Descent]:
    """Unbroken descents that took the player far below all ground stood on in that scene."""
    track = run.track
    if track.grounded.all():
        return []
    height = track.xyz[:, 1]
    sinking = (np.diff(height) < 0) & ~track.grounded[1:] & (np.diff(track.visit) == 0)
    edges = np.flatnonzero(np.diff(sinking, prepend=False, append=False)).reshape(-1, 2)
    falls, ground = [], None
    for first, last in edges[track.t[edges[:, 1]] - track.t[edges[:, 0]] >= MIN_SECONDS].tolist():
        if ground is None or ground.visit != track.visit[first]:
            ground = _Ground(track, track.visit[first])
        earlier = ground.stood[: ground.stood.searchsorted(first, "right")]
        takeoff = int(earlier[-1]) if len(earlier) else first
        lowest = height[first] if ground.lowest is None else ground.lowest
        if height[last] < lowest - BELOW_ALL_GROUND_M:
            seconds = float(track.t[last] - track.t[first])
            falls.append(
                Descent(
                    takeoff,
                    _last_ground_passed(track, ground, takeoff, last),
                    last,
                    seconds,
                    float(height[takeoff] - height[last]),
                )
            )
    return falls


def _last_ground_passed(track: Track, stood_on: _Ground, takeoff: int, last: int) -> int:
    flight = slice(takeoff, last + 1)
    moments = np.arange(track.t[takeoff], track.t[takeoff] + MIN_SECONDS, PATH_STEP_S)
    path = np.stack([np.interp(moments, track.t[flight], axis) for axis in track.xyz[flight].T], axis=1)
    nearby = stood_on.within(path.min(axis=0) - PASSING_M, path.max(axis=0) + PASSING_M)
    if not len(ground := track.xyz[nearby]):
        return takeoff
    # Most of a fall is far below all of it.
    outside = np.maximum(ground.min(axis=0) - path, path - ground.max(axis=0)).max(axis=1)
    for point in path[outside < PASSING_M][::-1]:
        distances = np.linalg.norm(ground - point, axis=1)
        if distances.min() < PASSING_M:
            passed = int(nearby[distances.argmin()])
            return (
                passed if np.linalg.norm(track.xyz[passed] - track.xyz[takeoff]) > OTHER_GROUND_M else takeoff
            )
    return takeoff
