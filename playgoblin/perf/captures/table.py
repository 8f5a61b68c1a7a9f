"""The rows of a CSV capture, by column name."""

import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from playgoblin.errors import GoblinError
from playgoblin.protocol.run import Floats

_MISSING = {"", "na", "n/a", "-"}


def separator_of(header: str) -> str:
    """Returns the columns' separator. A spreadsheet that writes decimal commas separates with semicolons."""
    return max(",;\t", key=header.count)


def names_in(header: str) -> list[str]:
    return [name.strip().strip('"').strip().lower() for name in header.split(separator_of(header))]


class Table:
    def __init__(self, path: Path, header: str, lines: Sequence[str], first_line: int) -> None:
        self._path = path
        self._first_line = first_line
        self._names = names_in(header)
        try:
            self._rows = list(csv.reader(lines, delimiter=separator_of(header), skipinitialspace=True))
        except csv.Error as error:
            raise GoblinError(f"{path} is not valid CSV: {error}") from None
        for number, row in enumerate(self._rows, first_line):
            if any(row[len(self._names) :]):
                raise GoblinError(
                    f"{path}:{number} has more fields than its header; were decimal commas written?"
                )

    def has(self, name: str) -> bool:
        return name in self._names

    def texts(self, name: str) -> list[str]:
        at = self._names.index(name) if self.has(name) else len(self._names)
        return [row[at].strip() if at < len(row) else "" for row in self._rows]

    def first(self, *names: str) -> str:
        return next(
            (text for name in names for text in self.texts(name)[:1] if text.lower() not in _MISSING), ""
        )

    def numbers(self, *names: str) -> Floats:
        """Returns the numbers in the first of these columns that is there. What is missing is NaN."""
        name = next(filter(self.has, names), names[0])
        values = np.full(len(self._rows), np.nan)
        for index, text in enumerate(self.texts(name)):
            try:
                if text.lower() not in _MISSING:
                    values[index] = float(text.replace(",", "."))
            except ValueError:
                line = self._first_line + index
                raise GoblinError(f"{self._path}:{line}: {text[:30]!r} in {name} is not a number") from None
        return values


def without_torn_end(lines: list[str]) -> list[str]:
    """Drops the half row that a killed tool leaves. `lines` come from splitting at every line end."""
    is_torn = len(lines) > 2 and len(names_in(lines[-1])) < len(names_in(lines[-2]))
    return lines[:-1] if is_torn else lines
