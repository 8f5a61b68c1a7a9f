"""Gathers a comparison's failures into one regression for each place."""

import math
from collections.abc import Iterator

from msgspec import Struct

from playgoblin.analysis.derived.words import one_line, plural, short_name
from playgoblin.perf.judge import Judged
from playgoblin.perf.places import ZONE_M, Hitch, Zone
from playgoblin.protocol.events import Vec

MOST_ZONES = 0.7
MAX_HITCHES = 20

_PARTS_OF_A_FRAME = ("over_budget", "update", "physics", "render", "gpu")


class Regression(Struct, frozen=True):
    kind: str
    """`slower`, `hitch`, or the id of a metric that has no place."""
    title: str
    detail: str
    scene: str
    position: Vec | None
    t: float


def in_words(judged: Judged) -> str:
    before, after = (amount(value, judged.unit) for value in (judged.base, judged.candidate))
    return f"{judged.name} went from {before} to {after}"


def amount(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    number = f"{value:,.0f}" if abs(value) >= 100 or value == round(value) else f"{value:.2f}"
    return number + (unit if unit in ("", "%", "/min") else f" {unit}")


def gather(
    whole: list[Judged], levels: dict[str, list[Judged]], zones: list[Zone], hitches: list[Hitch], scene: str
) -> Iterator[Regression]:
    """Yields each failure once, at the finest place that shows it."""
    told: set[tuple[str, str]] = set()
    for name in sorted({zone.scene for zone in zones}):
        in_scene = [zone for zone in zones if zone.scene == name]
        for regression, metrics in _slow_places(name, in_scene, levels.get(name, whole)):
            told |= {(part, _family(metric)) for part in (name, "") for metric in metrics}
            yield regression
    yield from map(_hitch, _by_place(hitches)[:MAX_HITCHES])
    for level, rows in [*levels.items(), ("", whole)]:
        failed: dict[str, list[Judged]] = {}
        for judged in rows:
            if judged.status == "fail" and (level, _family(judged.metric)) not in told:
                failed.setdefault(_family(judged.metric), []).append(judged)
        for family, members in failed.items():
            told.add(("", family))
            worst = _worst([zone for zone in zones if level in ("", zone.scene)], family)
            what = "Slower" if family == "frame_mean" else f"{members[0].name} is worse"
            yield Regression(
                family,
                f"{what} {_in(level) if level else 'over the whole run'}",
                ". ".join(map(in_words, members)) + ".",
                *((worst.scene, worst.position, worst.t) if worst else (level or scene, None, 0.0)),
            )


def _family(metric: str) -> str:
    """Returns the metric that stands for this one.

    Frame time and its parts rise together, and are one regression.
    """
    return "frame_mean" if metric.startswith("frame_") or metric in _PARTS_OF_A_FRAME else metric


def _by_place(hitches: list[Hitch]) -> list[list[Hitch]]:
    """Groups hitches by place, the worst first, both among the places and within each."""
    places: list[list[Hitch]] = []
    for hitch in sorted(hitches, key=lambda hitch: -hitch.candidate_ms):
        same = (place for place in places if _is_near(place[0], hitch))
        if place := next(same, None):
            place.append(hitch)
        else:
            places.append([hitch])
    return places


def _is_near(one: Hitch, other: Hitch) -> bool:
    if one.scene != other.scene or one.position is None or other.position is None:
        return False
    return math.dist(one.position, other.position) <= ZONE_M


def _hitch(place: list[Hitch]) -> Regression:
    hitch = place[0]
    again = f" It hitches there {len(place)} times in a run." if len(place) > 1 else ""
    causes = f" In it: {'; '.join(hitch.causes)}." if hitch.causes else ""
    took = f"{hitch.candidate_ms:g} ms or more in every run, and {hitch.base_ms:g} ms before"
    return Regression(
        "hitch",
        f"A new hitch of {hitch.candidate_ms:.0f} ms {_in(hitch.scene)}",
        f"Frame {hitch.frame} took {took}.{causes}{again}",
        hitch.scene,
        hitch.position,
        hitch.t,
    )


def _slow_places(scene: str, zones: list[Zone], level: list[Judged]) -> Iterator[tuple[Regression, set[str]]]:
    failing = [zone for zone in zones if _failures(zone)]
    slower = [zone for zone in zones if any(_is_past_margin(judged) for judged in zone.metrics)]
    is_everywhere = len(slower) > max(1, MOST_ZONES * len(zones))
    for patch in [failing] if failing and is_everywhere else _patches(failing):
        lead = _failures(patch[0])[0].metric
        worst = _worst(patch, lead) or patch[0]
        rows = [judged for judged in level if judged.status == "fail"] if is_everywhere else []
        rows = rows or _failures(worst)
        what = "More draw calls" if {judged.metric for judged in rows} == {"draw_calls"} else "Slower"
        title = (
            f"{what} all over {one_line(short_name(scene), 50)}"
            if is_everywhere
            else f"{what} at one place {_in(scene)}"
        )
        share = f"{plural(len(patch), 'zone')} of {len(zones)} failed; the place is the worst."
        detail = ". ".join([*map(in_words, rows), share])
        metrics = {judged.metric for zone in patch for judged in _failures(zone)}
        yield (
            Regression(
                "slower all over" if is_everywhere else "slower",
                title,
                detail,
                scene,
                worst.position,
                worst.t,
            ),
            metrics,
        )


def _failures(zone: Zone) -> list[Judged]:
    return [judged for judged in zone.metrics if judged.status == "fail"]


def _is_past_margin(judged: Judged) -> bool:
    return (judged.candidate or 0) - (judged.base or 0) >= (judged.margin or 0)


def _worst(zones: list[Zone], metric: str) -> Zone | None:
    rises = [
        ((j.candidate or 0) - (j.base or 0), -zone.t, zone)
        for zone in zones
        for j in zone.metrics
        if j.metric == metric
    ]
    return max(rises, key=lambda rise: rise[:2])[2] if rises else None


def _patches(zones: list[Zone]) -> list[list[Zone]]:
    """Groups the zones that touch."""
    patches: list[list[Zone]] = []
    for zone in zones:
        touching = [
            p
            for p in patches
            if any(max(abs(a - b) for a, b in zip(zone.cell, z.cell, strict=True)) <= 1 for z in p)
        ]
        patches = [patch for patch in patches if patch not in touching] + [
            [*(z for p in touching for z in p), zone]
        ]
    return patches


def _in(scene: str) -> str:
    return f"in {one_line(short_name(scene), 50)}"
