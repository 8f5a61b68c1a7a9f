"""A run folder in memory. Whatever protocol it was written in, it has protocol 2's shape."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from playgoblin.protocol.code import Code, read_code
from playgoblin.protocol.events import (
    Data,
    Event,
    Frames,
    Input,
    PlayerFound,
    Pos,
    RunStart,
    Space,
    Variables,
    Vec,
)
from playgoblin.protocol.project import Project, read_project
from playgoblin.protocol.variable_record import VariableRecord

# A launch needs this module, and would wait a tenth of a second for numpy and Pillow.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from playgoblin.protocol.pictures import Screenshot

    Floats = NDArray[np.float64]
    Ints = NDArray[np.int64]
    Flags = NDArray[np.bool_]
else:
    Floats = Ints = Flags = Any

TAPE_FPS = 60

D = TypeVar("D", bound=Data)
UNDER_A_FRAME_S = 0.01
"""Moves the end of a span just past one moment, and not as far as the next frame."""

_TIME = attrgetter("t")
_USUAL_PLAYER = PlayerFound()


@dataclass(frozen=True)
class Track:
    """The player's positions, one row a sample."""

    seq: Ints
    t: Floats
    xyz: Floats
    grounded: Flags
    visit: Ints
    """Index into Run.visits."""

    def __len__(self) -> int:
        return len(self.t)

    @cached_property
    def spread(self) -> Floats:
        """How far the samples reach along each axis, as one row."""
        import numpy as np

        # Column by column is many times faster in numpy than along the first axis.
        return np.array([[axis.max() - axis.min() for axis in self.xyz.T]])

    def point(self, index: int) -> Vec:
        x, y, z = self.xyz[index].tolist()
        return x, y, z

    def span(self, start: float, end: float) -> slice:
        return slice(int(self.t.searchsorted(start)), int(self.t.searchsorted(end, "right")))


@dataclass(frozen=True)
class Visit:
    """One stay in a scene, from its load on."""

    scene: str
    t: float
    outer_scene: str = ""
    """The one that the game has loaded it into, as a level."""


@dataclass(frozen=True)
class Run:
    """What `read_run` returns. `id`, `folder`, `seconds`, `events`, `variables` and `problems` are public."""

    id: str
    folder: Path
    start: RunStart
    seconds: float
    events: list[Event[Any]]
    """In order of time, without `pos` and `variables_changed` events."""
    track: Track
    visits: list[Visit]
    pictures: "list[Screenshot]"
    problems: list[str]
    last_event: Event[Any]
    has_clip: bool
    variables: VariableRecord = field(default_factory=VariableRecord, compare=False)

    @cached_property
    def _by_type(self) -> dict[str, list[Event[Any]]]:
        grouped: dict[str, list[Event[Any]]] = defaultdict(list)
        for event in self.events:
            grouped[event.type].append(event)
        return grouped

    @cached_property
    def frame_batches(self) -> tuple[list[Event[Frames]], Floats, Floats]:
        """The batches that hold a frame, with the mean and the worst milliseconds of each."""
        import numpy as np

        events = [event for event in self.of(Frames) if event.data.ms]
        rows = [(sum(ms) / len(ms), max(ms)) for ms in [event.data.ms for event in events]]
        means, worst = np.array(rows).reshape(-1, 2).T.copy()
        return events, means, worst

    @cached_property
    def code(self) -> Code | None:
        """The outline of the game's code. It is read on first use, since few runs need it."""
        return read_code(self.folder)

    @cached_property
    def project(self) -> Project | None:
        return read_project(self.folder)

    def of(self, kind: type[D]) -> list[Event[D]]:
        return self._variable_events if kind is Variables else self._by_type.get(kind.TYPE, [])

    @cached_property
    def _variable_events(self) -> list[Event[Any]]:
        return [
            Event(line.seq, line.t, line.type, "", None, change, self.scene_at(line.t))
            for line, change in zip(self.variables.lines, self.variables.changes, strict=True)
        ]

    def named(self, *types: str) -> list[Event[Any]]:
        """The events of any of these types, which may be the game's own."""
        has_any = any(name in self._by_type for name in types)
        return [event for event in self.events if event.type in types] if has_any else []

    def between(self, kind: type[D], start: float, end: float) -> list[Event[D]]:
        events = self.of(kind)
        return events[bisect_left(events, start, key=_TIME) : bisect_right(events, end, key=_TIME)]

    def latest(self, kind: type[D], t: float, count: int) -> list[Event[D]]:
        events = self.of(kind)
        end = bisect_right(events, t, key=_TIME)
        return events[max(0, end - count) : end]

    def records(self, kind: type[Data]) -> bool:
        """Whether such an event would be here if there had been something to record."""
        return kind.TYPE in self.start.records or bool(self.variables if kind is Variables else self.of(kind))

    @property
    def has_tape(self) -> bool:
        """Whether its inputs can be played again, frame for frame."""
        return self.start.fixed_fps == TAPE_FPS and self.records(Input)

    def visit_at(self, t: float) -> int:
        return max(0, bisect_right(self.visits, t, key=_TIME) - 1)

    def scene_at(self, t: float) -> str:
        return self.visits[self.visit_at(t)].scene

    def position_at(self, t: float) -> Vec | None:
        """The last position known at that time, in the same scene."""
        index = int(self.track.t.searchsorted(t, "right")) - 1
        if index < 0 or self.track.visit[index] != self.visit_at(t):
            return None
        return self.track.point(index)

    def sample(self, index: int) -> Event[Pos]:
        """A row of the track as the event that it came from."""
        track = self.track
        data = Pos(grounded=bool(track.grounded[index]))
        scene = self.visits[track.visit[index]].scene
        return Event(int(track.seq[index]), float(track.t[index]), "pos", "", track.point(index), data, scene)

    @cached_property
    def _players(self) -> dict[str, PlayerFound]:
        return {event.scene: event.data for event in self.of(PlayerFound)}

    def player_in(self, scene: str) -> PlayerFound:
        return self._players.get(scene) or _USUAL_PLAYER

    def space_of(self, scene: str) -> Space:
        return self.player_in(scene).space or self.start.space
