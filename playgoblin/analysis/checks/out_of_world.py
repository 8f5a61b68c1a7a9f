"""The player left the level, and nothing brought them back."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from playgoblin.analysis.checks._shared import (
    in_scene,
)
from playgoblin.analysis.checks.base import Check, ReplayPolicy, Sighting, positions_or, where_it_showed
from playgoblin.analysis.derived.aim import RUN_UP_S, Aim, approach_to, first_near
from playgoblin.analysis.derived.falls import Descent, long_falls
from playgoblin.config import Config
from playgoblin.protocol.events import Event, Input, OutOfWorld, Pos, Text, Vec
from playgoblin.protocol.run import UNDER_A_FRAME_S, Run

FREE_FALL_M_PER_S = 15.0
LOOK_BACK_S = 30.0
RESCUE_S = 0.5
"""A press this soon after a fall's last sample is what ended it."""
REACTION_S = 0.5
"""Text that comes sooner after the take-off is no answer to the fall."""
BELOW_GROUND_M = 0.5
"""A point this far under the last ground is in the void."""
HOLE_M = 6
"""Falls this close are into one hole. The corners of a missing floor tile of 4 m lie 5.7 m apart."""

_WORDS = {
    "invalid_position": ("The player's position stopped being a number", "This was the last good position."),
    "through_ground": (
        "Fell through the floor",
        "Ground is drawn here, like solid ground elsewhere, but has no collision.",
    ),
    "left_level": ("Walked out of the level", "Nothing stopped the player at the edge of all that is drawn."),
    "off_navmesh": ("The player left the navigation mesh", "That may be by design, on a prop or a ledge."),
}
_FELL = "Fell out of the world"
_PROBES = {"through_ground": "hole", "left_level": "edge"}


def find(run: Run, config: Config) -> Iterator[Sighting]:
    for event in run.of(OutOfWorld):
        reason = event.data.reason
        title, detail = _WORDS.get(reason, (_FELL, "The place is the last ground stood on."))
        yield Sighting(
            severity="critical",
            title=f"{title} {in_scene(event.scene)}",
            detail=detail,
            events=[event],
            position=event.pos if reason in _WORDS else _last_ground(run, event),
            # A level with no fence is one fault, not one for each metre of its edge.
            key=f"{reason}|{event.scene}" if reason == "left_level" else "",
            radius_m=HOLE_M if reason == "through_ground" else 0,
            proven=reason != "off_navmesh",
            proven_by_repeats=2,
        )
    for fall in long_falls(run):
        yield from _judge(run, fall, config)


def _judge(run: Run, fall: Descent, config: Config) -> Iterator[Sighting]:
    takeoff, last = run.sample(fall.takeoff), run.sample(fall.last)
    ran_out = run.seconds - last.t < 1
    # The bot waits with nothing pressed, so a press just before the end is its own rescue.
    rescued = any(event.data.hold for event in run.between(Input, last.t - 1, last.t + RESCUE_S))
    endless = fall.seconds >= config.checks.fall_seconds
    if run.between(OutOfWorld, takeoff.t, last.t + 1) or not (ran_out or (endless and rescued)):
        return
    noticed = run.between(Text, takeoff.t + REACTION_S, last.t)
    if noticed and not ran_out:
        return
    remark = " The game showed new text meanwhile, which may be its game-over screen." if noticed else ""
    place = (
        "the last ground before the fall"
        if takeoff.data.grounded
        else "the first sighting: they never stood on ground"
    )
    yield Sighting(
        severity="critical",
        title=f"{_FELL} {in_scene(takeoff.scene)}",
        detail=f"The player fell {fall.depth_m:,.0f} m in {fall.seconds:.0f} s. "
        f"Nothing brought them back. The place is {place}.{remark}",
        events=[takeoff, last, *noticed[:1]],
        position=run.track.point(fall.edge),
        radius_m=HOLE_M,
        # A slow descent from a start in the air may be a parachute.
        proven=endless
        and not noticed
        and (takeoff.data.grounded or fall.depth_m / fall.seconds > FREE_FALL_M_PER_S),
    )


def _last_ground(run: Run, event: Event[OutOfWorld]) -> Vec | None:
    """Returns where the player left the ground.

    Protocol 1 writers often give a point in the void, which tells nobody where the hole is.
    """
    track = run.track
    span = track.span(event.t - LOOK_BACK_S, event.t - UNDER_A_FRAME_S)
    stood = np.flatnonzero(track.grounded[span] & (track.visit[span] == run.visit_at(event.t)))
    if not len(stood):
        return event.pos
    ground = track.point(span.start + int(stood[-1]))
    return event.pos if event.pos and event.pos[1] > ground[1] - BELOW_GROUND_M else ground


def _aim(run: Run, sighting: Sighting) -> Aim:
    event, place = sighting.events[0], sighting.position
    if isinstance(event.data, Pos):
        approach = approach_to(run, event.t, place, onward=run.position_at(event.t + 1))
        return replace(where_it_showed(run, sighting, 2), probe="fall", approach=approach, is_tested=True)
    if not (place and (probe := _PROBES.get(event.data.reason))):
        return where_it_showed(run, sighting)
    feet = run.player_in(event.scene).feet if probe == "hole" else (0, 0, 0)
    place = place[0] - feet[0], place[1] - feet[1], place[2] - feet[2]
    t, _ = first_near(run, event.t, place, (event.t - RUN_UP_S, event.t), 0)
    approach = approach_to(run, t, place, onward=run.position_at(t + 1) if probe == "edge" else None)
    end = approach.set_off if approach else t
    return Aim(
        probe=probe, t=t, approach=approach, tape_end=end, sure_until=end, is_tested=True, logs_verdict=True
    )


CHECK = Check(
    "out_of_world", "Falls out of the world", find, (positions_or(OutOfWorld),), replay=ReplayPolicy(aim=_aim)
)
