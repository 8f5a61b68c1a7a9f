"""A player was there for the whole run, and never went anywhere."""

from collections.abc import Iterator

import numpy as np

from playgoblin.analysis.checks._shared import (
    aim_at_controls,
    in_scene,
)
from playgoblin.analysis.checks.base import Check, Need, ReplayPolicy, Sighting
from playgoblin.analysis.derived.played import had_effect
from playgoblin.analysis.derived.space import Axes, all_to_map
from playgoblin.config import Config
from playgoblin.protocol.events import Click, Event, Input, Pos
from playgoblin.protocol.run import Run

MIN_SECONDS = 20.0
MIN_SPREAD_M = 1.0


def find(run: Run, config: Config) -> Iterator[Sighting]:
    track = run.track
    first, last = run.sample(0), run.sample(len(track) - 1)
    if all_to_map(Axes.of(run, first.scene).view, track.spread)[0, :2].max() >= MIN_SPREAD_M:
        return
    if run.records(Input) and not any(event.data.hold for event in run.of(Input)):
        return
    doubt = _doubt(run, first)
    yield Sighting(
        severity="critical",
        title=f"The player never moved {in_scene(first.scene)}",
        detail=f"It stayed within {MIN_SPREAD_M:.0f} m for {_seconds_on_ground(run):.0f} s. {doubt}".rstrip(),
        events=[last, first],
        position=last.pos,
        key=first.scene,
        proven=not doubt,
    )


def _doubt(run: Run, first: Event[Pos]) -> str:
    player = run.player_in(first.scene)
    if player.guessed:
        return "The bot had to guess which body is the player, and may not have got into play."
    if player.size is None and any(
        had_effect(click.data) for click in run.between(Click, first.t, run.seconds)
    ):
        return "It has no body, and the game goes on by its buttons, so it may not be meant to move."
    return ""


def _long_enough(run: Run) -> bool:
    return _seconds_on_ground(run) > MIN_SECONDS


def _seconds_on_ground(run: Run) -> float:
    t = run.track.t
    return float(np.minimum(t[1:] - t[:-1], 2)[run.track.grounded[1:]].sum())


REPLAY = ReplayPolicy(aim=lambda run, seen: aim_at_controls(run, seen.events[-1].t, ""))
CHECK = Check(
    "no_movement", "Movement", find, (Need("a player on the ground for 20 s", _long_enough),), replay=REPLAY
)
