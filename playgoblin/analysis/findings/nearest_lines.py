"""Pairs tonight's lines of code with an earlier report's, the nearest first."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import pairwise

Numbered = tuple[int, int]
"""A line, and the index of what is on it."""


@dataclass(slots=True)
class _Line:
    number: int
    news: list[int] = field(default_factory=list)
    olds: list[int] = field(default_factory=list)
    """In both, the lowest index is last."""
    before: int | None = None
    after: int | None = None


def nearest_lines(news: list[Numbered], olds: list[Numbered]) -> Iterator[tuple[int, int]]:
    """Pairs new with old indexes by nearest line, each once.

    In a tie the lower new index wins, then the old.
    """
    lines = {number: _Line(number) for number in sorted({number for number, _ in news + olds})}
    for number, new in sorted(news, reverse=True):
        lines[number].news.append(new)
    for number, old in sorted(olds, reverse=True):
        lines[number].olds.append(old)
    for line in lines.values():
        while line.news and line.olds:
            yield line.news.pop(), line.olds.pop()
    yield from _across_lines({number: line for number, line in lines.items() if line.news or line.olds})


def _across_lines(lines: dict[int, _Line]) -> Iterator[tuple[int, int]]:
    """Pairs what is left on different lines.

    Each line now has only one side, so the nearest pair is always on two neighbours.
    """
    offers: list[tuple[int, int, int, int, int]] = []

    def link(before: int | None, after: int | None) -> None:
        if before is not None:
            lines[before].after = after
        if after is not None:
            lines[after].before = before
        if before is not None and after is not None:
            for now, was in ((before, after), (after, before)):
                if lines[now].news and lines[was].olds:
                    heappush(offers, (after - before, lines[now].news[-1], lines[was].olds[-1], now, was))

    for neighbours in pairwise(lines):
        link(*neighbours)
    while offers:
        _, new, old, now, was = heappop(offers)
        if lines[now].news[-1:] == [new] and lines[was].olds[-1:] == [old]:
            yield lines[now].news.pop(), lines[was].olds.pop()
            first, last = lines[min(now, was)], lines[max(now, was)]
            left = [line.number for line in (first, last) if line.news or line.olds]
            for neighbours_now in pairwise([first.before, *left, last.after]):
                link(*neighbours_now)
