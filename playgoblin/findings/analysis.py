"""`analyze`: the pure function from runs to findings."""

import dataclasses
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import msgspec

from playgoblin.checks import all_checks
from playgoblin.checks.base import Check
from playgoblin.config import Config
from playgoblin.derived.coverage import Coverage, FloorCoverage, SceneMap
from playgoblin.derived.words import plural
from playgoblin.findings.intended import check_rules, set_aside
from playgoblin.findings.merge import merge
from playgoblin.findings.model import SCHEMA, CheckResult, Finding, IntendedFinding, RunSummary
from playgoblin.findings.observation import Observation
from playgoblin.findings.timeline import Timeline
from playgoblin.runfolder.events import ProcessExit, RunEnd
from playgoblin.runfolder.run import Run


@dataclass(frozen=True)
class Analysis:
    """What `analyze` returns. The attributes that findings.json also has are public."""

    runs: list[RunSummary]
    checks: list[CheckResult]
    findings: list[Finding]
    intended: list[IntendedFinding]
    coverage: list[FloorCoverage]
    maps: list[SceneMap]
    timelines: dict[str, Timeline]
    unreadable: list[str] = field(default_factory=list)

    def to_json(self) -> bytes:
        """The contents of findings.json."""
        keys = ("runs", "unreadable", "checks", "coverage", "findings", "intended")
        document = {"schema": SCHEMA} | {key: getattr(self, key) for key in keys}
        return msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"


def analyze(runs: Iterable[Run], config: Config | None = None) -> Analysis:
    """Judges the runs. They are taken one at a time, so a generator keeps memory flat."""
    config = config or Config()
    check_rules(config.intended)
    tallies = [_Tally(check) for check in all_checks()]
    coverage = Coverage()
    observations: list[Observation] = []
    summaries: dict[str, RunSummary] = {}
    timelines: dict[str, Timeline] = {}
    for given in runs:
        run = _with_unique_id(given, summaries)
        summaries[run.id] = _summary(run)
        timelines[run.id] = Timeline.of(run)
        for tally in tallies:
            observations += tally.apply(run, config)
        if run.start.purpose == "explore":
            coverage.add(run)
    merged = merge(observations, config.checks.merge_radius_m)
    axes = {seen.scene: seen.axes for seen in observations}
    findings, intended = set_aside(merged, config.intended, axes)
    maps = coverage.maps()
    return Analysis(
        runs=[summary for _, summary in sorted(summaries.items())],
        checks=[tally.result() for tally in tallies],
        findings=findings,
        intended=intended,
        coverage=[floor for scene_map in maps for floor in scene_map.figures()],
        maps=maps,
        timelines=timelines,
    )


class _Tally:
    """How one check fared over all the runs."""

    def __init__(self, check: Check) -> None:
        self.check = check
        self.ran = 0
        self.missing: Counter[str] = Counter()
        self.failures: list[str] = []

    def apply(self, run: Run, config: Config) -> list[Observation]:
        if need := next((need for need in self.check.needs if not need.is_met(run)), None):
            self.missing[need.name] += 1
            return []
        try:
            seen = [Observation.of(self.check.id, sighting, run) for sighting in self.check.find(run, config)]
        except Exception as error:  # One broken check must not cost the night its report.
            self.failures.append(f"on run {run.id}: {type(error).__name__}: {error}")
            return []
        self.ran += 1
        return seen

    def result(self) -> CheckResult:
        check = self.check
        needs = " and ".join(sorted(self.missing)) or "a run"
        if self.failures:
            return CheckResult(check.id, check.name, "failed", min(self.failures))
        if not self.ran:
            return CheckResult(check.id, check.name, "skipped", f"needs {needs}")
        partly = f"not on {plural(self.missing.total(), 'run')}, for lack of {needs}" if self.missing else ""
        return CheckResult(check.id, check.name, "ran", partly)


def _with_unique_id(run: Run, taken: dict[str, RunSummary]) -> Run:
    name, copy = run.id, 1
    while name in taken:
        copy += 1
        name = f"{run.id}~{copy}"
    return run if copy == 1 else dataclasses.replace(run, id=name)


def _summary(run: Run) -> RunSummary:
    causes = [event.data.cause for event in run.of(ProcessExit) if event.data.cause != "completed"]
    ends = [*causes, *(event.detail or "completed" for event in run.of(RunEnd)), "abrupt"]
    start = run.start
    return RunSummary(
        id=run.id,
        game=start.game,
        engine=start.engine,
        engine_version=start.engine_version,
        build=start.build,
        commit=start.commit,
        protocol=start.protocol,
        seed=start.seed,
        purpose=start.purpose,
        source=start.source,
        game_seconds=round(run.seconds, 3),
        end=ends[0],
        scenes=list(dict.fromkeys(visit.scene for visit in run.visits)),
        problems=run.problems,
    )
