"""The law that a new game is new: the second begins with a number that the first has left."""

import math
import re
from collections.abc import Iterator

from playgoblin.analysis.checks._laws import by_its_tape
from playgoblin.analysis.checks.base import Check, Need, Sighting, Twin
from playgoblin.analysis.derived.endings import announces_a_defeat, is_on_a_page_of_defeat
from playgoblin.analysis.derived.laws.courses import LAG_S, Course, as_evidence, courses_of, follows
from playgoblin.analysis.derived.laws.new_games import (
    SAME_PLACE_M,
    NewGame,
    Opening,
    new_games,
    second_clicks,
)
from playgoblin.analysis.derived.laws.provisions import if_meant, is_handled, is_meant
from playgoblin.analysis.derived.variable_changes import spelled_value
from playgoblin.analysis.derived.vocabulary import ANEW, STARTS_OVER, words
from playgoblin.analysis.derived.words import one_line
from playgoblin.config import Config
from playgoblin.protocol.events import CLICK_S, Click, PlayerLost, Text
from playgoblin.protocol.run import Run

LAW = "carried_over"
_OF_ALL_GAMES = re.compile(r"best|high|record|total|max|top", re.IGNORECASE)


def find(run: Run, config: Config) -> Iterator[Sighting]:
    keys = set()
    for game in new_games(run):
        carried = [one for one in game.openings if one.is_carried and not _is_to_last(run, game, one)]
        for opening in carried if carried and _begins_anew(run, game) else ():
            values = [opening.first, opening.last, opening.again]
            name, shown = run.variables.shown(opening.variable.name, values)
            first, last, again = map(spelled_value, shown)
            if is_meant(config, name) or name in keys:
                continue
            keys.add(name)
            doubt, label = _doubt(run, game, opening), one_line(game.clicks.again.detail, 40)
            yield Sighting(
                severity="medium",
                title=f"A new game keeps `{name}` from the last one",
                detail=f"The first game began with {first}, and ended with {last}. After “{label}”, the "
                f"second begins with {again}, though the rest is as new. {doubt}{if_meant(name)}",
                events=[
                    as_evidence(run, opening.variable, opening.again_t),
                    *filter(None, game.clicks[::-1]),
                ],
                twin=Twin(opening.first_t, "The first game"),
                key=name,
                cause=f"{LAW}|{label}",
                proven=not doubt,
            )


def _begins_anew(run: Run, game: NewGame) -> bool:
    """Whether anything is back at its start. A button called Play may only lead back into the game."""
    again_t, first_t, click = game.openings[0].again_t, game.openings[0].first_t, game.clicks.again
    for shown in courses_of(run).shown:
        left = [value for _, value in shown.changes(first_t, click.t - CLICK_S)]
        if left and left[-1] != shown.at(first_t) == shown.at(again_t) is not None:
            return True
    is_reloaded = run.visits[run.visit_at(again_t)].t >= click.t - CLICK_S - LAG_S / 10
    if is_reloaded and (ANEW | STARTS_OVER).intersection(words(click.detail)):
        return True
    began, left_at, now = (_place_from(run, first_t), _place_before(run, again_t), _place_from(run, again_t))
    return bool(began and left_at and now) and math.dist(began, now) < SAME_PLACE_M < math.dist(
        began, left_at
    )


def _place_from(run: Run, t: float) -> tuple[float, ...]:
    rows = run.track.span(t - LAG_S, t + 2 * LAG_S)
    return run.track.point(rows.start) if rows.start < rows.stop else ()


def _place_before(run: Run, t: float) -> tuple[float, ...]:
    rows = run.track.span(0, t - 2 * LAG_S)
    return run.track.point(rows.stop - 1) if rows.stop else ()


