"""Keeps a benchmark's results as they come, so that it can be stopped and carried on."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any, TypeVar

Result = dict[str, Any]
Trial = TypeVar("Trial")


class Journal:
    def __init__(self, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        lines = file.read_text(encoding="utf-8").splitlines() if file.is_file() else []
        self._file = file
        self._known = {result["trial"]: result for result in map(json.loads, lines)}

    def result_of(self, trial: str, measure: Callable[[], Result]) -> Result:
        """Measures it only if the file has no such trial yet."""
        if trial not in self._known:
            line = json.dumps({"trial": trial, **measure()})
            with self._file.open("a", encoding="utf-8") as file:
                file.write(line + "\n")
            self._known[trial] = json.loads(line)
        result: Result = self._known[trial]
        return result


def in_turn(rows: Iterable[Iterable[Trial]]) -> Iterator[Trial]:
    """The first of each row, then the second of each, so that every beginning is a fair sample."""
    return (trial for trials in zip_longest(*rows) for trial in trials if trial is not None)
