"""A run frame by frame: when, where, and what each frame cost."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from playgoblin.analysis.derived.frame_times import batches
from playgoblin.config import PerfSettings
from playgoblin.protocol.events import FrameSummary
from playgoblin.protocol.run import Flags, Floats, Ints, Run

OVER_BUDGET = 1.15
HITCH_BUDGETS = 2
HITCH_MEDIANS = 2
RECENT_FRAMES = 60
OWN_WARM_UP_S = 1.0
LEAP_M = 8.0
LOAD_FRAMES = (-2, 2)
"""The frames around a scene change that count as its load, and not as play."""

_MEANS = {
    "update": "update_ms",
    "physics": "physics_ms",
    "render": "render_ms",
    "gpu": "gpu_ms",
    "draw_calls": "draw_calls",
}
_PEAKS = {"memory": "memory_mb", "video_memory": "video_memory_mb"}


@dataclass(frozen=True)
class Samples:
    run: Run
    settings: PerfSettings
    t: Floats
    ms: Floats
    series: dict[str, Floats]
    """NaN where a frame has no value."""
    visit: Ints
    loading: Ints
    """For each frame, the visit whose load it is part of, or 0."""
    warm: Flags

    @classmethod
    def of(cls, run: Run, settings: PerfSettings, until: float = np.inf) -> "Samples":
        events = batches(run)
        sizes = [len(event.data.ms) for event in events]
        ms = np.array([value for event in events for value in event.data.ms], float)
        series = {}
        for name in (*_MEANS.values(), *_PEAKS.values(), "io_read_mb"):
            parts = [getattr(event.data, name, None) or () for event in events]
            filled = [
                part if len(part) == size else [event.data.counters.get(name, np.nan)] * size
                for event, part, size in zip(events, parts, sizes, strict=True)
            ]
            series[name] = np.concatenate([np.empty(0), *filled])
        # A batch is written as its last frame ends.
        t = np.interp(np.arange(len(ms)), np.cumsum([0, *sizes]), [0, *(event.t for event in events)])
        kept = t < until
        t, starts = t[kept], np.array([visit.t for visit in run.visits])
        loading = np.zeros(len(t), np.int64)
        for number, frame in enumerate(t.searchsorted(starts[starts < until][1:] - 1e-3).tolist(), 1):
            loading[max(0, frame + LOAD_FRAMES[0]) : frame + LOAD_FRAMES[1]] = number
        warm_up = settings.warmup_seconds
        if warm_up is None:
            is_timed_tape = run.start.purpose == "timing" and run.start.source == "tape"
            warm_up = OWN_WARM_UP_S if is_timed_tape else 0
        visit = (starts.searchsorted(t + 1e-3, "right") - 1).clip(0)
        return cls(
            run,
            settings,
            t,
            ms[kept],
            {name: s[kept] for name, s in series.items()},
            visit,
            loading,
            t >= warm_up,
        )

    @cached_property
    def playing(self) -> Flags:
        playing: Flags = self.warm & (self.loading == 0)
        return playing

    @cached_property
    def frames(self) -> int:
        return next((event.data.frames for event in self.run.of(FrameSummary)), int(self.playing.sum()))

    @cached_property
    def hitches(self) -> Flags:
        found = np.zeros(len(self.ms), bool)
        slow = np.flatnonzero(self.ms > HITCH_BUDGETS * self.settings.budget_ms)
        if len(slow):
            before = np.full(RECENT_FRAMES, np.median(self.ms[:RECENT_FRAMES]))
            recent = sliding_window_view(np.concatenate([before, self.ms]), RECENT_FRAMES)
            for rows in np.array_split(slow, len(slow) // 10_000 + 1):
                found[rows] = self.ms[rows] > HITCH_MEDIANS * np.median(recent[rows], axis=1)
        return found & self.playing

    @cached_property
    def places(self) -> Floats:
        """Where the player was at each frame, or NaN."""
        track = self.run.track
        if not len(track):
            return np.full((len(self.t), 3), np.nan)
        rows = (track.t.searchsorted(self.t, "right") - 1).clip(0)
        is_known = (track.visit[rows] == self.visit) & (abs(self.t - track.t[rows]) < 1)
        later = (rows + 1).clip(max=len(track) - 1)
        step, span = track.xyz[later] - track.xyz[rows], track.t[later] - track.t[rows]
        walks_on = (track.visit[later] == self.visit) & (np.linalg.norm(step, axis=1) < LEAP_M)
        share = np.where(walks_on, ((self.t - track.t[rows]) / span.clip(1e-6)).clip(0, 1), 0)
        return np.where(is_known[:, np.newaxis], track.xyz[rows] + share[:, np.newaxis] * step, np.nan)

    def in_scene(self, scene: str) -> Flags:
        return np.isin(
            self.visit, [index for index, visit in enumerate(self.run.visits) if visit.scene == scene]
        )

    def costs(self, rows: Flags | Ints) -> dict[str, float]:
        """The metrics that mean something for any handful of frames."""
        values = {"frame_mean": self.ms[rows]} | {
            name: self.series[column][rows] for name, column in _MEANS.items()
        }
        return {name: float(np.nanmean(found)) for name, found in values.items() if (found > 0).any()}

    def metrics(self, scene: str | None = None) -> dict[str, float]:
        if summaries := self.run.of(FrameSummary):
            return dict(summaries[0].data.metrics)
        rows = self.playing if scene is None else self.playing & self.in_scene(scene)
        ms = self.ms[rows]
        if not len(ms):
            return {}
        found = self.costs(rows) | dict(
            zip(
                ("frame_p50", "frame_p95", "frame_p99", "frame_worst"),
                np.percentile(ms, (50, 95, 99, 100)).tolist(),
                strict=True,
            )
        )
        found["over_budget"] = 100 * float((ms > OVER_BUDGET * self.settings.budget_ms).mean())
        seconds = len(ms) / self.run.start.fixed_fps if self.run.start.fixed_fps else float(ms.sum()) / 1000
        found["hitches"] = 60 * int(self.hitches[rows].sum()) / (seconds or 1)
        found |= {
            name: float(np.nanmax(self.series[column][rows]))
            for name, column in _PEAKS.items()
            if (self.series[column][rows] > 0).any()
        }
        if scene is None and np.isfinite(read := self.series["io_read_mb"]).any():
            found["io_read"] = float(np.nanmax(read))
        loads = [
            number
            for number in np.unique(self.loading).tolist()
            if number and scene in (None, self.run.visits[number].scene)
        ]
        if loads:
            found["load_time"] = float(self.ms[np.isin(self.loading, loads)].sum()) / len(loads)
        return found
