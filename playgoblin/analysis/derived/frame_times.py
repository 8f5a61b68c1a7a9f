"""A run's frame times, a batch at a time."""

from dataclasses import dataclass

import numpy as np

from playgoblin.protocol.events import Event, Frames
from playgoblin.protocol.run import Floats, Run


@dataclass(frozen=True)
class FrameSeries:
    t: Floats
    mean_ms: Floats
    worst_ms: Floats


def batches(run: Run) -> list[Event[Frames]]:
    return run.frame_batches[0]


def frame_series(run: Run, most_points: int) -> FrameSeries:
    """Thins the frame times to that many points, each keeping the worst frame of its stretch."""
    events, means, worst = run.frame_batches
    if not events:
        return FrameSeries(np.empty(0), np.empty(0), np.empty(0))
    starts = np.arange(0, len(events), -(-len(events) // most_points))
    sizes = np.diff(starts, append=len(events))
    return FrameSeries(
        np.array([events[start].t for start in starts.tolist()]),
        np.add.reduceat(means, starts) / sizes,
        np.maximum.reduceat(worst, starts),
    )
