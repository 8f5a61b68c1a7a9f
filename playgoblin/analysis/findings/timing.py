"""Makes findings of a night's comparison with the baseline."""

from collections.abc import Iterator

from playgoblin.analysis.checks.base import Sighting
from playgoblin.analysis.findings.model import CheckResult
from playgoblin.analysis.findings.occurrence import Occurrence
from playgoblin.config import Config
from playgoblin.perf.comparison import PARTED, Comparison, compare
from playgoblin.perf.evidence import scenario_of
from playgoblin.protocol.events import Frames, Timing
from playgoblin.protocol.run import Run

TYPE = "frame_regression"
ALSO_CHECKED = ("exception", "crash", "hang", "memory_leak")
"""What a timed run of the candidate can show besides."""
PLACE_M = 6.0


class TimedRuns:
    def __init__(self) -> None:
        self._runs: list[Run] = []

    def add(self, run: Run) -> None:
        """Takes a timed run, and keeps only those of the latest comparison."""
        self._runs.append(run)
        latest = max(_label(timed).comparison for timed in self._runs)
        self._runs = sorted(
            (timed for timed in self._runs if _label(timed).comparison == latest), key=lambda timed: timed.id
        )

    def candidates(self) -> list[Run]:
        return self._side("candidate")

    def judge(self, config: Config) -> tuple[list[CheckResult], list[Occurrence]]:
        if not self._runs:
            return [], []
        comparison = compare(self._side("base"), self.candidates(), config)
        return [_result(comparison)], list(self._occurrences(comparison))

    def _side(self, side: str) -> list[Run]:
        return [run for run in self._runs if _label(run).side == side]

    def _occurrences(self, comparison: Comparison) -> Iterator[Occurrence]:
        witnesses = {scenario_of(run): run for run in reversed(self.candidates())}
        for result in comparison.scenarios:
            for regression in result.regressions:
                run = witnesses[result.scenario]
                later = [
                    event
                    for event in run.of(Frames)
                    if event.t >= regression.t and event.scene == regression.scene
                ]
                is_placed = regression.kind in ("slower", "hitch") and regression.position is not None
                sighting = Sighting(
                    severity="high" if regression.kind != "hitch" else "medium",
                    title=regression.title,
                    detail=f"{regression.detail} "
                    f"Measured in {len(result.candidate)} runs against {len(result.base)} of the baseline.",
                    events=later[:1] or [run.last_event],
                    position=regression.position,
                    began=regression.t,
                    key="" if is_placed else f"{regression.kind}|{regression.scene}",
                    radius_m=PLACE_M,
                    proven=True,
                )
                yield from Occurrence.each_of(TYPE, [sighting], run)


def _label(run: Run) -> Timing:
    return run.of(Timing)[-1].data


def _result(comparison: Comparison) -> CheckResult:
    name = "Frame times against the baseline"
    if reasons := [reason for result in comparison.scenarios for reason in result.reasons]:
        return CheckResult(TYPE, name, "skipped", f"not comparable: {reasons[0]}")
    parted = " ".join(note for result in comparison.scenarios for note in result.notes if PARTED in note)
    if comparison.verdict == "inconclusive":
        return CheckResult(TYPE, name, "skipped", f"inconclusive. {parted or 'Noise hides the answer.'}")
    return CheckResult(TYPE, name, "ran", parted)
