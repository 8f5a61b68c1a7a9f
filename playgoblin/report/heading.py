"""The line under a page's headline: when the game was played, and which build it was."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime

from playgoblin.analysis.derived.words import one_line
from playgoblin.analysis.findings.model import RunSummary
from playgoblin.protocol.events import RunStart

MAX_BUILDS = 3


def when_played(run_ids: Iterable[str]) -> str:
    """Says when the runs were played, by the time in their names. For other names, it says today."""
    stamps = []
    for stamp in {name[:15] for name in run_ids}:
        with suppress(ValueError):
            stamps.append(datetime.strptime(stamp, "%Y%m%d-%H%M%S"))
    if not stamps:
        return f"Reported on {_day(now := datetime.now(UTC))} at {now:%H:%M} UTC"
    first, last = min(stamps), max(stamps)
    if first.date() == last.date():
        return f"Played on {_day(first)} at {first:%H:%M} UTC"
    return f"Played from {_day(first)} to {_day(last)}"


def builds_of(runs: Iterable[RunSummary | RunStart]) -> str:
    builds = list(dict.fromkeys(map(_build, runs)))
    if len(builds) > MAX_BUILDS:
        builds[MAX_BUILDS:] = [f"and {len(builds) - MAX_BUILDS:,} more"]
    return "; ".join(builds)


def _build(run: RunSummary | RunStart) -> str:
    named = [
        f"{word} {one_line(name, 60)}"
        for word, name in (("build", run.build), ("commit", run.commit))
        if name
    ]
    engine = one_line(f"{run.engine.capitalize()} {run.engine_version.partition(' ')[0]}", 60)
    return ", ".join([*(named or ["a build with no version or commit"]), engine])


def _day(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"
