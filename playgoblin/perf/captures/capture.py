"""What every capture format comes down to, and the run that is made of it."""

from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from playgoblin.errors import GoblinError
from playgoblin.protocol.events import PROTOCOL, Data, Event, Frames, RunEnd, RunStart
from playgoblin.protocol.run import Floats, Run, Track, Visit

SCENE = "capture"
MAX_FRAME_MS = 1e7


@dataclass
class Capture:
    tool: str
    method: str
    """What a frame's time is the time of. Two captures compare only if that is the same."""
    ms: Floats
    game: str = ""
    series: dict[str, Floats] = field(default_factory=dict)
    """Other numbers for each frame, under the names of a `frames` event's fields and counters."""
    machine: dict[str, str] = field(default_factory=dict)
    display: dict[str, Any] = field(default_factory=dict)
    sample_seconds: float = 0
    """The time between two rows, where they are samples and not every frame."""
    complete: bool = True
    scene: str = SCENE
    seconds: float = 0
    events: list[tuple[Data, str]] = field(default_factory=list)
    records: list[str] = field(default_factory=list)

    def as_run(self, path: Path, name: str) -> Run:
        valid = np.isfinite(self.ms) & (self.ms > 0) & (self.ms < MAX_FRAME_MS)
        if not valid.any() and not self.events:
            raise GoblinError(f"{path} is a {self.tool} file with no frames in it")
        start = RunStart(
            PROTOCOL,
            self.tool,
            name,
            game=self.game,
            scene=self.scene,
            purpose="timing",
            machine={key: value.strip() for key, value in self.machine.items() if value and value.strip()},
            display=self.display,
            method=f"{self.method}, sampled" if self.sample_seconds else self.method,
            sampled=self.sample_seconds > 0,
            records=self.records,
        )
        timed = self._batches(valid)
        seconds = timed[-1][0] if timed else self.seconds
        closing = [*self.events, (RunEnd(), "completed" if self.complete else "stopped")]
        rows = [
            (0.0, start, ""),
            *((t, data, "") for t, data in timed),
            *((seconds, *row) for row in closing),
        ]
        events = [
            Event(seq, t, data.TYPE, detail, None, data, self.scene)
            for seq, (t, data, detail) in enumerate(rows, 1)
        ]
        none = np.empty(0, np.int64)
        track = Track(none, np.empty(0), np.empty((0, 3)), np.empty(0, bool), none)
        return Run(
            name,
            path.parent,
            start,
            seconds,
            events,
            track,
            [Visit(self.scene, 0)],
            [],
            [],
            events[-1],
            False,
        )

    def _batches(self, valid: np.ndarray[Any, Any]) -> list[tuple[float, Frames]]:
        ms = self.ms[valid]
        series = {
            name: _filled(values[valid]) for name, values in self.series.items() if (values[valid] > 0).any()
        }
        ends = (np.full(len(ms), self.sample_seconds) if self.sample_seconds else ms / 1000).cumsum()
        edges = [0, *(np.flatnonzero(np.diff(np.floor(ends))) + 1).tolist(), len(ms)] if len(ms) else []
        batches = []
        for first, last in pairwise(edges):
            parts = {name: values[first:last] for name, values in series.items()}
            lists: dict[str, Any] = {
                name: part.tolist() for name, part in parts.items() if name in Frames.__struct_fields__
            }
            counters = {name: float(part.max()) for name, part in parts.items() if name not in lists}
            batches.append(
                (round(float(ends[last - 1]), 3), Frames(ms[first:last].tolist(), counters=counters, **lists))
            )
        return batches


def _filled(values: Floats) -> Floats:
    """Puts the median in place of each value that the tool could not measure."""
    known = np.isfinite(values) & (values >= 0)
    return np.where(known, values, np.median(values[known]))
