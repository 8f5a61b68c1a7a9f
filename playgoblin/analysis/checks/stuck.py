"""The player was wedged on one spot."""

from collections.abc import Iterator

import numpy as np

from playgoblin.analysis.checks._shared import (
    WEDGED_ROOM_M,
    aim_at_escape,
    escape_detail,
    failed_escapes,
    in_scene,
    next_to,
)
from playgoblin.analysis.checks.base import Check, ReplayPolicy, Sighting, positions_or, recorded
from playgoblin.config import Config
from playgoblin.protocol.events import Escape, Input, Stuck
from playgoblin.protocol.run import Run

STILL_M = 0.25
MIN_DIFFERENT_INPUTS = 4


def find(run: Run, config: Config) -> Iterator[Sighting]:
    radius = config.checks.stuck_radius_m
    for escape in failed_escapes(run):
        if escape.data.room_m < WEDGED_ROOM_M:
            yield Sighting(
                severity="high",
                title=f"Stuck{next_to(escape.data.touching)} {in_scene(escape.scene)}",
                detail=escape_detail(escape.data),
                events=[escape],
                position=escape.pos,
                began=escape.data.since,
                radius_m=radius,
                proven=escape.data.exhausted,
            )
    for event in run.of(Stuck):
        blocker = event.data.blocked_by.partition(" @")[0]
        yield Sighting(
            severity="medium",
            title=f"Stuck{next_to([blocker] if blocker else [])} {in_scene(event.scene)}",
            detail="The bot made no progress here. No way out was tried.",
            events=[event],
            position=event.pos or run.position_at(event.t),
            radius_m=radius,
            proven_by_repeats=config.checks.stuck_min_occurrences if run.start.protocol == 1 else 0,
        )
    if run.records(Input) and run.start.source != "pilot":
        yield from _standstills(run, config)


def _standstills(run: Run, config: Config) -> Iterator[Sighting]:
    """Yields long stops under varied input, for runs in which nothing tests for a way out."""
    track = run.track
    moved = (np.linalg.norm(np.diff(track.xyz, axis=0), axis=1) > STILL_M / 5) | (np.diff(track.visit) != 0)
    arrivals = np.flatnonzero(moved) + 1
    ends = np.append(arrivals[1:], len(track))[: len(arrivals)] - 1
    long = track.t[ends] - track.t[arrivals] >= config.checks.stuck_seconds
    for first, last in zip(arrivals[long].tolist(), ends[long].tolist(), strict=True):
        start, end = float(track.t[first]), float(track.t[last])
        tried = {name for event in run.between(Input, start, end) for name in event.data.hold}
        if len(tried) >= MIN_DIFFERENT_INPUTS and np.ptp(track.xyz[first : last + 1], axis=0).max() < STILL_M:
            yield Sighting(
                severity="medium",
                title=f"Stuck {in_scene(run.scene_at(start))}",
                detail=f"No movement for {end - start:.0f} s under {len(tried)} different inputs.",
                events=[run.sample(first), run.sample(last)],
                position=track.point(first),
                radius_m=config.checks.stuck_radius_m,
            )


NEEDS = (positions_or(Stuck, Escape), recorded("the inputs given", Input, Stuck, Escape))
CHECK = Check("stuck", "Stuck spots", find, NEEDS, replay=ReplayPolicy(aim=aim_at_escape))
