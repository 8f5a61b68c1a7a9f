"""Chooses among targets, so that a rare kind gets as much attention as a common one."""

import math
import random
from collections import Counter
from collections.abc import Sequence

from playgoblin.protocol.messages import Flat, Target

FIRST_GAIN, FIRST_TRIES = 1, 1.5
"""A kind begins as if it had paid so much in so many tries, so that it is soon tried."""
MIDDLE_SHARE, WHOLE_SHARE = 0.25, 0.48
"""Of a target's size: how far from its middle it is pointed at."""
MARGIN_SHARE = 0.03
"""Of the window, at each edge, which is left alone."""


class Chooser:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._tries: Counter[str] = Counter()
        self._gains: dict[str, float] = {}

    def choose(self, targets: Sequence[Target]) -> Target:
        alike = Counter(target.kind for target in targets)
        chances = [
            self.promise(target.kind) / alike[target.kind] / math.sqrt(1 + self._tries[target.path])
            for target in targets
        ]
        (chosen,) = self._rng.choices(targets, chances)
        self._tries[chosen.path] += 1
        return chosen

    def reward(self, kind: str, gain: float) -> None:
        self._tries[kind] += 1
        self._gains[kind] = self._gains.get(kind, 0) + min(1, gain)

    def promise(self, kind: str) -> float:
        """Rates a kind by how often it has paid. Squared, so that what works is clearly preferred."""
        return float(((FIRST_GAIN + self._gains.get(kind, 0)) / (FIRST_TRIES + self._tries[kind])) ** 2)


def point_in(target: Target, rng: random.Random) -> Flat:
    """Chooses a point near its middle, or anywhere in one that has parts."""
    x, y, width, height = target.rect or (0, 0, 0, 0)
    spread = WHOLE_SHARE if target.role in ("slider", "list") else MIDDLE_SHARE
    across, down = (1 / 2 + rng.uniform(-spread, spread) for _ in range(2))
    return round(x + width * across), round(y + height * down)


def anywhere(size: Flat, rng: random.Random) -> Flat:
    x, y = (round(length * rng.uniform(MARGIN_SHARE, 1 - MARGIN_SHARE)) for length in size)
    return x, y


def somewhere(targets: Sequence[Target], aimed_chance: float, size: Flat, rng: random.Random) -> Flat:
    """Chooses a point on one of the targets in sight, with that chance, and else anywhere."""
    in_sight = [target for target in targets if target.rect]
    if in_sight and rng.random() < aimed_chance:
        return point_in(rng.choice(in_sight), rng)
    return anywhere(size, rng)
