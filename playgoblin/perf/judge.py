"""Judges one metric from one number a run. Frames of a run are not independent, so they are never pooled."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import fmean, variance
from typing import Literal

from msgspec import Struct

from playgoblin.perf.metrics import Metric

Status = Literal["pass", "better", "inconclusive", "warn", "fail", "off", "unchecked"]

ALPHA = 0.05
MAX_LOOKS = 8
FIRST_LOOK_SHARE = 0.5
"""Of the false alarms that are allowed. The later looks share the rest."""
_SLACK = 1e-9


class Judged(Struct, frozen=True, kw_only=True):
    metric: str
    name: str
    unit: str
    status: Status
    base: float | None = None
    candidate: float | None = None
    change_percent: float | None = None
    margin: float | None = None
    """In the metric's unit: the wider of its two margins."""
    detectable: float | None = None
    """The smallest change that would have counted, given the margins and the noise."""
    noise_percent: float | None = None
    """The standard deviation between runs of one build."""
    note: str = ""


def judge(
    metric: Metric, base: Sequence[float], candidate: Sequence[float], *, widen: float = 1, tests: int = 1
) -> Judged:
    """Compares one metric of two builds.

    A part of a run is judged by a margin `widen` times as wide, and as one of so many `tests`.
    """
    in_logs = metric.unit == "ms" and min(*base, *candidate) > 0
    sides = [[math.log(value) for value in side] if in_logs else list(side) for side in (base, candidate)]
    before, after = (math.exp(fmean(side)) if in_logs else fmean(side) for side in sides)
    freedom = len(base) + len(candidate) - 2
    percent = metric.percent if freedom else max(metric.percent, metric.percent_alone)
    margin = max(widen * percent / 100 * abs(before), metric.amount * min(widen, 2), _SLACK * 2)
    spread = math.sqrt(
        sum(variance(side) * (len(side) - 1) for side in sides if len(side) > 1) / (freedom or 1)
    )
    error = spread * math.sqrt(1 / len(base) + 1 / len(candidate))
    doubt, alarm_doubt = (
        _t(1 - ALPHA * share / tests, freedom) * error if freedom else 0 for share in (1, metric.alarm_share)
    )
    sign = -1 if metric.lower_is_worse else 1

    def bound(shift: float) -> float:
        moved = after * math.exp(sign * max(-50, min(shift, 50))) if in_logs else after + sign * shift
        return sign * (moved - before)

    change, least, most = sign * (after - before), bound(-alarm_doubt), bound(doubt)
    status: Status = "pass"
    if metric.action == "off":
        status = "off"
    elif change >= margin - _SLACK and least > 0:
        status = metric.action
    elif most >= margin - _SLACK:
        status = "inconclusive"
    elif change <= -margin and most < 0:
        status = "better"
    return Judged(
        metric=metric.id,
        name=metric.name,
        unit=metric.unit,
        status=status,
        base=round(before, 4),
        candidate=round(after, 4),
        change_percent=round(100 * (after - before) / abs(before), 2) if before else None,
        margin=round(margin, 4),
        detectable=round(
            max(margin, before * math.expm1(min(alarm_doubt, 50)) if in_logs else alarm_doubt), 4
        ),
        noise_percent=round(100 * (spread if in_logs else spread / before), 2)
        if freedom and before
        else None,
    )


def alarm_share(look: int) -> float:
    """Returns the share of false alarms that this look may spend.

    The shares of all looks add up to 1, so that many looks raise no more false alarms than one.
    """
    if look == 0:
        return 1
    return FIRST_LOOK_SHARE if look == 1 else (1 - FIRST_LOOK_SHARE) / (MAX_LOOKS - 1)


def unchecked(metric: Metric, why: str) -> Judged:
    return Judged(metric=metric.id, name=metric.name, unit=metric.unit, status="unchecked", note=why)


@cache
def _t(share: float, freedom: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, share))
