"""Finds the best scores that a game has saved, and does not show in its next launch."""

import re
from collections.abc import Iterator

from playgoblin.analysis.derived.laws.courses import LAG_S, Course, courses_of, reads_as
from playgoblin.analysis.derived.laws.launches import Carried, values_that_stay
from playgoblin.analysis.derived.laws.provisions import functions_that
from playgoblin.protocol.events import CodeReached
from playgoblin.protocol.files import last_launch_of
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import Run

_OF_A_RECORD = re.compile(r"best|high|record", re.IGNORECASE)


def saved_records(run: Run) -> Iterator[Carried]:
    """Yields each as it first comes into view in this launch."""
    folder = last_launch_of(run.folder) if run.start.started_from and run.variables else None
    if folder is None:
        return
    last = read_run(folder)
    changed = last.variables.columns.later_values.values()
    if not any(_OF_A_RECORD.search(path) for paths in changed for path in paths):
        return
    for variable in courses_of(last).variables:
        if not (_OF_A_RECORD.search(variable.path) and _was_saved(run, last, variable)):
            continue
        numbers = [value for _, value in variable.changes()]
        if numbers[0] in numbers[1:]:
            continue  # It has been reset, and so may have been saved as it began.
        labels = {shown.path for shown in courses_of(last).shown if _shows(shown, variable)}
        for shown in courses_of(run).shown:
            if shown.path in labels and (view := next(values_that_stay(shown), None)):
                yield Carried(variable.name, numbers[0], numbers[-1], view[1], shown, view[0])


def _shows(shown: Course, variable: Course) -> bool:
    """A title's label is read only as it comes up, so it may never be seen to change."""
    views = list(values_that_stay(shown))
    is_alike = all(any(reads_as(own, value) for own in variable.around(t)) for t, value in views)
    return is_alike and len({value for _, value in views}) > 1


def _was_saved(run: Run, last: Run, variable: Course) -> bool:
    """Whether code that writes it to a file first ran once it had changed."""
    firsts = {function.statements[0].block for function in functions_that(run, "saved", variable.path)}
    later = last.between(CodeReached, variable.times[1] - LAG_S, last.seconds)
    return any(not firsts.isdisjoint(event.data.blocks) for event in later)
