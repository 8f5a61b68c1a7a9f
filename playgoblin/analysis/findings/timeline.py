"""The little of a run that the report draws: its route, pictures and frame times."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playgoblin.analysis.derived.frame_times import FrameSeries, frame_series
from playgoblin.protocol.pictures import Screenshot
from playgoblin.protocol.run import Floats, Run, Visit

MAX_ROUTE_POINTS = 2500
MAX_FRAME_POINTS = 600


@dataclass(frozen=True)
class Timeline:
    folder: Path
    drawn: str
    visits: list[Visit]
    t: Floats
    xyz: Floats
    visit: NDArray[np.integer[Any]]
    """As narrow as will do, since a night keeps one timeline for each run."""
    pictures: list[Screenshot]
    frames: FrameSeries
    has_variables: bool

    @classmethod
    def of(cls, run: Run) -> "Timeline":
        track = run.track
        # A long run's route is its beginning: thinned further, it would cut through the walls.
        stride = 2 if len(track) > MAX_ROUTE_POINTS else 1
        kept = np.arange(0, min(len(track), 2 * MAX_ROUTE_POINTS), stride)
        return cls(
            run.folder,
            run.start.drawn,
            run.visits,
            track.t[kept],
            track.xyz[kept],
            track.visit[kept].astype(np.min_scalar_type(len(run.visits))),
            run.pictures,
            frame_series(run, MAX_FRAME_POINTS),
            bool(run.variables),
        )
