"""The screen stayed one flat colour for longer than a fade or a load."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from playgoblin.analysis.checks._shared import (
    in_scene,
    picture_event,
    through_the_evidence,
)
from playgoblin.analysis.checks.base import PICTURES, Check, ReplayPolicy, Sighting
from playgoblin.config import Config
from playgoblin.protocol.events import Error
from playgoblin.protocol.pictures import Screenshot
from playgoblin.protocol.run import Run

FLAT_SPREAD = 8
BLACK = 16
MIN_PICTURES = 3
LONGEST_LOAD_S = 30.0
WALKED_M = 5.0


def find(run: Run, config: Config) -> Iterator[Sighting]:
    settle = config.checks.blank_frame_skip_seconds
    for (visit, flat), group in groupby(run.pictures, lambda p: (run.visit_at(p.t), p.spread <= FLAT_SPREAD)):
        if not flat:
            continue
        pictures = list(group)
        next_load = run.visits[visit + 1].t if visit + 1 < len(run.visits) else np.inf
        later = bisect_right(run.pictures, pictures[-1].t, key=lambda picture: picture.t)
        seen_later = run.pictures[later].t if later < len(run.pictures) else np.inf
        is_first = (
            pictures[0] is run.pictures[0] and seen_later < np.inf and run.position_at(pictures[-1].t) is None
        )
        leads_on = is_first or (next_load < np.inf and next_load <= seen_later)
        loading = leads_on and pictures[-1].t - pictures[0].t < LONGEST_LOAD_S
        pictures = [picture for picture in pictures if picture.t >= run.visits[visit].t + settle]
        if loading or len(pictures) < MIN_PICTURES:
            continue
        if pictures[-1].t - pictures[0].t >= config.checks.blank_seconds:
            yield from _judge(run, pictures)


def _judge(run: Run, pictures: list[Screenshot]) -> Iterator[Sighting]:
    first, last = pictures[0], pictures[-1]
    span = run.track.span(first.t, last.t)
    points = run.track.xyz[span]
    if len(points) and not run.track.grounded[span].any():
        return  # A long fall shows nothing but sky, and is a finding of its own.
    # A camera that faces a bare wall also sees one colour, but not black, and not on the move.
    walked = len(points) > 0 and np.ptp(points, axis=0).max() >= WALKED_M
    is_broken = bool(walked) or not len(points) or all(picture.brightness <= BLACK for picture in pictures)
    scene, events = run.scene_at(first.t), [picture_event(run, first), picture_event(run, last)]
    # With no error to explain it, an empty scene is one that has not been made yet.
    is_unmade = events[-1].data.nothing_to_draw and not len(run.of(Error))
    yield Sighting(
        severity="high",
        title=f"The screen is blank {in_scene(scene)}",
        detail=f"{len(pictures)} pictures in a row, over {last.t - first.t:.0f} s, show one flat colour.",
        events=events,
        position=run.position_at(first.t),
        key=scene,
        proven=is_broken and not is_unmade,
        pictures=[first.name, last.name],
    )


REPLAY = ReplayPolicy(
    aim=lambda *seen: replace(through_the_evidence(*seen), probe="pictures"), needs_pictures=True
)
CHECK = Check("blank_frame", "Blank screens", find, (PICTURES,), replay=REPLAY)
