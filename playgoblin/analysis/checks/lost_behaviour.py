"""What the last night met again and again is still in the project, and can no longer be brought about."""

from collections.abc import Iterator

from playgoblin.analysis.checks.base import Check, Need, ReplayPolicy, Sighting
from playgoblin.analysis.derived.behaviours import behaviours, is_beyond_chance
from playgoblin.analysis.derived.features import Feature, FeatureKind
from playgoblin.analysis.derived.words import one_line, plural
from playgoblin.config import Config
from playgoblin.protocol.events import OldWay
from playgoblin.protocol.run import Run

_TITLES: dict[FeatureKind, str] = {
    "scene": "{} can no longer be reached",
    "screen": "The screen {} can no longer be reached",
    "button": "The button {} no longer does anything",
    "action": "The action {} no longer does anything",
    "function": "{} no longer runs",
}
_CAUSES = {
    "unbound": "It had a key or button, and now has none.",
    "disconnected": "Its signal is no longer connected, and nothing else calls it.",
}


def find(run: Run, config: Config) -> Iterator[Sighting]:
    met = behaviours(run) if run.of(OldWay) else {}
    for event in run.of(OldWay):
        way, lost = event.data, Feature.from_key(event.detail)
        if event.detail in met or lost is None or lost.kind not in _TITLES:
            continue
        is_no_luck = is_beyond_chance(way.met_before, way.runs_before, way.fresh_runs)
        has_failed_twice = way.tried and way.fresh_runs > 0 and is_no_luck
        yield Sighting(
            severity="medium" if lost.kind in ("button", "function") else "high",
            title=_TITLES[lost.kind].format(one_line(way.label, 80)),
            detail=" ".join(filter(None, _sentences(way))),
            events=[event],
            key=event.detail,
            proven=not way.doubt and (bool(way.cause) or has_failed_twice),
            is_at_a_moment=way.tried,
            follows_from=[Feature("button", way.source).key if way.source else event.detail],
        )


def _sentences(way: OldWay) -> Iterator[str]:
    yield _CAUSES.get(way.cause, "")
    if way.met_before:
        before = f"{way.met_before} of {plural(way.runs_before, 'run')}"
        yield f"It worked in {before} before, and in none of {way.fresh_runs} now."
        yield "The tape that had led there no longer does." if way.tried else "No tape to it was kept."
    yield way.doubt
    if way.behind:
        yield f"Lost behind it: {', '.join(way.behind[:8])}."


def _has_an_earlier_build(run: Run) -> bool:
    return bool(run.of(OldWay) or (run.project and run.project.change))


CHECK = Check(
    "lost_behaviour",
    "Lost behaviour",
    find,
    (Need("an earlier night", _has_an_earlier_build),),
    is_wanted=lambda config: False,
    replay=ReplayPolicy(is_retested=True),
    is_once_a_night=True,
)
