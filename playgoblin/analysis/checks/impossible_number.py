"""The law that numbers make sense: one that the player sees goes below zero, above its maximum or to NaN."""

import math
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from playgoblin.analysis.checks._laws import by_its_tape
from playgoblin.analysis.checks.base import Check, Need, Sighting
from playgoblin.analysis.derived.laws.courses import (
    Course,
    Number,
    all_shown,
    as_evidence,
    courses_of,
    is_number,
)
from playgoblin.analysis.derived.laws.provisions import if_meant, is_handled, is_meant
from playgoblin.analysis.derived.variable_changes import spelled_value
from playgoblin.config import Config
from playgoblin.protocol.run import Run
from playgoblin.variables.names import SCREEN, split_name
from playgoblin.variables.scalars import encoded

LAW = "impossible_number"
NOTICED_S = 0.9
"""What is put right sooner is not seen."""
_MAXIMUM = re.compile(r"(?<![A-Za-z])max(?:imum)?_?(?=\w+$)|(?<=\w)_?max$", re.IGNORECASE)


class _Breach(NamedTuple):
    variable: Course
    t: float
    told: str
    reason: str
    is_proven: bool = True


def find(run: Run, config: Config) -> Iterator[Sighting]:
    keys = set()
    for variable, t, told, reason, is_proven in (
        *_below_zero(run),
        *_above_maximum(run),
        *_not_a_number(run),
    ):
        before = [value for _, value in variable.changes(0, t)][-1:] or [0]
        name, (old, new) = run.variables.shown(variable.name, [*before, variable.at(t)])
        if not is_meant(config, name) and name not in keys:
            keys.add(name)
            yield Sighting(
                severity="medium",
                title=f"`{name}` {told}, from {spelled_value(old)} to {spelled_value(new)}",
                detail=f"The player sees it. {reason} {if_meant(name)}",
                events=[as_evidence(run, variable, t)],
                position=run.position_at(t),
                key=name,
                proven=is_proven,
            )


def _below_zero(run: Run) -> Iterator[_Breach]:
    negative = {value for value in all_shown(run.variables) if is_number(value) and value < 0}
    columns = run.variables.columns.later_values
    held = (values for root in columns if negative and root != SCREEN for values in columns[root].values())
    if all(map(negative.isdisjoint, held)):
        return
    for variable in courses_of(run).variables:
        t = _first_seen(run, variable, lambda _, value: value < 0)
        if t is None or any(value % 1 for _, value in variable.changes()):
            continue
        if not is_handled(run, "signed", variable.path):
            is_floored = is_handled(run, "floored", variable.path)
            checked = "checks it against a lower limit, and" if is_floored else "gives it no lower limit, but"
            reason = f"The game's code {checked} nowhere expects less than zero."
            yield _Breach(variable, t, "goes below zero", reason, is_floored)


def _above_maximum(run: Run) -> Iterator[_Breach]:
    for holder, path, limit_path in _with_maximums(run):
        held = courses_of(run).of_holder[holder]
        if path not in held or limit_path not in held or is_handled(run, "overfilled", path):
            continue
        variable, limit = held[path], held[limit_path]
        # One that does not start full may be a score beside the best so far.
        if variable.values[0] != limit.values[0] or not limit.values[0]:
            continue

        def is_above(t: float, value: Number, limit: Course = limit) -> bool:
            return all(most is None or value > most > 0 for most in limit.around(t))

        if (t := _first_seen(run, variable, is_above)) is not None and (most := limit.at(t)):
            reason = "The game's code nowhere expects more than that."
            yield _Breach(variable, t, f"passes its maximum of {most:g}", reason)


def _not_a_number(run: Run) -> Iterator[_Breach]:
    """That is for a bar. A text that says NaN is a placeholder."""
    if encoded(math.nan) not in all_shown(run.variables):
        return
    courses = courses_of(run)
    bars = [shown for shown in courses.shown if any(math.isnan(value) for _, value in shown.changes())]
    for variable in courses.variables:
        t = next((t for t, value in variable.changes() if math.isnan(value)), None)
        if t is not None and courses.showing(variable.until(t)) in bars:
            yield _Breach(variable, t, "stops being a number", "No sum with it can come right again.")


def _first_seen(run: Run, variable: Course, is_wrong: Callable[[float, Number], bool]) -> float | None:
    """Finds when it first went wrong, stayed so, and was shown so."""
    began = None
    for index, (t, value) in enumerate(zip(variable.times, variable.values, strict=True)):
        if value is None or not is_wrong(t, value):
            began = None
        elif index == 0:
            return None
        elif t + variable.lasts(t, run.seconds) - (began := t if began is None else began) >= NOTICED_S:
            shown = courses_of(run).showing(variable)
            return began if shown and variable.at(began) in shown.around(began) else None
    return None


def _with_maximums(run: Run) -> Iterator[tuple[str, str, str]]:
    """Yields the holder, path and maximum's path of each number that has risen above its first value."""
    columns = run.variables.columns
    for root, changed in columns.later_values.items():
        holders = columns.holders.get(root, [])
        first = columns.first_values[holders[0]] if holders and root != SCREEN else {}
        for limit_path in (path for path in first if "max" in path.lower()):
            bare = _MAXIMUM.sub("", limit_path).lower()
            *outer, word = bare.split(".")
            names = {bare, *(".".join([*outer, f"{now}{word}"]) for now in ("current_", "current", "cur_"))}
            for path in (path for path in changed if path != limit_path and path.lower() in names):
                highest = max(filter(is_number, changed[path]), default=0)
                starts = ((holder, columns.first_values[holder].get(limit_path)) for holder in holders)
                yield from (
                    (one, path, limit_path) for one, most in starts if is_number(most) and most < highest
                )


def _why_untested(key: str, faulty: Run, replay: Run, config: Config) -> str:
    held = replay.variables.columns.held_at(*split_name(key))
    return "" if any(map(is_number, held)) else f"the game no longer has `{key}` there"


CHECK = Check(
    LAW,
    "Law: numbers make sense",
    find,
    (Need("variables", lambda run: bool(run.variables)),),
    is_a_law=True,
    replay=by_its_tape(2 * NOTICED_S, _why_untested),
)
