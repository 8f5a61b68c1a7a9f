"""Holds what a load shows in a new launch against what the launch before had saved."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from playgoblin.analysis.derived.laws.courses import LAG_S, Course, Number, courses_of, reads_as
from playgoblin.analysis.derived.options import is_of_settings
from playgoblin.analysis.derived.vocabulary import LOADS, SAVES, words
from playgoblin.analysis.derived.words import without_instance_ids
from playgoblin.protocol.events import CLICK_S, Click, Event
from playgoblin.protocol.files import last_launch_of
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import Run

IN_VIEW_WITHIN_S = 6.0
FILLED_IN_S = 0.3
"""A label may have its scene's own text for so long."""


class Carried(NamedTuple):
    """What became of one shown variable."""

    name: str
    at_start: Number
    saved: Number
    loaded: Number
    shown: Course
    """In the new launch."""
    t: float


class Relaunch(NamedTuple):
    load: Event[Click]
    saved_by: Event[Click]
    """In the launch before: the click that saved, or one that loaded as this one does."""
    kept: Carried
    """A variable that shows the save to have been loaded."""
    others: list[Carried]


def first_load(run: Run) -> Event[Click] | None:
    """Of a run that began with what another had saved."""
    loads = (click for click in run.of(Click) if LOADS.intersection(words(click.detail)))
    return next(loads, None) if run.start.started_from and last_launch_of(run.folder) else None


def relaunch_of(run: Run) -> Relaunch | None:
    load, folder = first_load(run), last_launch_of(run.folder)
    if load is None or folder is None or not run.variables:
        return None
    last = read_run(folder)
    variables: defaultdict[str, list[Course]] = defaultdict(list)
    for variable in courses_of(last).variables if last.variables else ():
        if label := courses_of(last).showing(variable):
            variables[label.path].append(variable)
    for click, t in reversed(list(_moments_saved(last, load))):
        fates = [
            fate
            for shown in courses_of(run).shown
            if (fate := _carried(variables.get(shown.path, []), t, shown, load.t - CLICK_S))
        ]
        if kept := next(
            (one for one in fates if reads_as(one.saved, one.loaded) and one.saved != one.at_start), None
        ):
            return Relaunch(load, click, kept, [one for one in fates if _stays(variables, one, kept, t)])
    return None


def _moments_saved(last: Run, load: Event[Click]) -> Iterator[tuple[Event[Click], float]]:
    for click in last.of(Click):
        if SAVES.intersection(words(click.detail)) and not is_of_settings(click.data.path):
            yield click, click.t - CLICK_S
        elif without_instance_ids(click.data.path) == without_instance_ids(load.data.path):
            views = (_in_view(shown, click.t - CLICK_S) for shown in courses_of(last).shown)
            if times := [view[0] for view in views if view]:
                yield click, max(times)


def _in_view(shown: Course, click_t: float) -> tuple[float, Number] | None:
    """Gives the first value that stays in a label, if the click brought that label up."""
    if shown.at(click_t - LAG_S / 10) is not None:
        return None
    return next(values_that_stay(shown, click_t, click_t + IN_VIEW_WITHIN_S), None)


def values_that_stay(
    shown: Course, start: float = 0, end: float = math.inf
) -> Iterator[tuple[float, Number]]:
    return ((t, value) for t, value in shown.changes(start, end) if shown.lasts(t, math.inf) > FILLED_IN_S)


def _carried(namesakes: list[Course], saved_t: float, shown: Course, load_t: float) -> Carried | None:
    variable = next((one for one in namesakes if one.at(saved_t) is not None), None)
    if variable is None or (view := _in_view(shown, load_t)) is None:
        return None
    at_start, saved = namesakes[0].values[0], variable.at(saved_t)
    if at_start is None or saved is None:
        return None
    return Carried(variable.name, at_start, saved, view[1], shown, view[0])


def _stays(variables: dict[str, list[Course]], fate: Carried, kept: Carried, saved_t: float) -> bool:
    """Whether no later save, of the game's own accord, can have held both as they were loaded."""
    later = (one for course in variables[fate.shown.path] for one in course.changes(saved_t + LAG_S / 10))
    return not any(
        value == fate.loaded != fate.saved
        and any(course.at(t + LAG_S) == kept.saved for course in variables[kept.shown.path])
        for t, value in later
    )
