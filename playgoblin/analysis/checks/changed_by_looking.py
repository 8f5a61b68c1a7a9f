"""The law that looking changes nothing: each opening of a bag, a map or a menu changes a number again."""

from collections.abc import Iterator
from itertools import pairwise

from playgoblin.analysis.checks._laws import by_probe, was_tested
from playgoblin.analysis.checks.base import Check, Sighting, Twin
from playgoblin.analysis.derived.laws.courses import Number
from playgoblin.analysis.derived.laws.provisions import if_meant, is_meant
from playgoblin.analysis.derived.laws.readings import (
    CLOSED,
    OPENED,
    WAITED,
    Row,
    is_a_button,
    shown_in,
    steps_called,
    tests_of,
    variables_in,
)
from playgoblin.analysis.derived.words import input_name, one_line
from playgoblin.config import Config
from playgoblin.protocol.events import LawTested
from playgoblin.protocol.run import Run

LAW = "changed_by_looking"
LEAST_LOOKS = 3
"""The first may mark something as seen. The looks and the waits between them differ in length."""


def find(run: Run, config: Config) -> Iterator[Sighting]:
    for event in tests_of(run, LAW):
        test = event.data
        if change := next((one for one in _changes(test) if not is_meant(config, one[0])), None):
            name, values = change
            subject = "the number of texts" if name == "texts" else f"`{name}`"
            is_clicked = is_a_button(test.subject)
            opener = f"“{one_line(test.label, 40)}”" if is_clicked else input_name(test.subject)
            yield Sighting(
                severity="medium",
                title=f"Each look at the screen that {opener} opens changes {subject}",
                detail=f"It went {' → '.join(f'{value:g}' for value in values)}, with no other input, and "
                f"stood still in between. {if_meant(name)}",
                events=[event],
                twin=Twin(test.times[min(steps_called(test, OPENED), default=0)], "The first look"),
                key=name,
                cause=f"{LAW}|{test.subject}",
                proven=True,
            )


def _changes(test: LawTested) -> Iterator[tuple[str, list[Number]]]:
    opened, closed = steps_called(test, OPENED), steps_called(test, CLOSED)
    shown = [
        (row.name, values)
        for row in shown_in(test)
        if (values := _in_even_steps(row, opened) or _in_even_steps(row, closed)) and _rests(row, test)
    ]
    strides = {values[1] - values[0] for _, values in shown}
    behind = [
        (row.name, values)
        for row in variables_in(test)
        if (values := _in_even_steps(row, closed)) and _rests(row, test) and values[1] - values[0] in strides
    ]
    yield from behind or shown
    # A list that is filled again without being emptied needs no variable.
    if (texts := _in_even_steps(Row("", list(test.counts.get("", ()))), opened)) and texts[1] > texts[0]:
        yield "texts", texts


def _in_even_steps(row: Row, steps: list[int]) -> list[Number]:
    """Gives its values at those steps, if each differs from the last by the same amount."""
    values = [value for step in steps if row.values and (value := row.values[step]) is not None]
    strides = {round(after - before, 6) for before, after in pairwise(values)}
    is_even = len(values) == len(steps) >= LEAST_LOOKS and len(strides) == 1 and 0 not in strides
    return values if is_even else []


def _rests(row: Row, test: LawTested) -> bool:
    return all(row.values[step] == row.values[step - 1] for step in steps_called(test, WAITED) if step)


CHECK = Check(
    LAW,
    "Law: looking changes nothing",
    find,
    (was_tested(LAW, "a screen that a key or a button opens"),),
    is_a_law=True,
    replay=by_probe(LAW),
)
