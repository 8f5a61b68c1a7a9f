"""Finds the second new games of a run, and the shown numbers with which each began."""

from collections.abc import Iterator
from typing import NamedTuple

from playgoblin.analysis.derived.laws.courses import LAG_S, Course, Courses, Number, courses_of, follows
from playgoblin.analysis.derived.played import had_effect
from playgoblin.analysis.derived.vocabulary import BEGINS, RESUMES, words
from playgoblin.analysis.derived.words import without_instance_ids
from playgoblin.protocol.events import CLICK_S, Click, Event
from playgoblin.protocol.run import Run

OPENS_WITHIN_S = 6.0
"""Of the click. A fade or a countdown may come first."""
MAX_NEW_GAMES = 3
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


class NewGame(NamedTuple):
    first: Event[Click]
    again: Event[Click]
    openings: list[Opening]


def second_clicks(run: Run) -> list[tuple[Event[Click], Event[Click]]]:
    """Pairs the first click of a button that begins a game with each of its later ones."""
    firsts: dict[str, Event[Click]] = {}
    pairs = [
        (firsts.setdefault(without_instance_ids(click.data.path), click), click)
        for click in filter(_begins_a_game, run.of(Click))
    ]
    return [(first, again) for first, again in pairs if again.t - first.t > OPENS_WITHIN_S][:MAX_NEW_GAMES]


def new_games(run: Run) -> Iterator[NewGame]:
    for first, again in second_clicks(run):
        yield NewGame(
            first, again, list(_openings(run, courses_of(run), first.t - CLICK_S, again.t - CLICK_S))
        )


def _begins_a_game(click: Event[Click]) -> bool:
    said = set(words(click.detail))
    picks_a_level = any(word.isdigit() for word in said)
    return had_effect(click.data) and bool(said & BEGINS) and not (said & RESUMES or picks_a_level)


def _openings(run: Run, courses: Courses, first_t: float, again_t: float) -> Iterator[Opening]:
    lasting = [
        one
        for one in courses.variables
        if one.times[0] < first_t + OPENS_WITHIN_S and one.at(again_t) is not None
    ]
    for shown in courses.shown if lasting else ():
        first, again = _coming_into_view(shown, first_t), _coming_into_view(shown, again_t)
        if not (first and again) or run.scene_at(first[0]) != run.scene_at(again[0]):
            continue
        for variable in lasting:
            last = variable.at(again_t)
            is_alike = first[1] in variable.around(first[0]) and variable.at(again[0]) == again[1]
            if is_alike and last is not None and last != first[1] and follows(shown, variable):
                yield Opening(variable, shown, first[1], last, again[1], first[0], again[0])


def _coming_into_view(shown: Course, click_t: float) -> tuple[float, Number] | None:
    if shown.at(click_t - LAG_S / 10) is not None:
        return None
    return next(shown.changes(click_t, click_t + OPENS_WITHIN_S), None)
