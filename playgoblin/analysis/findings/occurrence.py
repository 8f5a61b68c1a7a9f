"""A sighting with what it needs from its run, so that the run itself can be let go."""

from bisect import bisect_left
from collections.abc import Iterable
from operator import attrgetter
from typing import Any

import msgspec
from msgspec.structs import replace

from playgoblin.analysis.checks.base import Sighting
from playgoblin.analysis.derived.game_events import is_level_start
from playgoblin.analysis.derived.set_up import Doubt, SetUp
from playgoblin.analysis.derived.space import Axes
from playgoblin.analysis.derived.variable_changes import VariableChange
from playgoblin.analysis.derived.words import inputs_before, one_line
from playgoblin.analysis.findings.identity import Identity, digest
from playgoblin.analysis.findings.model import Evidence
from playgoblin.protocol.events import Event, Input
from playgoblin.protocol.files import PICTURES
from playgoblin.protocol.run import UNDER_A_FRAME_S, Run

PICTURE_WINDOW_S = 3.0

_LONG_FIELDS = ("stack", "log", "update_ms", "physics_ms", "render_ms", "gpu_ms", "draw_calls")
_LEVEL_START = (
    "It was only seen where the bot began directly in a scene, which may be the cause. "
    "If the game can begin there, list the scene under `[[start]]` to have this confirmed."
)
_TIME = attrgetter("t")

Precedence = tuple[bool, bool, str, float]


class Occurrence(msgspec.Struct):
    type: str
    sighting: Sighting
    run: str
    exploring: bool
    t: float
    scene: str
    axes: Axes
    inputs: list[str]
    pictures: list[tuple[float, str]]
    variables: list[VariableChange] = []
    """Only one that may lead its finding has them."""

    @property
    def merge_key(self) -> tuple[str, str, str] | None:
        """Occurrences with the same are one finding. Those with None are merged by their places."""
        sighting = self.sighting
        if sighting.key or sighting.position is None:
            return self.type, sighting.key or self.scene, sighting.variant
        return None

    @property
    def precedence(self) -> Precedence:
        """Of a finding's occurrences, the one with the least leads."""
        return not self.sighting.proven, not self.exploring, self.run, self.t

    @property
    def fingerprint(self) -> str:
        sighting = self.sighting
        is_placed = not sighting.key and sighting.position is not None
        return "" if is_placed else digest(f"{self.type}|{sighting.key or [self.scene, []]}")

    @property
    def identity(self) -> Identity:
        seen = self.sighting
        return Identity(self.type, self.fingerprint, seen.variant, self.scene, seen.position, seen.radius_m)

    @classmethod
    def each_of(cls, check_id: str, sightings: Iterable[Sighting], run: Run) -> list["Occurrence"]:
        set_up = SetUp(run)
        return [cls._of(check_id, sighting, run, set_up) for sighting in sightings]

    @classmethod
    def _of(cls, check_id: str, sighting: Sighting, run: Run, set_up: SetUp) -> "Occurrence":
        first = sighting.events[0]
        doubt = set_up.doubt(first, rests_on_pictures=bool(sighting.pictures))
        doubt = doubt or (Doubt(_LEVEL_START) if is_level_start(run) else None)
        is_doubtful = doubt is not None and not sighting.bot_fault
        if doubt and is_doubtful:
            sighting = replace(
                sighting,
                detail=f"{sighting.detail}\n{doubt.why}",
                bot_fault=doubt.is_bots_fault,
                proven=False,
                proven_by_repeats=0,
                proven_by_replays=False,
            )
        return cls(
            check_id,
            sighting,
            run.id,
            run.start.purpose == "explore" and not is_doubtful,
            first.t,
            sighting.scene or first.scene,
            Axes.of(run, first.scene),
            inputs_before(run, sighting.moment) if sighting.is_at_a_moment and run.of(Input) else [],
            _pictures(run, sighting) if sighting.is_at_a_moment and run.pictures else [],
        )

    def evidence(self) -> list[Evidence]:
        events = [event for event in self.sighting.events if event.seq or not self.pictures]
        return [
            *(Evidence("picture", self.run, t, f"{PICTURES}/{name}") for t, name in self.pictures),
            *(Evidence("event", self.run, event.t, _in_short(event), event.seq) for event in events),
            *(Evidence("log", self.run, self.t, one_line(line, 300)) for line in self.sighting.log[-30:]),
        ]


def _pictures(run: Run, sighting: Sighting) -> list[tuple[float, str]]:
    if sighting.pictures:
        return [(picture.t, picture.name) for picture in run.pictures if picture.name in sighting.pictures]
    t = sighting.events[0].t
    after = bisect_left(run.pictures, t - UNDER_A_FRAME_S, key=_TIME)
    # The first from that moment on shows the fault; one from before only shows the place.
    for picture in run.pictures[after : after + 1] + run.pictures[max(0, after - 1) : after]:
        if abs(picture.t - t) <= PICTURE_WINDOW_S and run.visit_at(picture.t) == run.visit_at(t):
            return [(picture.t, picture.name)]
    return []


def _in_short(event: Event[Any]) -> str:
    data = msgspec.to_builtins(event.data)
    data = data if isinstance(data, dict) else {"value": data}
    brief = {
        key: value for key, value in data.items() if key not in _LONG_FIELDS or not isinstance(value, list)
    }
    parts = [event.type, one_line(event.detail, 200), msgspec.json.encode(brief).decode() if brief else ""]
    return one_line(" ".join(parts), 400)
