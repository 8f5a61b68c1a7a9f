"""Margins that fit the noise of one build against itself."""

import math

from playgoblin.config import PerfSettings
from playgoblin.perf.comparison import Comparison
from playgoblin.perf.metrics import configured

STANDARD_ERRORS = 4
"""So wide a margin lets an unchanged build pass outright about nineteen times in twenty."""


def proposed_percents(comparison: Comparison, settings: PerfSettings) -> dict[str, float]:
    """Proposes wider margins for the metrics whose present ones are too tight."""
    metrics, percents = configured(settings), dict[str, float]()
    for result in comparison.scenarios:
        for judged in result.metrics:
            if judged.noise_percent and judged.base and metrics[judged.metric].action != "off":
                error = judged.noise_percent * math.sqrt(1 / len(result.base) + 1 / len(result.candidate))
                wanted = math.ceil(max(STANDARD_ERRORS * error, 2 * abs(judged.change_percent or 0)))
                if wanted / 100 * judged.base > (judged.margin or 0):
                    percents[judged.metric] = max(wanted, percents.get(judged.metric, 0))
    return percents


def as_toml(percents: dict[str, float]) -> str:
    return "\n".join(
        ["[perf.metrics]", *(f"{name}.percent = {percent:g}" for name, percent in percents.items())]
    )
