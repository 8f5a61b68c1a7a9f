"""The scenes and screens of one run: when it came to each, by which input, and what shows them."""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import Any, NamedTuple

from playgoblin.analysis.derived.played import had_effect
from playgoblin.analysis.derived.words import (
    click_after,
    input_name,
    one_line,
    short_name,
    without_instance_ids,
)
from playgoblin.protocol.events import CLICK_S, Click, Event, Input, Learned, SceneMet, Text
from playgoblin.protocol.pictures import Screenshot
from playgoblin.protocol.run import UNDER_A_FRAME_S, Run

SEEN_AFTER_S = 0.6
"""A writer logs a screen or a text up to this long after it came up."""
WITH_THE_SCENE_S = 1.0
"""What is on screen this soon after a load came with it."""
TOGETHER_S = 0.3
"""Texts that are logged this close in time came up together."""
CAUSE_S = 3.0
"""How long a fade or a load may come between an input and what it leads to."""
WALKING_CAUSE_S = 1.0
"""The same for a player who walks, and so has another way to get somewhere."""
STILL_THERE_S = 10.0
"""For so long a screen is taken to stay up, if nothing is pressed."""
MAX_REPEATS = 3
"""A run may go to and fro between two scenes hundreds of times, and the first few tell how."""
MAX_INPUTS_BACK = 30
MAX_LABEL = 32
BEFORE_CLICK_S = 0.1
"""A press within this time before a click is that click."""

AT_THE_START, STARTED_HERE = "The game starts", "The bot was started here"
WITH_THE_SCENE, NO_INPUT, UNCLEAR = "Comes with it", "No input", "One of several inputs"

_LAYOUT = re.compile(
    r"|@.*|.*Container\d*|(root|Control|Panel|Canvas|Content|Buttons|body|div|span|ul|li|nav)\d*", re.I
)
"""The names of nodes that only lay others out."""
_TIME = attrgetter("t")


class Place(NamedTuple):
    path: str
    """The scene, or the screen's own file."""
    panel: str = ""
    """For a screen with no file of its own, the node in that scene that holds its buttons."""


class Arrival(NamedTuple):
    t: float
    place: Place
    origin: Place | None
    """None where the run began."""
    by: str
    """The input, in a player's words."""


