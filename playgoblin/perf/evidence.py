"""Whether two sets of runs can be compared at all, and how far they went the same way."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from playgoblin.analysis.derived.words import one_line
from playgoblin.protocol.events import ProcessExit, RunEnd, Timing
from playgoblin.protocol.run import Run

PARTED_M = 1.0
PARTED_S = 0.25
"""Runs whose loads or ends lie further apart did not play alike."""

_MACHINE = ("os", "cpu", "cores", "gpu")
_DISPLAY = ("width", "height", "resolution", "renderer", "vsync", "headless")
_UNFINISHED = ("stopped", "setup_error")


def scenario_of(run: Run) -> str:
    return next((event.data.scenario for event in run.of(Timing)), run.start.scenario)


def has_crashed(run: Run) -> bool:
    return any(event.data.cause in ("crash", "hang") for event in run.of(ProcessExit))


def is_finished(run: Run) -> bool:
    return any(event.detail not in _UNFINISHED for event in run.of(RunEnd))


def says_nothing_of_drawing(run: Run) -> str:
    """Returns why the run cannot judge drawing, or nothing."""
    if run.start.drawn != "all":
        return "nothing was drawn"
    return (
        "exploring runs do not judge drawing"
        if run.start.purpose == "explore" and run.start.source in ("pilot", "wander")
        else ""
    )


def mismatches(runs: Sequence[Run]) -> Iterator[str]:
    facts = [_facts(run) for run in runs]
    for name in dict.fromkeys(name for of_run in facts for name in of_run):
        values = list(
            dict.fromkeys(str(of_run[name]) for of_run in facts if of_run.get(name) not in (None, ""))
        )
        if len(values) > 1:
            yield f"the {name} differs: {' against '.join(one_line(value, 60) for value in values[:3])}"


def _facts(run: Run) -> dict[str, Any]:
    start = run.start
    return (
        {
            "game": start.game.lower().removesuffix(".exe"),
            "way of timing a frame": start.method or "the writer's clock",
        }
        | {"share of frames drawn": start.drawn, "fixed step": start.fixed_fps}
        | {f"machine's {key}": start.machine.get(key) for key in _MACHINE}
        | {f"display's {key}": start.display.get(key) for key in _DISPLAY}
    )


def is_same_play(runs: Sequence[Run]) -> bool:
    """Whether they were given the same inputs, so that they should agree frame for frame."""
    starts = [run.start for run in runs]
    return len({start.seed for start in starts}) == 1 and all(
        s.fixed_fps and s.source != "game" for s in starts
    )


def parting_time(runs: Sequence[Run]) -> float:
    """When any of them first strayed from the first, or infinity."""
    first, moments = runs[0], [np.inf]
    for other in runs[1:]:
        for ours, theirs in zip(first.visits, other.visits, strict=False):
            if ours.scene != theirs.scene or abs(ours.t - theirs.t) > PARTED_S:
                moments.append(min(ours.t, theirs.t))
        moments += [
            visit.t
            for run in (first, other)
            for visit in run.visits[min(len(first.visits), len(other.visits)) :]
        ]
        if abs(first.seconds - other.seconds) > PARTED_S:
            moments.append(min(first.seconds, other.seconds))
        shared = np.intersect1d(first.track.t, other.track.t)
        here, there = (run.track.xyz[run.track.t.searchsorted(shared, "right") - 1] for run in (first, other))
        moments += shared[np.linalg.norm(here - there, axis=1) > PARTED_M][:1].tolist()
    return float(min(moments))
