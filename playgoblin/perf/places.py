"""Lines both builds up by place and by frame, to say where one is slower."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from playgoblin.analysis.derived.space import Axes
from playgoblin.analysis.derived.words import one_line, plural
from playgoblin.perf.judge import Judged, judge
from playgoblin.perf.metrics import Metric
from playgoblin.perf.samples import Samples
from playgoblin.protocol.events import FrameWork, Vec
from playgoblin.protocol.run import Floats, Ints

ZONE_M = 4.0
STRETCH_S = 4.0
LEAST_FRAMES = 20
NEAR_FRAMES = 2
LEAST_HITCH_MS = 16.0
CAUSE_SHARE = 0.4
"""A part of a frame that takes this much of a hitch is named as its cause."""

_WIDEN = {"frame_mean": 4, "draw_calls": 1}
"""Times are noisier over a few frames than over a run, and counts are not."""

Key = tuple[str, int, int, int, int]


class Zone(Struct, frozen=True):
    """A square of a level; or, where there is no player, a few seconds of the tape."""

    scene: str
    position: Vec | None
    cell: tuple[int, int, int]
    t: float
    metrics: list[Judged]


class Hitch(Struct, frozen=True):
    scene: str
    position: Vec | None
    t: float
    frame: int
    base_ms: float
    candidate_ms: float
    causes: list[str]


def zones(
    base: Sequence[Samples], candidate: Sequence[Samples], metrics: dict[str, Metric], *, aligned: bool
) -> list[Zone]:
    rows = [_rows_by_zone(samples, aligned=aligned) for samples in (*base, *candidate)]
    shared = sorted(set(rows[0]).intersection(*rows[1:]))
    found = []
    for key in shared:
        costs = [
            samples.costs(by_zone[key]) for samples, by_zone in zip((*base, *candidate), rows, strict=True)
        ]
        judged = [
            judge(
                metric,
                [c[name] for c in costs[: len(base)]],
                [c[name] for c in costs[len(base) :]],
                widen=_WIDEN.get(name, 2),
                tests=len(shared),
            )
            for name, metric in metrics.items()
            if all(name in cost for cost in costs)
        ]
        frames = rows[len(base)][key]
        position = _point(np.median(candidate[0].places[frames], axis=0))
        found.append(Zone(key[0], position, key[1:4], round(float(candidate[0].t[frames[0]]), 2), judged))
    return found


def _rows_by_zone(samples: Samples, *, aligned: bool) -> dict[Key, Ints]:
    if not len(samples.ms):
        return {}
    is_placed = np.isfinite(samples.places[:, 0])
    # A lone hitch is judged as one, and says nothing of how slow its place is.
    is_lone = samples.hitches & (np.convolve(samples.hitches, np.ones(5))[2:-2] <= 2)
    rows = np.flatnonzero(samples.playing & ~is_lone & (is_placed | aligned))
    cells = np.floor(np.nan_to_num(samples.places[rows]) / ZONE_M)
    for index, visit in enumerate(samples.run.visits):
        # Height counts in storeys where the map is seen from above, so that a jump stays in its zone.
        if Axes.of(samples.run, visit.scene).view == "plan":
            cells[samples.visit[rows] == index, 1] = 0
    stretch = np.where(is_placed[rows], -1, samples.t[rows] // STRETCH_S)
    grouped: dict[Key, list[int]] = {}
    for row, (x, y, z), moment in zip(
        rows.tolist(), cells.astype(int).tolist(), stretch.astype(int).tolist(), strict=True
    ):
        grouped.setdefault((samples.run.visits[samples.visit[row]].scene, x, y, z, moment), []).append(row)
    return {key: np.array(frames) for key, frames in grouped.items() if len(frames) >= LEAST_FRAMES}


def new_hitches(base: Sequence[Samples], candidate: Sequence[Samples]) -> Iterator[Hitch]:
    """Yields the hitches that come at one frame in every run of the candidate.

    A machine's stalls fall anywhere.
    """
    length, first = min(len(samples.ms) for samples in (*base, *candidate)), candidate[0]
    last = -NEAR_FRAMES - 1
    for frame in np.flatnonzero(first.hitches[:length]).tolist():
        near = slice(max(0, frame - NEAR_FRAMES), frame + NEAR_FRAMES + 1)
        if frame - last <= NEAR_FRAMES or not all(samples.hitches[near].any() for samples in candidate):
            continue
        before = float(np.median([samples.ms[near].max() for samples in base]))
        after = float(min(samples.ms[near].max() for samples in candidate))
        if after >= max(2 * before, before + LEAST_HITCH_MS):
            last, scene = frame, first.run.visits[first.visit[frame]].scene
            causes = _causes(first, frame)
            yield Hitch(
                scene,
                _point(first.places[frame]),
                round(float(first.t[frame]), 2),
                frame,
                round(before, 1),
                round(after, 1),
                causes,
            )


def _causes(samples: Samples, frame: int) -> list[str]:
    causes = []
    for event in samples.run.of(FrameWork):
        work = event.data
        if abs(work.frame - frame) <= NEAR_FRAMES:
            what = f" ({one_line(event.detail, 60)})" if event.detail else ""
            if work.spawned:
                causes.append(f"spawned {plural(work.spawned, 'node')}{what}")
            if work.loaded:
                causes.append(f"loaded {plural(work.loaded, 'resource')}")
            if work.compiled:
                causes.append(f"compiled {plural(work.compiled, 'shader')}")
    parts = {"scripts": "update_ms", "physics": "physics_ms", "rendering": "render_ms"}
    spent = {name: samples.series[column][frame] for name, column in parts.items()}
    return causes + [
        f"{ms:.0f} ms in {name}" for name, ms in spent.items() if ms >= CAUSE_SHARE * samples.ms[frame]
    ]


def _point(place: Floats) -> Vec | None:
    x, y, z = place.round(2).tolist()
    return (x, y, z) if np.isfinite(place).all() else None