class RunPlaces:
    """The scenes and screens of one run, and how it arrived at each.

    Only a screen's first showing is logged, so a run arrives at each screen once.
    """

    def __init__(self, run: Run) -> None:
        self._run = run
        self.scenes = {Place(visit.scene) for visit in run.visits}
        self._loaded = {event.detail: event.t for event in reversed(run.of(SceneMet))}
        self._shown = {Place(e.detail): e.t for e in reversed(run.of(SceneMet)) if e.data.is_screen}
        screens = sorted(self._shown.keys() - self.scenes)
        self._by_name = {_letters(short_name(screen.path).partition(".")[0]): screen for screen in screens}
        texts = run.of(Text) if run.of(Click) else []
        self._texts = {(text.scene, _panel_of(text.data.path)): text.t for text in reversed(texts)}
        controls = [event.data for event in run.of(Learned)]
        self._moves = {name for learned in controls for name in (*learned.moves.values(), learned.jump)}
        one_of_each = {(click.scene, click.data.path): click for click in reversed(run.of(Click))}
        self._clicks = [(self._place_of(click), click) for click in reversed(one_of_each.values())]
        self.buttons = [(place, _label(click)) for place, click in self._clicks]
        for place, _ in self.buttons:
            if place not in self.scenes:
                self._shown.setdefault(place, self._texts[place] if place.panel else self._loaded[place.path])

    @cached_property
    def arrivals(self) -> list[Arrival]:
        return sorted([*self._scene_arrivals(), *self._screen_arrivals()], key=_TIME)

    def screens(self) -> dict[Place, set[str]]:
        """Returns the screens, with the labels that were clicked on each.

        A scene with no player counts too.
        """
        screens = {place: set[str]() for place in self._shown}
        for place, click in self._clicks:
            if place in screens or self._run.position_at(click.t - CLICK_S) is None:
                screens.setdefault(place, set()).add(_label(click))
        return screens

    def place_at(self, event: Event[Any]) -> Place:
        """The screen that an event belongs to, as far as that is known, or else its scene."""
        if isinstance(event.data, Click):
            return self._place_of(event)
        if path := getattr(event.data, "path", ""):
            panel = self._whole_panel(event.scene, path)
            return self._named_in(path) or (panel if panel in self._shown else Place(event.scene))
        click = self._click_before(event.t, self._run.visits[self._run.visit_at(event.t)].t)
        return self._place_of(click) if click else Place(event.scene)

    def shown_in(self, picture: Screenshot) -> tuple[Place, bool]:
        """Returns what a picture shows, and whether that is sure: a screen may cover the scene."""
        t, run = picture.t, self._run
        if index := bisect_right(self.arrivals, t, key=_TIME):
            last = self.arrivals[index - 1]
            is_recent = t - last.t <= STILL_THERE_S and run.visit_at(last.t) == run.visit_at(t)
            if is_recent and all(name in self._moves for _, name in self._presses(last.t, t)):
                return (last.origin if last.origin and last.by == WITH_THE_SCENE else last.place), True
        for click in run.between(Click, t, t + CLICK_S + WITH_THE_SCENE_S)[:1]:
            pressed = click.t - CLICK_S
            is_unchanged = (
                not had_effect(click.data)
                if pressed < t
                else not any(self._presses(t, pressed - BEFORE_CLICK_S))
            )
            if is_unchanged and not click.data.behind_dialog and run.visit_at(pressed) == run.visit_at(t):
                return self._place_of(click), True
        return Place(run.scene_at(t)), False

    def _scene_arrivals(self) -> Iterator[Arrival]:
        visits, start = self._run.visits, self._run.start.started_from
        yield Arrival(
            0, Place(visits[0].scene), None, STARTED_HERE if start and start.scene else AT_THE_START
        )
        taken = Counter[tuple[str, str]]()
        for left, visit in pairwise(visits):
            if visit.scene != left.scene and taken[left.scene, visit.scene] < MAX_REPEATS:
                taken[left.scene, visit.scene] += 1
                origin, by = self._cause(visit.t, left.t, Place(left.scene))
                yield Arrival(
                    visit.t, Place(visit.scene), Place(left.scene) if origin in self.scenes else origin, by
                )

    def _screen_arrivals(self) -> Iterator[Arrival]:
        for place, t in sorted(self._shown.items()):
            if place not in self.scenes:
                visit = self._run.visits[self._run.visit_at(t)]
                origin, by = self._cause(t, visit.t, scene := Place(visit.scene))
                if t - visit.t <= WITH_THE_SCENE_S and origin == scene:
                    by = WITH_THE_SCENE
                elif self._has_several_inputs(t - SEEN_AFTER_S, t):
                    origin, by = scene, UNCLEAR
                yield Arrival(t, place, scene if origin == place else origin, by)

    def _cause(self, t: float, loaded: float, scene: Place) -> tuple[Place, str]:
        """Where the bot was, and what it did, just before something came up in a scene."""
        run = self._run
        if click := self._click_before(t, loaded):
            return self._place_of(click), f"Click “{_label(click)}”"
        recent = run.latest(Input, t - WALKING_CAUSE_S, 1) + run.between(Input, t - WALKING_CAUSE_S, t)
        is_walking = run.position_at(t - UNDER_A_FRAME_S) and any(
            self._moves.intersection(e.data.hold) for e in recent
        )
        for pressed, name in self._presses(max(loaded, t - (WALKING_CAUSE_S if is_walking else CAUSE_S)), t):
            if name == "mouse:left":
                click = click_after(run, pressed)
                return (self._place_of(click), f"Click “{_label(click)}”") if click else (scene, "Click")
            if not (is_walking and name in self._moves):
                return scene, f"Press {one_line(input_name(name), MAX_LABEL)}"
        return scene, "Walk" if is_walking else NO_INPUT

    def _click_before(self, t: float, loaded: float) -> Event[Click] | None:
        """The last click with an effect that was pressed just before, and since the scene loaded."""
        clicks = self._run.between(
            Click, max(t - SEEN_AFTER_S, loaded + CLICK_S), t + CLICK_S + UNDER_A_FRAME_S
        )
        return next((click for click in reversed(clicks) if had_effect(click.data)), None)

    def _has_several_inputs(self, start: float, end: float) -> bool:
        """Whether several inputs came in that span.

        A double click is one, unless the pointer moved in between.
        """
        presses = [(t, name) for t, name in self._presses(start, end) if name not in self._moves]
        if len(presses) < 2:
            return False
        between = self._run.between(Input, presses[-1][0] + 0.001, presses[0][0])
        return len({name for _, name in presses}) > 1 or any(event.data.pointer for event in between)

    def _presses(self, start: float, end: float) -> Iterator[tuple[float, str]]:
        """What was newly pressed, the latest first."""
        inputs = self._run.latest(Input, end, MAX_INPUTS_BACK)
        for index in reversed(range(len(inputs))):
            if (event := inputs[index]).t < start:
                return
            held = inputs[index - 1].data.hold if index else ()
            yield from ((event.t, name) for name in event.data.hold if name not in held)

    def _place_of(self, click: Event[Click]) -> Place:
        # A click is logged after its effect, which may have been to load another scene.
        scene, file = self._run.scene_at(click.t - CLICK_S), click.data.source.rpartition(":")[0]
        if file != scene and file in self._loaded:
            return Place(file)
        if named := self._named_in(click.data.path):
            return named
        panel = self._whole_panel(scene, click.data.path)
        t = self._texts.get(panel)
        is_later = t is not None and t - self._run.visits[self._run.visit_at(t)].t > WITH_THE_SCENE_S
        return panel if panel.panel and is_later else Place(scene)

    def _whole_panel(self, scene: str, path: str) -> Place:
        """The outermost panel above a node that came up with the nearest. A row of a menu is no screen."""
        whole = above = _panel_of(path)
        t = self._texts.get((scene, whole))
        while t is not None and (above := _panel_of(above)):
            if abs(self._texts.get((scene, above), math.inf) - t) <= TOGETHER_S:
                whole = above
        return Place(scene, whole)

    def _named_in(self, path: str) -> Place | None:
        """The nearest screen above a node. A scene file's root node is usually named after it."""
        names = reversed(path.split("/")[:-1]) if self._by_name else ()
        return next(filter(None, (self._by_name.get(_letters(name)) for name in names)), None)


@lru_cache(maxsize=4096)
def _panel_of(path: str) -> str:
    """The nearest node above that has a name of its own."""
    names = path.split("/")[:-1]
    while names and _LAYOUT.fullmatch(names[-1]):
        names.pop()
    return "/".join(names)


def _letters(name: str) -> str:
    return name.replace("_", "").replace("-", "").lower()


def _label(click: Event[Click]) -> str:
    """Returns a button's name. A button that shows only a number or a sign goes by its node's name."""
    has_words = any(map(str.isalpha, click.detail[:200]))
    name = without_instance_ids(short_name(click.data.path))
    return one_line(click.detail if has_words else name or click.detail, MAX_LABEL)
