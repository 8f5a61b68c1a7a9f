"""Tells the runs that a user asked for from the launches that they took."""

import re
from collections.abc import Iterable

_LATER_LAUNCH = re.compile(r"(-s\d+)-[a-z]*\d+$")


def run_of(launch: str) -> str:
    """Returns the name of a launch's run.

    A later launch has its run's name with a number added, and a word if it has a task of its own.
    """
    return _LATER_LAUNCH.sub(r"\1", launch)


def count_runs(launches: Iterable[str]) -> int:
    return len(set(map(run_of, launches)))
