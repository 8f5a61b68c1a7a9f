"""A run's variables as lines to plot: thinned, but with their spikes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nlargest
from typing import Any

from msgspec import Struct

from playgoblin.analysis.derived.variable_changes import shortened
from playgoblin.protocol.variable_record import VariableRecord
from playgoblin.variables.names import joined, root_of
from playgoblin.variables.values import Scalar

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


def series_of(record: VariableRecord) -> dict[str, Series]:
    """Returns the lines of each variable, by its listed name. If not all fit, the longest are kept."""
    by_name: dict[tuple[str, str], list[tuple[str, _Points]]] = defaultdict(list)
    points_of, gone_at = _points(record)
    for holder, paths in points_of.items():
        root = root_of(holder)
        for path, points in paths.items():
            by_name[root, path].append((holder, points))
    scrubber, series, room = record.scrubber.variables, {}, MAX_POINTS_OF_A_RUN
    for (root, path), held in sorted(by_name.items(), key=lambda item: -sum(len(p) for _, p in item[1])):
        if room <= 0:
            break
        lines, is_thinned = [], False
        for holder, points in nlargest(MAX_LINES, held, key=lambda each: len(each[1])):
            times, values = points[::2], points[1::2]
            if len(times) > MAX_POINTS:
                kept, is_thinned = _spikes(values), True
                times, values = [times[index] for index in kept], [values[index] for index in kept]
            values = list(map(shortened, scrubber.shown(joined(holder, path), values)[1]))
            if holder in gone_at:
                times, values = [*times, gone_at[holder]], [*values, None]
            lines.append(PlotLine(scrubber.name(holder), times, values))
            room -= len(times)
        series[scrubber.name(joined(root, path))] = Series(len(held), is_thinned, lines)
    return series


def _points(record: VariableRecord) -> tuple[dict[str, dict[str, _Points]], dict[str, float]]:
    """Returns the points by holder and path, and when each holder went."""
    points_of: dict[str, dict[str, _Points]] = defaultdict(lambda: defaultdict(list))
    gone_at: dict[str, float] = {}
    for exact, change in zip(record.times, record.unscrubbed, strict=True):
        t = round(exact, 2)
        gone_at.update(dict.fromkeys(change.gone, t))
        for holder, paths in change.unset.items():
            for path in points_of[holder].keys() & paths:
                points_of[holder][path] += t, None
        for holder, values in change.set.items():
            points = points_of[holder]
            for path, value in values.items():
                points[path] += t, _NULL if value is None else value
    return points_of, gone_at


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
