"""What worked on an earlier build is still in the project, and can no longer be brought about."""

import json
from collections.abc import Iterator

from playgoblin.analysis.checks.base import Check, Need, ReplayPolicy, Sighting
from playgoblin.analysis.derived.behaviours import behaviours, is_beyond_chance
from playgoblin.analysis.derived.features import Feature, FeatureKind
from playgoblin.analysis.derived.words import input_name, one_line, plural
from playgoblin.config import Config
from playgoblin.protocol.events import Event, LostEffect, OldWay
from playgoblin.protocol.run import TAPE_FPS, Run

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
    yield from _lost_ways(run)
    yield from map(_lost_effect, run.of(LostEffect))


def key_of_effect(control: str) -> str:
    """It is not the feature's own key, since the input may still work elsewhere."""
    return f"effect|{control}"


def _lost_ways(run: Run) -> Iterator[Sighting]:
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
            follows_from=[Feature("button", way.source).key if way.source else _cause_of(lost)],
        )


def _cause_of(lost: Feature) -> str:
    """An action is one cause, whichever scripts read it."""
    return Feature("action", lost.name).key if lost.kind == "action" else lost.key


def _lost_effect(event: Event[LostEffect]) -> Sighting:
    lost, name = event.data, input_name(event.data.input)
    if lost.button:
        title, causes = _TITLES["button"].format(f"“{one_line(lost.button, 80)}”"), [event.detail]
    else:
        causes = [Feature("action", action).key for action in lost.actions]
        title = f"Pressing {one_line(name, 40)} no longer does anything"
        if len(lost.actions) == 1:
            title = _TITLES["action"].format(f"“{one_line(lost.actions[0], 80)}”")
    variable = one_line(lost.variable, 120)
    old, new = (one_line(json.dumps(value, ensure_ascii=False), 80) for value in (lost.old, lost.new))
    sentences = (
        f"On the old build, {'a click' if lost.button else f'pressing {name}'} made {variable} {old}.",
        f"Now it is {new}, and the game plays the same with the input as without it, even on a second try.",
        f"Changed: {lost.changed.rpartition('/')[2]}." if lost.changed else "",
        lost.doubt,
    )
    return Sighting(
        severity="medium" if lost.button else "high",
        title=title,
        detail=" ".join(filter(None, sentences)),
        events=[event],
        began=lost.effect_frame / TAPE_FPS,
        scene=lost.scene,
        key=key_of_effect(event.detail),
        proven=not lost.doubt,
        cause=causes[0] if causes else "",
        other_causes=causes[1:],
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
    return bool(run.of(OldWay) or run.of(LostEffect) or (run.project and run.project.change))


CHECK = Check(
    "lost_behaviour",
    "Lost behaviour",
    find,
    (Need("an earlier night", _has_an_earlier_build),),
    is_wanted=lambda config: False,
    replay=ReplayPolicy(is_retested=True),
    is_once_a_night=True,
)
