"""Memory or objects grow with each load of a level, or a heap grows all the time."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from playgoblin.analysis.checks._shared import (
    AS_A_WHOLE,
    in_scene,
)
from playgoblin.analysis.checks.base import Check, Need, Sighting
from playgoblin.analysis.derived.words import short_name
from playgoblin.config import Config
from playgoblin.protocol.events import Event, Frames
from playgoblin.protocol.run import Run

LEAST_LOADS = 4
PROOF_LOADS = 5
"""The first load fills caches, so that leaves three rises in a row."""
STEADY = 0.25
HEAP_PARTS = 6
LEAST_HEAP_S = 50
LEAST_HEAP_RISE_MB = 1.0
"""From one part of the run to the next."""
OLD_SCENE_FREED_S = 0.1
"""The last scene is gone this long after a change."""

_LEAST_RISES = {"orphan_nodes": 5, "nodes": 20, "objects": 50, "memory_mb": 2, "video_memory_mb": 2}
_COUNTERS = frozenset(_LEAST_RISES)
_WORDS = {
    "orphan_nodes": "orphan nodes",
    "memory_mb": "MB of memory",
    "video_memory_mb": "MB of video memory",
}


def find(run: Run, config: Config) -> Iterator[Sighting]:
    yield from _heap_growth(_heap(run))
    has_shared_leak = False
    # Of scenes that take turns, the largest is the likeliest to leak.
    for scene, stays in sorted(_stays(run).items(), key=lambda item: -_size(item[1])):
        growths = {
            name: rise for name, least in _LEAST_RISES.items() if (rise := _steady_rise(stays, name, least))
        }
        others = _loaded_between(run, stays) if growths else []
        if not growths or (others and has_shared_leak):
            continue
        has_shared_leak |= bool(others)
        amounts = ", ".join(f"{rise:,.0f} {_WORDS.get(name, name)}" for name, rise in growths.items())
        detail = f"Over {len(stays)} loads, each left about {amounts} more behind than the last."
        if others:
            detail += f" It may come from what was loaded in between: {', '.join(others[:6])}."
        yield Sighting(
            severity="medium",
            title=f"Memory grows with each load {in_scene(scene)}",
            detail=detail,
            events=[stay[0] for stay in stays[:PROOF_LOADS]][::-1],
            key=scene,
            proven=len(stays) >= PROOF_LOADS,
            cause=f"leak of {next(iter(growths))}" if others else "",
        )


def _size(stays: list[list[Event[Frames]]]) -> float:
    return stays[0][0].data.counters.get("nodes", 0)


def _loaded_between(run: Run, stays: list[list[Event[Frames]]]) -> list[str]:
    """Names the other scenes that were loaded between the stays.

    Their leaks would show in these counts too.
    """
    visits = run.visits[run.visit_at(stays[1][0].t) : run.visit_at(stays[-1][0].t) + 1]
    return sorted({short_name(visit.scene) for visit in visits if visit.scene != visits[0].scene})


def _heap(run: Run) -> list[Event[Frames]]:
    """Returns the heap's sizes just after a collection, if they were measured for long enough."""
    sizes = [event for event in run.of(Frames) if "heap_mb" in event.data.counters]
    return sizes if len(sizes) >= HEAP_PARTS and sizes[-1].t - sizes[0].t >= LEAST_HEAP_S else []


def _heap_growth(sizes: list[Event[Frames]]) -> Iterator[Sighting]:
    edges = [len(sizes) * part // HEAP_PARTS for part in range(HEAP_PARTS + 1)]
    parts = [sizes[start:end] for start, end in pairwise(edges)]
    if sizes and _steady_rise(parts, "heap_mb", LEAST_HEAP_RISE_MB):
        first, last = (event.data.counters["heap_mb"] for event in (parts[1][0], sizes[-1]))
        yield Sighting(
            severity="medium",
            title="The heap grows all the time",
            detail=f"After collections, it rose from {first:,.0f} MB to {last:,.0f} MB "
            f"in {sizes[-1].t - parts[1][0].t:.0f} s, and never levelled off.",
            events=[part[-1] for part in parts][::-1],
            key="heap",
            proven=True,
        )


def _stays(run: Run) -> dict[str, list[list[Event[Frames]]]]:
    """For each scene that was loaded often enough, the counters of each stay in it."""
    loads = Counter(visit.scene for visit in run.visits)
    if max(loads.values()) < LEAST_LOADS:
        return {}
    by_visit: dict[int, list[Event[Frames]]] = {}
    for event in run.of(Frames):
        visit = run.visit_at(event.t)
        # Just after a change, the old scene may not be freed yet.
        if (
            not _COUNTERS.isdisjoint(event.data.counters)
            and event.t - run.visits[visit].t > OLD_SCENE_FREED_S
        ):
            by_visit.setdefault(visit, []).append(event)
    stays: dict[str, list[list[Event[Frames]]]] = {}
    for visit, events in by_visit.items():
        stays.setdefault(run.visits[visit].scene, []).append(events)
    return {scene: loaded for scene, loaded in stays.items() if len(loaded) >= LEAST_LOADS}


def _steady_rise(stays: list[list[Event[Frames]]], counter: str, least: float) -> float:
    """Returns how much a counter steadily rises with each load, or 0.

    The lowest count of each stay is taken, since what the level spawns and frees again is no leak.
    """
    floors = [min(event.data.counters.get(counter, 0) for event in stay) for stay in stays[1:]]
    rises = [after - before for before, after in pairwise(floors)]
    usual = median(rises)
    return usual if usual >= least and min(rises) >= STEADY * usual else 0


NEED = Need(
    f"a level loaded {LEAST_LOADS} times, with memory counters", lambda run: bool(_stays(run) or _heap(run))
)
CHECK = Check("memory_leak", "Leaks", find, (NEED,), replay=AS_A_WHOLE)
