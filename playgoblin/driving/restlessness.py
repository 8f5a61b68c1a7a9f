"""Learns what a game changes by itself, so that it does not pass for the effect of an input."""

from collections import deque
from typing import NamedTuple

from playgoblin.driving.moment import Fact, Moment

REMEMBERED_S = 2.5
"""Of idle time. What has changed twice in that changes by itself, as a clock that shows seconds does."""
BEYOND_DRIFT = 2.0
"""A number that changes by itself must go so many times further than usual to count."""


class _IdleChange(NamedTuple):
    idle_t: float
    seconds: float
    size: float


class Restlessness:
    """Learns what changes while nothing is pressed."""

    def __init__(self) -> None:
        self._idle_t = 0.0
        self._changes: dict[Fact, deque[_IdleChange]] = {}

    def learn(self, before: Moment, after: Moment) -> None:
        """Takes two moments with no input between them."""
        seconds = after.t - before.t
        self._idle_t += seconds
        for fact in after.changed_since(before):
            change = _IdleChange(self._idle_t, seconds, _size(before.facts.get(fact), after.facts.get(fact)))
            self._changes.setdefault(fact, deque(maxlen=2)).append(change)
        oldest_t = self._idle_t - REMEMBERED_S
        self._changes = {fact: last for fact, last in self._changes.items() if last[-1].idle_t >= oldest_t}

    def explains(self, fact: Fact, before: Moment, after: Moment) -> bool:
        """Whether the game would have made that change by itself."""
        changes = self._changes.get(fact, deque())
        if len(changes) < 2 or changes[0].idle_t < self._idle_t - REMEMBERED_S:
            return False
        usual = max(change.size * max(1, (after.t - before.t) / change.seconds) for change in changes)
        return _size(before.facts.get(fact), after.facts.get(fact)) <= BEYOND_DRIFT * usual


def _size(old: object, new: object) -> float:
    """Measures a change of a number or a position. Any other has no size."""
    if isinstance(old, list) and isinstance(new, list):
        return max(map(_size, old, new), default=0)
    if isinstance(old, int | float) and isinstance(new, int | float):
        return abs(new - old)
    return 0
