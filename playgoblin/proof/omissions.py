"""Chooses which steps to leave out next, from how likely each is to be needed.

This is probabilistic delta debugging: a failed try makes its steps likelier to be needed,
and the next try is the one that is expected to remove most.
"""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from playgoblin.analysis.derived.steps import TesterStep
from playgoblin.protocol.events import CodeReached
from playgoblin.protocol.run import TAPE_FPS, Run

WEIGHTS = {"button": 4.0, "walk": 3.0, "drag": 2.0, "": 1.0}
NEW_CODE_WEIGHT, LATE_WEIGHT = 4.0, 3.0
LATE_STEPS = 4
ANSWER_S, FRAME_S = 0.5, 1 / TAPE_FPS
WAIT_CHANCE, LAST_STEP_CHANCE = 0.15, 0.7
MOST_AT_FIRST, MOST_EVER = 0.5, 0.95
"""No step is certain, since it may only undo one that is left out later."""
DETOUR_CHANCE, LEAST_DETOUR_CHANCE = 0.5, 0.03
"""That the finding does without a detour. It halves with each that it could not do without."""

Cut = tuple[float, float]


@dataclass(frozen=True)
class Omission:
    steps: tuple[TesterStep, ...]
    rejoins_at: float | None = None
    """For a detour, when the way is back where it was. The time until then is cut too."""


class Omissions:
    def __init__(self, usually_needed: float) -> None:
        self._usually_needed = usually_needed
        self._failures: list[list[tuple[float, str]]] = []
        """For each of its steps, the middle and one input. Steps merge and move as others go."""
        self._failed_on_this_way: set[Omission] = set()
        self._detour_chance = DETOUR_CHANCE

    def best(self, steps: Sequence[TesterStep], run: Run) -> Omission | None:
        """None once each step has been found to be needed."""
        if not steps:
            return None
        chances = self._chances(steps, run)
        rated = [*self._groups(steps, chances), *self._detours(steps, run), *_repeats(steps)]
        untried = (rating for rating in rated if rating[1] not in self._failed_on_this_way)
        return max(untried, key=lambda rating: rating[0], default=(0, None))[1]

    def note_failure(self, omission: Omission) -> None:
        self._failed_on_this_way.add(omission)
        if omission.rejoins_at is None:
            self._failures.append(
                [((step.began + step.ended) / 2, min(_inputs(step))) for step in omission.steps]
            )
        else:
            self._detour_chance /= 2

    def note_success(self, cuts: Sequence[Cut]) -> None:
        self._failed_on_this_way.clear()
        self._failures = [
            [
                (t - sum(end - start for start, end in cuts if end <= t), name)
                for t, name in failure
                if not any(start < t < end for start, end in cuts)
            ]
            for failure in self._failures
        ]

    def _chances(self, steps: Sequence[TesterStep], run: Run) -> list[float]:
        """That each step is needed."""
        chances = _first_chances(steps, run, self._usually_needed)
        with_input: dict[str, list[int]] = defaultdict(list)
        for at, step in enumerate(steps):
            for name in _inputs(step):
                with_input[name].append(at)
        for failure in self._failures:
            among = set()
            for t, name in failure:
                row = bisect_right(with_input[name], t + FRAME_S, key=lambda at: steps[at].began) - 1
                if row >= 0 and t - FRAME_S <= steps[with_input[name][row]].ended:
                    among.add(with_input[name][row])
            would_fail = 1 - math.prod(1 - chances[at] for at in among)
            for at in among:
                chances[at] = min(MOST_EVER, chances[at] / would_fail)
        return chances

    def _groups(self, steps: Sequence[TesterStep], chances: list[float]) -> Iterator[tuple[float, Omission]]:
        """The best group of presses and of waits, and each step alone, with what each is expected to gain."""
        for is_wait in (True, False):
            group, best, gain, success = list[int](), (0.0, 0), 0.0, 1.0
            for at in sorted(range(len(steps)), key=chances.__getitem__):
                alone = Omission((steps[at],))
                if is_wait == bool(steps[at].inputs) or alone in self._failed_on_this_way:
                    continue
                worth = _worth(steps, 1, steps[at].ended - steps[at].began if is_wait else 0)
                yield worth * (1 - chances[at]), alone
                group.append(at)
                gain, success = gain + worth, success * (1 - chances[at])
                best = max(best, (gain * success, len(group)))
            if group:
                yield best[0], Omission(tuple(steps[at] for at in sorted(group[: best[1]])))

    def _detours(self, steps: Sequence[TesterStep], run: Run) -> Iterator[tuple[float, Omission]]:
        """From the first press on a screen, or in a scene, to the last time that the way comes there."""
        arrivals: dict[str, list[int]] = {}
        visit = -1
        for at, step in enumerate(steps):
            if step.button:
                arrivals.setdefault(step.button.rpartition("/")[0], []).append(at)
            if step.inputs and visit != (visit := run.visit_at(step.began)):
                arrivals.setdefault(run.visits[visit].scene, []).append(at)
        for first, last in ((visits[0], visits[-1]) for visits in arrivals.values() if len(visits) > 1):
            if self._detour_chance >= LEAST_DETOUR_CHANCE:
                worth = _worth(steps, last - first, steps[last].began - steps[first].began)
                yield worth * self._detour_chance, Omission(tuple(steps[first:last]), steps[last].began)


def _repeats(steps: Sequence[TesterStep]) -> Iterator[tuple[float, Omission]]:
    """Once is often enough. That saves no step, so it is tried last."""
    for step in steps:
        if step.inputs and step.repeated_at is not None:
            yield 0, Omission((replace(step, began=step.repeated_at),))


def _inputs(step: TesterStep) -> frozenset[str]:
    return step.inputs or frozenset(["wait"])


def _worth(steps: Sequence[TesterStep], count: int, seconds: float) -> float:
    """Time counts too, since each later try plays it."""
    return count / len(steps) + seconds / max(steps[-1].ended, 1)


def _first_chances(steps: Sequence[TesterStep], run: Run, usually_needed: float) -> list[float]:
    new_code = [event.t for event in run.of(CodeReached)]

    def weight(at: int, step: TesterStep) -> float:
        ran_new_code = bisect_right(new_code, step.ended + ANSWER_S) > bisect_left(new_code, step.began)
        is_late = at >= len(steps) - LATE_STEPS
        return WEIGHTS[step.kind] * NEW_CODE_WEIGHT**ran_new_code * LATE_WEIGHT**is_late

    weights = [weight(at, step) if step.inputs else 0 for at, step in enumerate(steps)]
    whole = sum(weights)
    chances = [
        min(MOST_AT_FIRST, usually_needed * share / whole) if share else WAIT_CHANCE for share in weights
    ]
    return [*chances[:-1], LAST_STEP_CHANCE]
