"""The course of each number in a run's record, and the number on screen that shows it."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise
from typing import TypeGuard
from weakref import WeakKeyDictionary

from playgoblin.protocol.events import Event, Variables
from playgoblin.protocol.run import Run
from playgoblin.protocol.variable_columns import VariableColumns
from playgoblin.protocol.variable_record import VariableRecord
from playgoblin.variables.names import SCREEN, SIZE, joined, root_of
from playgoblin.variables.scalars import Scalar, decoded, encoded

LAG_S = 1.1
"""A label and its variable may be read so far apart."""
LEAST_AGREEMENT = 0.85
"""The share of their changes in which they must agree."""
MAX_COMPARED = 60
CLOCK_SLACK, LEAST_TICKS = 0.3, 4
ROUNDS_TO_AT_MOST = 2
"""Many a fraction, such as a direction, agrees with so small a label by rounding alone."""

Number = int | float


def is_number(value: Scalar) -> TypeGuard[Number]:
    return type(value) in (int, float)


def reads_as(value: Number | None, shown: Number | None) -> bool:
    """Whether a label may show that value so. It may round a fraction either way."""
    if value is None or shown is None:
        return False
    return value == shown or (isinstance(value, float) and value % 1 != 0 and abs(value - shown) < 1)


@dataclass(eq=False)
class Course:
    """One number of one holder. It is None while it is not there."""

    holder: str
    path: str
    times: list[float] = field(default_factory=list)
    values: list[Number | None] = field(default_factory=list)

    @property
    def name(self) -> str:
        return joined(root_of(self.holder), self.path)

    @property
    def is_a_clock(self) -> bool:
        """Whether it mostly changes by the seconds that pass, up or down."""
        ticks = [
            abs(abs(now - was) - (t - then)) < CLOCK_SLACK * (t - then)
            for (then, was), (t, now) in pairwise(islice(self.changes(), MAX_COMPARED))
        ]
        return sum(ticks) > max(LEAST_TICKS, len(ticks) / 2)

    def at(self, t: float) -> Number | None:
        index = bisect_right(self.times, t)
        return self.values[index - 1] if index else None

    def changes(self, start: float = 0, end: float = math.inf) -> Iterator[tuple[float, Number]]:
        """Yields each value that it took from the start until before the end."""
        for index in range(bisect_left(self.times, start), bisect_left(self.times, end)):
            if (value := self.values[index]) is not None:
                yield self.times[index], value

    def around(self, t: float) -> list[Number | None]:
        return [self.at(t - LAG_S), *(value for _, value in self.changes(t - LAG_S, t + LAG_S))]

    def lasts(self, t: float, end: float) -> float:
        """Measures for how long it stays as it is at that time, in a run that ends then."""
        index = bisect_right(self.times, t)
        return (self.times[index] if index < len(self.times) else end) - t

    def until(self, t: float) -> "Course":
        """Gives the same course, as if its holder had gone at that time."""
        index = bisect_left(self.times, t)
        return Course(self.holder, self.path, [*self.times[:index], t], [*self.values[:index], None])

    def add(self, t: float, value: Number | None) -> None:
        if self.times and self.times[-1] == t:
            del self.times[-1], self.values[-1]
        if (self.values[-1] if self.values else None) != value:
            self.times.append(t)
            self.values.append(value)


def all_shown(record: VariableRecord) -> list[Scalar]:
    """Lists every number that has been on screen, without decoding the record."""
    columns = record.columns
    later = (value for values in columns.later_values.get(SCREEN, {}).values() for value in values)
    return [*columns.first_values.get(SCREEN, {}).values(), *later]


class Courses:
    def __init__(self, record: VariableRecord) -> None:
        self.of_holder: defaultdict[str, dict[str, Course]] = defaultdict(dict)
        self._columns, self._paths = record.columns, dict[str, set[str]]()
        self._on_screen = set(filter(is_number, all_shown(record)))
        for index, t in enumerate(record.times):
            self._take(t, record.unscrubbed(index))
        self.shown = [course for path, course in self.of_holder.pop(SCREEN, {}).items() if SIZE not in path]

    @cached_property
    def variables(self) -> list[Course]:
        """Those that have changed."""
        courses = (course for paths in self.of_holder.values() for course in paths.values())
        return [course for course in courses if len({*course.values, None}) > 2]

    def showing(self, variable: Course) -> Course | None:
        """Finds the number on screen that follows a variable."""
        return next((shown for shown in self.shown if follows(shown, variable)), None)

    def _take(self, t: float, change: Variables) -> None:
        for holder in change.gone:
            for course in self.of_holder.get(holder, {}).values():
                course.add(t, None)
        for holder, paths in change.unset.items():
            for path in self.of_holder.get(holder, {}).keys() & {_steady(holder, path) for path in paths}:
                self.of_holder[holder][path].add(t, None)
        for holder, values in change.set.items():
            courses = self.of_holder[holder]
            for written_path in values if holder == SCREEN else self._followed(holder, values):
                path, value = _steady(holder, written_path), values[written_path]
                if is_number(value) or is_number(value := decoded(value)):
                    (courses.get(path) or courses.setdefault(path, Course(holder, path))).add(t, value)
                elif path in courses:
                    courses[path].add(t, None)

    def _followed(self, holder: str, values: Mapping[str, Scalar]) -> list[str]:
        """Picks the paths that may be shown, since there are many times more."""
        root = root_of(holder)
        if root not in self._paths:
            self._paths[root] = set(_may_be_shown(self._columns, root, self._on_screen))
        wanted = self._paths[root]
        return [path for path in values if path in wanted]


def _may_be_shown(columns: VariableColumns, root: str, on_screen: set[Number]) -> Iterator[str]:
    """Yields each path that has changed to a number that the screen has had, and each maximum."""
    for holder in columns.holders.get(root, [])[:1]:
        yield from (path for path in columns.first_values[holder] if "max" in path.lower())
    for path, values in columns.later_values.get(root, {}).items():
        numbers = (value for value in values[:MAX_COMPARED] if is_number(value))
        if any(not on_screen.isdisjoint((value, math.floor(value), math.ceil(value))) for value in numbers):
            yield path


def _steady(holder: str, path: str) -> str:
    """A label's first number keeps its name, whether or not others follow it."""
    return path.removesuffix("[0]") if holder == SCREEN else path


