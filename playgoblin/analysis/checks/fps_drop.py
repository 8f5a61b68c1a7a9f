"""The frame rate fell at one place in the level."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from statistics import median
from typing import Any

import numpy as np

from playgoblin.analysis.checks._shared import (
    AS_A_WHOLE,
    in_scene,
    through_the_evidence,
)
from playgoblin.analysis.checks.base import Check, Sighting, recorded
from playgoblin.config import Config
from playgoblin.protocol.events import Event, FpsDrop, Frames
from playgoblin.protocol.run import Run

DEFAULT_BUDGET_MS = 1000 / 30
SLOWER_THAN_USUAL = 1.5
LOADING_S = 3.0
PLACE_M = 8.0

_SOFTWARE_RENDERER = re.compile(r"llvmpipe|softpipe|swiftshader|basic render driver", re.I)


def find(run: Run, config: Config) -> Iterator[Sighting]:
    for drop in run.of(FpsDrop):
        if drop.data.ms >= (config.checks.fps_budget_ms or 0):
            yield _sighting(run, [drop], drop.data.ms, drop.data.seconds, proven=drop.data.seconds >= 1)
    for stretch in _slow_stretches(run, config.checks.fps_budget_ms or DEFAULT_BUDGET_MS):
        typical = median(ms for event in stretch for ms in _games_ms(run, event.data))
        # One slow second may be the machine's doing.
        yield _sighting(run, stretch[:3], typical, len(stretch), proven=len(stretch) > 1)


def _slow_stretches(run: Run, budget_ms: float) -> list[list[Event[Frames]]]:
    events, means, _ = run.frame_batches
    if not events or means.max() <= budget_ms:
        return []
    # A run that is slow throughout says something of the machine, and nothing of a place.
    limit = max(budget_ms, SLOWER_THAN_USUAL * float(np.percentile(means, 25)))
    stretches: list[list[Event[Frames]]] = []
    previous = -2
    for index in np.flatnonzero(means > limit).tolist():
        event = events[index]
        is_loaded = event.t - run.visits[run.visit_at(event.t)].t > LOADING_S
        if is_loaded and median(_games_ms(run, event.data)) > limit:
            if index > previous + 1:
                stretches.append([])
            stretches[-1].append(event)
            previous = index
    return stretches


def _games_ms(run: Run, frames: Frames) -> list[float]:
    """Each frame's time. Drawing in software is not the game's cost, so then only its scripts count."""
    if frames.update_ms and _is_drawn_in_software(run):
        return [sum(parts) for parts in zip_longest(frames.update_ms, frames.physics_ms, fillvalue=0.0)]
    return frames.ms


def _is_drawn_in_software(run: Run) -> bool:
    return bool(_SOFTWARE_RENDERER.search(str(run.start.machine.get("gpu", ""))))


def _sighting(run: Run, events: Sequence[Event[Any]], ms: float, seconds: float, *, proven: bool) -> Sighting:
    first = events[0]
    is_undrawn = run.start.drawn != "all" or _is_drawn_in_software(run)
    undrawn = " That is scripts and physics alone, without drawing." if is_undrawn else ""
    return Sighting(
        severity="medium",
        title=f"The frame rate drops{f' to {1000 / ms:.0f} fps' if ms else ''} {in_scene(first.scene)}",
        detail=f"Frames took {ms:g} ms for {seconds:g} s.{undrawn}",
        events=events,
        position=first.pos or run.position_at(first.t),
        radius_m=PLACE_M,
        proven=proven,
        proven_by_repeats=2,
    )


CHECK = Check(
    "fps_drop",
    "Frame-rate drops",
    find,
    (recorded("frame times", Frames, FpsDrop),),
    replay=replace(AS_A_WHOLE, aim=through_the_evidence),
)
