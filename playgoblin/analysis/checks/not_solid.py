"""The law that what looks solid is solid: the player walks through a wall, or a body falls out for good."""

from collections.abc import Iterator

from playgoblin.analysis.checks._laws import by_probe
from playgoblin.analysis.checks._shared import in_scene
from playgoblin.analysis.checks.base import Check, Need, Sighting
from playgoblin.analysis.derived.game_events import LAW_START, start_name
from playgoblin.analysis.derived.laws.provisions import if_meant, is_meant
from playgoblin.analysis.derived.laws.readings import FELL, PASSED, steps_called, tests_of, thing_name, way_at
from playgoblin.analysis.derived.words import one_line
from playgoblin.config import Config
from playgoblin.protocol.events import Event, LawTested
from playgoblin.protocol.run import Run

LAW = "not_solid"
FALLS_M = 8.0
"""In each step of the watch."""


def find(run: Run, config: Config) -> Iterator[Sighting]:
    for event in tests_of(run, LAW):
        test = event.data
        if is_meant(config, name := thing_name(test.subject)):
            continue
        if PASSED in test.steps:
            yield _soft_wall(event, name)
        ways = [way_at(test.places.get(test.subject, ()), step) for step in steps_called(test, FELL)]
        if ways and all(way[1] < -FALLS_M for way in ways):
            yield _lost_body(event, name)


def _soft_wall(event: Event[LawTested], name: str) -> Sighting:
    solid = event.data.counts.get("solid", [0])[0]
    doubt = "A map may use one tile for both ground and wall. " if "tile" in event.data.counts else ""
    return Sighting(
        severity="medium",
        title=f"The player walks through `{name}` {in_scene(event.scene)}",
        detail=f"{event.data.subject} is drawn like {solid} others that are solid. {doubt}{if_meant(name)}",
        events=[event],
        position=event.pos,
        began=event.data.times[0],
        key=f"wall|{event.scene}|{name}",
        proven=not doubt,
    )


def _lost_body(event: Event[LawTested], name: str) -> Sighting:
    text = one_line(event.data.label, 60)
    effect = f"“{text}” still counts it." if text else "Nothing on screen counts it, so it may do no harm."
    return Sighting(
        severity="medium",
        title=f"`{name}` falls out of the level for good {in_scene(event.scene)}",
        detail=f"It had stood at this place, and is still falling far below. {effect} {if_meant(name)}",
        events=[event],
        position=event.pos,
        key=f"body|{event.scene}|{name}",
        proven=bool(text),
    )


def _was_walked(run: Run) -> bool:
    return bool(tests_of(run, LAW)) or (start_name(run) == LAW_START and len(run.track) > 0)


CHECK = Check(
    LAW,
    "Law: what looks solid is solid",
    find,
    (Need("a player that is steered in a run for the laws", _was_walked),),
    is_a_law=True,
    replay=by_probe(lambda test: "lost_body" if FELL in test.steps else "soft_wall", may_stray=True),
)
