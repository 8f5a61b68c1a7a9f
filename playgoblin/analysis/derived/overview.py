"""The game as the bot met it over a night: its scenes and screens, and the inputs between them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from playgoblin.analysis.derived.arrivals import Place, RunPlaces
from playgoblin.analysis.derived.launches import run_of
from playgoblin.protocol.events import Event
from playgoblin.protocol.run import Run

MAX_PLACES = 300
MAX_ORIGINS = 20
MAX_INPUTS = 12
MAX_BUTTONS = 12
"""These keep memory flat, however many names a game makes up."""
FADED_SPREAD = 40
"""Of 255. A picture with less contrast is probably of a fade."""


class Thumbnail(NamedTuple):
    """A picture that could stand for a scene or screen. The best one sorts first."""

    is_faded: bool
    is_unsure: bool
    run: str
    t: float
    name: str


@dataclass
class PlaceMet:
    first: tuple[str, float]
    """The run that met it first, and when."""
    runs: set[str] = field(default_factory=set)
    thumbnail: Thumbnail | None = None
    buttons: list[str] = field(default_factory=list)
    origins: dict[Place | None, Counter[str]] = field(default_factory=dict)
    """For each place from which the bot came here, how often by which input."""


class Overview:
    """The scenes and screens that runs have met, and the inputs between them."""

    def __init__(self) -> None:
        self.places: dict[Place, PlaceMet] = {}
        self.is_cut_short = False
        self.screen_of: dict[tuple[str, int | None], Place] = {}
        """By run and `seq`, for those events of sightings that belong to a screen."""

    def add(self, run: Run, sighted: Iterable[Event[Any]]) -> None:
        visited = RunPlaces(run)
        for t, place, origin, by in visited.arrivals:
            if place not in self.places and len(self.places) >= MAX_PLACES:
                self.is_cut_short = True
                continue
            met = self.places.setdefault(place, PlaceMet((run.id, t)))
            if origin in met.origins or len(met.origins) < MAX_ORIGINS:
                inputs = met.origins.setdefault(origin, Counter())
                if by in inputs or len(inputs) < MAX_INPUTS:
                    inputs[by] += 1
        for place in self.places.keys() & {arrival.place for arrival in visited.arrivals}:
            self.places[place].runs.add(run_of(run.id))
        for place, label in visited.buttons:
            buttons = self.places[place].buttons if place in self.places else []
            if label not in buttons and len(buttons) < MAX_BUTTONS:
                buttons.append(label)
        self._add_pictures(run, visited)
        for event in sighted:
            if (place := visited.place_at(event)) != Place(event.scene):
                self.screen_of[run.id, event.seq] = place

    def _add_pictures(self, run: Run, visited: RunPlaces) -> None:
        for picture in run.pictures:
            place, is_sure = visited.shown_in(picture)
            if met := self.places.get(place):
                offered = Thumbnail(
                    picture.spread < FADED_SPREAD, not is_sure, run.id, picture.t, picture.name
                )
                met.thumbnail = min(met.thumbnail or offered, offered)