def _is_to_last(run: Run, game: NewGame, opening: Opening) -> bool:
    """Whether it counts the games, follows another number as a best score does, or is shown on a menu."""
    variable, courses = opening.variable, courses_of(run)
    if _counts_games(run, game, opening) or _OF_ALL_GAMES.search(variable.path):
        return True
    others = [other for other in courses.variables if other is not variable]
    if any(_echoes(variable, other, opening) for other in others):
        return True
    click_t = game.clicks.again.t - CLICK_S - LAG_S / 10
    return any(
        shown.at(click_t) == opening.last
        and shown.at(game.clicks.first_t - LAG_S / 10) == opening.first
        and not any(other.at(click_t) == opening.last and follows(shown, other) for other in others)
        for shown in courses.shown
    )


def _counts_games(run: Run, game: NewGame, opening: Opening) -> bool:
    """Whether it has changed by one in all, or by one at a time and only as a game or a life ended."""
    changes = list(opening.variable.changes(opening.first_t + LAG_S / 10, game.clicks.again.t))
    ends = [visit.t for visit in run.visits] + [event.t for event in run.of(PlayerLost)]
    ends += [text.t for text in run.of(Text) if announces_a_defeat(text.detail)]
    is_at_ends = all(any(abs(end - t) < 2 * LAG_S for end in ends) for t, _ in changes)
    gain = opening.last - opening.first
    return abs(gain) == 1 or (gain == len(changes) and is_at_ends)


def _echoes(variable: Course, other: Course, opening: Opening) -> bool:
    """Whether it only took values that the other had first, or gained what the other gained and then lost."""
    changes = list(variable.changes(opening.first_t + LAG_S / 10, opening.again_t))
    if not changes or any(other.at(t) is None and other.at(t - LAG_S) is None for t, _ in changes):
        return False
    if all(other.at(t - LAG_S) == value for t, value in changes):
        return True
    is_reset = other.at(opening.again_t) in (None, other.at(opening.first_t))
    return is_reset and all(
        _gain(variable, t) == _gain(other, t) or value == other.at(t) for t, value in changes
    )


def _gain(course: Course, t: float) -> float:
    return (course.at(t) or 0) - (course.at(math.nextafter(t, 0)) or 0)


def _doubt(run: Run, game: NewGame, opening: Opening) -> str:
    if is_handled(run, "saved", opening.variable.path):
        return "The game saves it, so it may be meant to last. "
    if opening.first != opening.variable.values[0]:
        return "The first game did not begin with its first value, so the button may only begin a level. "
    if ANEW.intersection(words(game.clicks.again.detail)):
        return ""
    if not _was_lost(run, game, opening):
        return "The first game was not lost, so the button may be meant to carry on. "
    if opening.last > opening.first and is_handled(run, "spent", opening.variable.path):
        return "The game lets the player spend it, so it may be meant to last. "
    has_some_left = 0 < opening.last < opening.first
    if game.clicks.is_a_restart and (has_some_left or opening.variable.is_a_clock):
        return "It may be meant to run on over several tries. "
    return ""


def _was_lost(run: Run, game: NewGame, opening: Opening) -> bool:
    since, until = opening.first_t + LAG_S, game.clicks.again.t
    return any(announces_a_defeat(text.detail) for text in run.between(Text, since, until)) or any(
        is_on_a_page_of_defeat(click.data.path) for click in run.between(Click, since, until + LAG_S / 10)
    )


def _why_untested(key: str, faulty: Run, replay: Run, config: Config) -> str:
    shown = {
        opening.shown.path
        for game in new_games(faulty)
        for opening in game.openings
        if opening.variable.name == key
    }
    is_there = any(opening.shown.path in shown for game in new_games(replay) for opening in game.openings)
    return "" if is_there else f"no second game was begun after `{key}` had changed"


CHECK = Check(
    LAW,
    "Law: a new game is new",
    find,
    (Need("a second new game in one run", lambda run: bool(run.variables and second_clicks(run))),),
    is_a_law=True,
    replay=by_its_tape(2 * LAG_S, _why_untested),
)
