"""The metrics, and the margins within which a change does not count."""

from dataclasses import dataclass, replace

from playgoblin.config import Action, PerfSettings
from playgoblin.errors import GoblinError


@dataclass(frozen=True)
class Metric:
    id: str
    name: str
    unit: str
    percent: float
    amount: float
    action: Action
    needs_drawing: bool = False
    needs_every_frame: bool = False
    needs_one_writer: bool = False
    """Writers of different versions may cut a frame into its parts at different places."""
    lower_is_worse: bool = False
    percent_alone: float = 0
    """A wider margin for one run a side, where nothing tells a change from noise."""
    alarm_share: float = 1
    """Of the chance of a false alarm, the part that this look at the runs may spend."""


METRICS = (
    Metric("frame_mean", "Frame time, mean", "ms", 5, 0.5, "fail", percent_alone=10),
    Metric("frame_p50", "Frame time, p50", "ms", 10, 0.5, "fail"),
    Metric("frame_p95", "Frame time, p95", "ms", 15, 2, "fail"),
    Metric("frame_p99", "Frame time, p99", "ms", 20, 4, "warn", needs_every_frame=True),
    Metric("frame_worst", "Frame time, worst", "ms", 100, 30, "off", needs_every_frame=True),
    Metric("over_budget", "Frames over budget", "%", 50, 2, "warn"),
    Metric("hitches", "Hitches", "/min", 50, 2, "warn", needs_every_frame=True),
    Metric("update", "Update time", "ms", 30, 1, "fail", needs_one_writer=True),
    Metric("physics", "Physics time", "ms", 30, 1, "fail", needs_one_writer=True),
    Metric("render", "Render time", "ms", 30, 1, "fail", needs_drawing=True),
    Metric("gpu", "GPU time", "ms", 30, 1, "fail", needs_drawing=True),
    Metric("draw_calls", "Draw calls", "", 25, 20, "fail", needs_drawing=True),
    Metric("memory", "Memory", "MB", 20, 16, "fail"),
    Metric("video_memory", "Video memory", "MB", 20, 16, "fail", needs_drawing=True),
    Metric("load_time", "Load time", "ms", 30, 100, "fail"),
    Metric("io_read", "Read from disk", "MB", 30, 8, "warn"),
    Metric("deaths", "Deaths", "", 50, 2, "warn"),
    Metric("completion", "Completion", "%", 0, 25, "warn", lower_is_worse=True),
)
COUNTED = (
    Metric("new_hitches", "New hitches", "", 0, 1, "fail"),
    Metric("new_errors", "New errors", "", 0, 1, "fail"),
    Metric("crashes", "More crashes", "", 0, 1, "fail"),
    Metric("leaks", "New leaks", "", 0, 1, "fail"),
)
"""Things that the candidate does and the base does not. They have no noise to measure."""


def configured(settings: PerfSettings) -> dict[str, Metric]:
    metrics = {metric.id: metric for metric in (*METRICS, *COUNTED)}
    for name, given in settings.metrics.items():
        if name not in metrics:
            raise GoblinError(f"[perf.metrics] names {name!r}; the metrics are {', '.join(metrics)}")
        usual = metrics[name]
        metrics[name] = replace(
            usual,
            percent=usual.percent if given.percent is None else given.percent,
            percent_alone=usual.percent_alone if given.percent is None else 0,
            amount=usual.amount if given.amount is None else given.amount,
            action=given.action or usual.action,
        )
    return metrics
