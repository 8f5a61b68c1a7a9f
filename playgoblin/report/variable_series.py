"""A run's variables as lines to plot: thinned, but with their spikes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from msgspec import Struct

from playgoblin.analysis.derived.variable_changes import shortened
from playgoblin.protocol.variable_columns import VariableColumns
from playgoblin.protocol.variable_record import VariableRecord
from playgoblin.variables.names import joined, root_of
from playgoblin.variables.scalars import Scalar

MAX_POINTS = 400
"""Of one line. A plot is about twice as many pixels wide."""
MAX_LINES = 12
"""Of one variable: one for each holder."""
MAX_POINTS_OF_A_RUN = 100_000
_NULL = "null"
"""In a line, None stands for no variable at all."""


class PlotLine(Struct, array_like=True, gc=False):
    holder: str
    times: list[float]
    values: list[Scalar]
    """Each holds until the next. None is a gap."""


class Series(Struct, array_like=True, gc=False):
    holders: int
    """How many there were, which may be more than have a line."""
    is_thinned: bool
    lines: list[PlotLine]


_Points = list[Any]
"""A time, a value, a time, a value and so on."""
_Held = tuple[str, _Points]
"""A holder, and its points of one variable."""


def series_of(record: VariableRecord) -> dict[str, Series]:
    """Returns the lines of each variable, by its listed name. If not all fit, the longest are kept.

    Most of a game's variables keep one value, and those have no line.
    """
    by_name: dict[tuple[str, str], list[_Held]] = defaultdict(list)
    for holder, paths in _points(record).items():
        root = root_of(holder)
        for path, points in paths.items():
            by_name[root, path].append((holder, points))
    for (root, _), held in by_name.items():
        if len(held) > 1:
            held[:] = _as_one(root, held) or sorted(held, key=lambda each: -len(each[1]))
    scrubber, series, room = record.scrubber.variables, {}, MAX_POINTS_OF_A_RUN
    for (root, path), held in sorted(by_name.items(), key=lambda item: -len(item[1][0][1])):
        if room <= 0:
            break
        lines = [_line(scrubber.holder(holder), points) for holder, points in held[:MAX_LINES]]
        distinct = list({value for line in lines for value in line.values})
        name, scrubbed = record.shown(joined(root, path), distinct)
        if (shown := list(map(shortened, scrubbed))) != distinct:
            replaced = {old: new for old, new in zip(distinct, shown, strict=True) if old != new}
            for line in lines:
                line.values = [replaced.get(value, value) for value in line.values]
        room -= sum(len(line.values) for line in lines)
        series[name] = Series(len(held), len(held[0][1]) > 2 * MAX_POINTS, lines)
    return series


def _as_one(root: str, held: list[_Held]) -> list[_Held]:
    """Joins holders that took turns, as the players of several levels do. Returns nothing if two met."""
    for (_, earlier), (_, later) in pairwise(held):
        if earlier[-1] is not None or earlier[-2] > later[0]:
            return []
    return [(root, [part for _, points in held for part in points])]


def _line(holder: str, points: _Points) -> PlotLine:
    times, values = points[::2], points[1::2]
    if len(times) > MAX_POINTS:
        kept = _spikes(values)
        times, values = [times[index] for index in kept], [values[index] for index in kept]
    return PlotLine(holder, times, values)


def _points(record: VariableRecord) -> dict[str, dict[str, _Points]]:
    """Returns the points by holder and path."""
    points_of: dict[str, dict[str, _Points]] = defaultdict(lambda: defaultdict(list))
    varying = _varying(record.columns)
    for index, exact in enumerate(record.times):
        t, change = round(exact, 2), record.unscrubbed(index)
        for holder in change.gone:
            for points in points_of.get(holder, {}).values():
                points += t, None
        for holder, paths in change.unset.items():
            for path in points_of.get(holder, {}).keys() & paths:
                points_of[holder][path] += t, None
        for holder, values in change.set.items():
            if paths_wanted := varying.get(holder):
                held = points_of[holder]
                for path, value in values.items():
                    if path in paths_wanted:
                        held[path] += t, _NULL if value is None else value
    return points_of


def _varying(columns: VariableColumns) -> dict[str, set[str]]:
    """Returns each holder's paths that changed, or that differ between the holders of its root."""
    varying: dict[str, set[str]] = {}
    for root, holders in columns.holders.items():
        paths, first = set(columns.later_values[root]), columns.first_values[holders[0]]
        for holder in holders[1:]:
            paths.update(path for path, _ in columns.first_values[holder].items() - first.items())
        varying |= dict.fromkeys(holders, paths)
    return varying


def _spikes(values: Sequence[Any]) -> list[int]:
    """Returns the indexes to keep: both ends, and each stretch's least and most number and rarest other."""
    is_plain = set(map(type, values)) <= {int, float}
    counts = Counter(() if is_plain else values)
    kept_of_a_stretch = 2 if is_plain else 3
    size = -(-len(values) * kept_of_a_stretch // (MAX_POINTS - 2 * kept_of_a_stretch))
    kept = {0, len(values) - 1}
    for first in range(0, len(values), size):
        stretch = values[first : first + size]
        numbers = stretch if is_plain else [value for value in stretch if type(value) in (int, float)]
        chosen = [min(numbers), max(numbers)] if numbers else [stretch[-1]]
        if len(numbers) < len(stretch):
            others = (value for value in stretch if type(value) not in (int, float))
            chosen.append(min(others, key=counts.__getitem__))
        kept.update(first + stretch.index(value) for value in chosen)
    return sorted(kept)