_KNOWN: WeakKeyDictionary[VariableRecord, Courses] = WeakKeyDictionary()


def courses_of(run: Run) -> Courses:
    """This decodes the whole record, so a check first looks for a sign that it will find something."""
    if run.variables not in _KNOWN:
        _KNOWN[run.variables] = Courses(run.variables)
    return _KNOWN[run.variables]


def follows(shown: Course, variable: Course) -> bool:
    """Whether each changes with the other, while both are there, through two values at least."""
    since = variable.times[0]
    agreed, doubts, is_telling = list[Number](), 0, False
    for t, value in list(shown.changes(since))[:MAX_COMPARED]:
        if variable.at(t) is not None:
            if any(reads_as(own, value) for own in variable.around(t)):
                agreed.append(value)
                is_telling |= abs(value) > ROUNDS_TO_AT_MOST or (value != 0 and value in variable.around(t))
            # A label may roll to its value, and may have its scene's own text until the first change.
            elif shown.lasts(t, math.inf) > LAG_S and value != shown.values[0]:
                doubts += 1
    if not is_telling or len(set(agreed)) < 2 or len(agreed) < LEAST_AGREEMENT * (len(agreed) + doubts):
        return False
    in_view = [(t, value) for t, value in variable.changes() if shown.at(t) is not None][:MAX_COMPARED]
    seen = sum(any(reads_as(value, own) for own in shown.around(t)) for t, value in in_view)
    return seen >= LEAST_AGREEMENT * len(in_view)


def as_evidence(run: Run, course: Course, t: float) -> Event[Variables]:
    """Makes an event of that variable alone, as it was last read by then."""
    record = run.variables
    index = max(0, bisect_right(record.times, t) - 1)
    change = Variables(
        record.unscrubbed(index).frame, set={course.holder: {course.path: encoded(course.at(t))}}
    )
    line = record.lines[index]
    return Event(line.seq, line.t, line.type, "", None, change, run.scene_at(line.t))
