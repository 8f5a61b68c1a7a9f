"""Gives a run one clock that only goes forward."""

import numpy as np
from numpy.typing import NDArray

from playgoblin.protocol.lines import Line

LEVEL_CHANGE_STEP_S = 1.0
"""A clock that steps back by more than this began again with a new level. Less is jitter."""


class Clock:
    def __init__(self) -> None:
        self.offsets = [0.0]
        self.now = 0.0
        self._written = -np.inf

    def straighten(self, lines: list[Line]) -> tuple[NDArray[np.float64], list[int]]:
        """Corrects the lines' times in place. Returns them, and the indexes where the clock began again."""
        written = np.fromiter([line.t for line in lines], float, len(lines))
        steps = written - np.concatenate(([self._written], written[:-1]))
        restarts, offsets = self._restarts(steps) if steps.min() < 0 else ([], self.offsets[-1])
        times = np.maximum.accumulate(np.maximum((written + offsets).round(6), self.now))
        for index in (times != written).nonzero()[0].tolist():
            lines[index].t = float(times[index])
        self.now, self._written = float(times[-1]), written[-1]
        return times, restarts

    def _restarts(self, steps: NDArray[np.float64]) -> tuple[list[int], NDArray[np.float64]]:
        """Returns the indexes where the clock began again, and the seconds to add to each line."""
        # One line with a stray time, after which the old clock goes on, is no new beginning.
        stray = (steps[:-1] < -LEVEL_CHANGE_STEP_S) & (steps[:-1] + steps[1:] >= 0)
        restarts = np.flatnonzero((steps < -LEVEL_CHANGE_STEP_S) & ~np.append(stray, False))
        shift = np.zeros(len(steps))
        # A millisecond apart, so that the old level's last moment is not also the new one's first.
        shift[restarts] = 0.001 - steps[restarts]
        offsets = self.offsets[-1] + shift.cumsum()
        self.offsets += offsets[restarts].tolist()
        return restarts.tolist(), offsets
