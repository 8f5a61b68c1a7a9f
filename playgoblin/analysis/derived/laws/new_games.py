"""Finds the second new games of a run, and the shown numbers with which each began."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from playgoblin.analysis.derived.laws.courses import (
    LAG_S,
    MAX_COMPARED,
    Course,
    Courses,
    Number,
    courses_of,
    follows,
    reads_as,
)
from playgoblin.analysis.derived.played import had_effect
from playgoblin.analysis.derived.vocabulary import BEGINS, RESUMES, STARTS_OVER, words
from playgoblin.analysis.derived.words import without_instance_ids
from playgoblin.protocol.events import CLICK_S, Click, Event, SceneChange
from playgoblin.protocol.run import Run

OPENS_WITHIN_S = 6.0
"""Of the click. A fade or a countdown may come first."""
MAX_NEW_GAMES = 3
"""Of one button."""
SAME_PLACE_M = 1.0


class Opening(NamedTuple):
    """How one variable stood as each of two games came into view."""

    variable: Course
    shown: Course
    first: Number
    last: Number
    """As the first game left it."""
    again: Number
    first_t: float
    again_t: float

    @property
    def is_carried(self) -> bool:
        """Play may have changed it a little since the click, and a reset may wait for an animation."""
        soon = self.variable.changes(self.again_t, self.again_t + OPENS_WITHIN_S)
        values = (self.again, *(value for _, value in soon))
        return all(abs(value - self.last) < abs(value - self.first) for value in values)


class Clicks(NamedTuple):
    first: Event[Click] | None
    """None in a game that begins as it is launched."""
    again: Event[Click]

    @property
    def first_t(self) -> float:
        return self.first.t - CLICK_S if self.first else 0

    @property
    def is_a_restart(self) -> bool:
        """Whether another button began the second game, which may only begin a level anew."""
        return self.first is None or _path_of(self.first) != _path_of(self.again)


class NewGame(NamedTuple):
    clicks: Clicks
    openings: list[Opening]


def second_clicks(run: Run) -> list[Clicks]:
    """Pairs the click that began the first game with each later one that began a game."""
    firsts: dict[str, Event[Click]] = {}
    pairs = []
    for click in run.of(Click):
        said = set(words(click.detail))
        if not had_effect(click.data) or said & RESUMES or any(word.isdigit() for word in said):
            continue
        if said & STARTS_OVER:
            pairs += [Clicks(first, click) for first in firsts.values() or [None]]
        elif said & BEGINS:
            pairs.append(Clicks(firsts.setdefault(_path_of(click), click), click))
    later = [pair for pair in pairs if pair.again.t - CLICK_S - pair.first_t > OPENS_WITHIN_S]
    alike: dict[tuple[float, str], list[Clicks]] = {}
    for pair in later:
        alike.setdefault((pair.first_t, _path_of(pair.again)), []).append(pair)
    return [pair for some in alike.values() for pair in some[:MAX_NEW_GAMES]]


def new_games(run: Run) -> Iterator[NewGame]:
    for clicks in second_clicks(run):
        yield NewGame(clicks, list(_openings(run, courses_of(run), clicks.first_t, clicks.again.t - CLICK_S)))


def _path_of(click: Event[Click]) -> str:
    return without_instance_ids(click.data.path)


def _openings(run: Run, courses: Courses, first_t: float, again_t: float) -> Iterator[Opening]:
    lasting = [
        one
        for one in courses.variables
        if one.times[0] < first_t + OPENS_WITHIN_S and one.at(again_t) is not None
    ]
    views = {}
    for shown in courses.shown if lasting else ():
        began_t, now_t = _coming_into_view(run, shown, first_t), _coming_into_view(run, shown, again_t)
        if began_t is not None and now_t is not None and run.scene_at(began_t) == run.scene_at(now_t):
            views[shown] = began_t, now_t
    for shown in courses.shown if views else ():
        # A score may be shown only as a game ends.
        began_t, now_t = views.get(shown) or next(iter(views.values()))
        for variable in lasting:
            first, last, again = variable.at(began_t), variable.at(again_t), variable.at(now_t)
            if first is None or last is None or again is None or abs(last - first) < 1:
                continue
            if _is_in_view(shown, variable, now_t) and follows(shown, variable):
                yield Opening(variable, shown, first, last, again, began_t, now_t)


def _coming_into_view(run: Run, shown: Course, click_t: float) -> float | None:
    """Finds when the click brought a label up. One that stays up is read after the load, if there is one."""
    if shown.at(click_t - LAG_S / 10) is None:
        return next((t for t, _ in shown.changes(click_t, click_t + OPENS_WITHIN_S)), None)
    loads = run.between(SceneChange, click_t, click_t + OPENS_WITHIN_S)
    t = (loads[-1].t if loads else click_t) + LAG_S
    return None if shown.at(t) is None else t


def _is_in_view(shown: Course, variable: Course, since: float) -> bool:
    """A label may keep its scene's own text until the variable next changes."""
    views = [(since, shown.at(since)), *islice(shown.changes(since), MAX_COMPARED)]
    return any(reads_as(value, seen) for t, seen in views for value in variable.around(t))
