"""What the candidate does that the base does not, apart from taking longer."""

from collections.abc import Sequence

from playgoblin.analysis.checks.base import Check
from playgoblin.analysis.checks.exception import CHECK as EXCEPTIONS
from playgoblin.analysis.checks.memory_leak import CHECK as LEAKS
from playgoblin.config import Config, PerfSettings
from playgoblin.perf.regressions import Regression
from playgoblin.protocol.run import Run


def new_errors(base: Sequence[Run], candidate: Sequence[Run], config: Config) -> list[Regression] | str:
    return _new("new_errors", EXCEPTIONS, base, candidate, config)


def new_leaks(base: Sequence[Run], candidate: Sequence[Run], config: Config) -> list[Regression] | str:
    return _new("leaks", LEAKS, base, candidate, config)


def _new(
    kind: str, check: Check, base: Sequence[Run], candidate: Sequence[Run], config: Config
) -> list[Regression] | str:
    """Returns the check's faults that only the candidate has, or why that cannot be told."""
    if need := next(
        (need for need in check.needs for run in (*base, *candidate) if not need.is_met(run)), None
    ):
        return f"needs {need.name}"
    known = {sighting.key for run in base for sighting in check.find(run, config)}
    sightings = [list(check.find(run, config)) for run in reversed(candidate)]
    always = set.intersection(*({seen.key for seen in of_run} for of_run in sightings))
    found = {
        seen.key: Regression(
            kind, seen.title, seen.detail, seen.events[0].scene, seen.position, seen.events[0].t
        )
        for of_run in sightings
        for seen in of_run
        if (seen.proven or seen.key in always) and seen.key not in known
    }
    return [regression for _, regression in sorted(found.items())]


def outcomes(runs: Sequence[Run], settings: PerfSettings, scene: str | None) -> list[dict[str, float]]:
    """Deaths and completion for each run, where the game logs them at all."""
    found: list[dict[str, float]] = [{} for _ in runs]
    for name, kind in (("deaths", settings.death_event), ("completion", settings.completion_event)):
        counts = [
            sum(event.type == kind and scene in (None, event.scene) for event in run.events) for run in runs
        ]
        for outcome, count in zip(found, counts, strict=True) if any(counts) else ():
            outcome[name] = count if name == "deaths" else 100 * min(count, 1)
    return found
