"""Wording and evidence that more than one check uses."""

from dataclasses import replace
from functools import lru_cache

from playgoblin.analysis.checks.base import TAPE_SLACK_S, ReplayPolicy, Sighting, where_it_showed
from playgoblin.analysis.derived.aim import RUN_UP_M, Aim, approach_to, first_near
from playgoblin.analysis.derived.words import one_line, short_name
from playgoblin.protocol.events import Escape, Event, Input, Picture, PlayerFound
from playgoblin.protocol.pictures import Screenshot
from playgoblin.protocol.run import Run

WEDGED_ROOM_M = 1.0
"""With less room than this the player is stuck; with more, trapped."""
AS_A_WHOLE = ReplayPolicy(shorten="never")
PAST_EVIDENCE_S = 0.1
"""A tape goes on this long after the last evidence, so that a replay logs that too."""


@lru_cache(256)
def in_scene(scene: str) -> str:
    return f"in {one_line(short_name(scene), 50)}"


def next_to(colliders: list[str]) -> str:
    names = [one_line(short_name(path), 30) for path in colliders[:2]]
    return f" against {' and '.join(names)}" if names else ""


def failed_escapes(run: Run) -> list[Event[Escape]]:
    return [event for event in run.of(Escape) if not event.data.escaped]


def escape_detail(escape: Escape) -> str:
    if escape.exhausted:
        return f"No way out in {escape.tries} tries, with moves that worked elsewhere."
    return f"No way out in {escape.tries} tries, but the test was not conclusive."


def picture_event(run: Run, picture: Screenshot) -> Event[Picture]:
    """The event that announced a picture, or a stand-in where the writer logs none."""
    logged = (
        event for event in run.between(Picture, picture.t - 1, picture.t + 1) if event.detail == picture.name
    )
    return next(
        logged, Event(0, picture.t, "picture", picture.name, None, Picture(), run.scene_at(picture.t))
    )


def through_the_evidence(run: Run, sighting: Sighting) -> Aim:
    """Aims a replay through all the evidence, for a fault that takes a stretch of play to show."""
    aim = where_it_showed(run, sighting)
    return replace(aim, tape_end=sighting.events[-1].t + PAST_EVIDENCE_S, sure_until=aim.t - 1)


def aim_at_escape(run: Run, sighting: Sighting) -> Aim:
    """Aims a replay at where the player fell in, which was well before the test's result."""
    escape = sighting.events[0]
    if not isinstance(escape.data, Escape):
        return through_the_evidence(run, sighting)
    t, place = first_near(run, escape.t, sighting.position, (sighting.moment - 1, escape.t), RUN_UP_M)
    approach = approach_to(run, t, place, from_a_rim=True)
    sure_until = min(approach.set_off if approach else t, sighting.moment - 1)
    aim = Aim(probe="escape", t=t, approach=approach, tape_end=t + TAPE_SLACK_S, sure_until=sure_until)
    return replace(aim, room_m=escape.data.room_m, is_tested=True, logs_verdict=True)


def aim_at_controls(run: Run, t: float, subject: str) -> Aim:
    """Aims the probe of the controls at where the run began to try keys in that scene."""
    arrived = run.visits[run.visit_at(t)].t
    keys = (e.t for e in run.of(Input) if e.t > arrived and e.data.hold not in ([], ["mouse:left"]))
    end = next(keys, t) if run.of(PlayerFound) else t
    return Aim(
        probe="controls",
        t=t,
        approach=None,
        tape_end=end,
        sure_until=arrived,
        subject=subject,
        is_tested=True,
    )
