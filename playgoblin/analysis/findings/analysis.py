"""`analyze`: the pure function from runs to findings."""

import dataclasses
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from playgoblin.analysis.checks import all_checks
from playgoblin.analysis.checks.base import Check
from playgoblin.analysis.checks.broken_reference import CHECK as BROKEN
from playgoblin.analysis.checks.broken_reference import Disproofs
from playgoblin.analysis.checks.lost_behaviour import CHECK as LOST
from playgoblin.analysis.derived.balance import Attempts, LevelBalance, TickCost
from playgoblin.analysis.derived.coverage import Coverage, FloorCoverage, SceneMap
from playgoblin.analysis.derived.game_events import (
    LAW_START,
    LEVEL_START,
    SCREEN_START,
    is_level_start,
    start_name,
)
from playgoblin.analysis.derived.lost_ground import LostGround, lost_ground
from playgoblin.analysis.derived.met import LastNight, Meetings, Met
from playgoblin.analysis.derived.overview import Overview
from playgoblin.analysis.derived.played import SignsOfPlay, Unplayed
from playgoblin.analysis.derived.screens import approved_for
from playgoblin.analysis.derived.space import Axes
from playgoblin.analysis.derived.variable_ranges import VariableList, VariableRanges
from playgoblin.analysis.derived.words import plural
from playgoblin.analysis.findings.builds import Build
from playgoblin.analysis.findings.differences import DifferenceTally, HowCompared
from playgoblin.analysis.findings.history import (
    compare,
    compare_again,
    extend_trend,
    is_of_the_same_runs,
    left_over,
    on_this_build,
    with_commits,
)
from playgoblin.analysis.findings.intended import check_rules, set_aside
from playgoblin.analysis.findings.leading import Leaders
from playgoblin.analysis.findings.merge import merge, rank
from playgoblin.analysis.findings.model import (
    SCHEMA,
    CheckResult,
    Finding,
    IntendedFinding,
    RunSummary,
    TrendPoint,
)
from playgoblin.analysis.findings.moves import Moves
from playgoblin.analysis.findings.occurrence import Occurrence
from playgoblin.analysis.findings.replays import Replays
from playgoblin.analysis.findings.rule_tally import RuleTally
from playgoblin.analysis.findings.stored import Report, last_night_of
from playgoblin.analysis.findings.summary import summary_of
from playgoblin.analysis.findings.timeline import Timeline
from playgoblin.analysis.findings.timing import ALSO_CHECKED, TimedRuns
from playgoblin.config import Config
from playgoblin.protocol.differences import Difference
from playgoblin.protocol.events import LostEffect, Replay, Timing, Vec
from playgoblin.protocol.run import Ints, Run


@dataclass(frozen=True)
class Analysis:
    """What `analyze` returns. The attributes that findings.json also has are public."""

    runs: list[RunSummary]
    checks: list[CheckResult]
    findings: list[Finding]
    intended: list[IntendedFinding]
    absent: list[Finding]
    coverage: list[FloorCoverage]
    lost_ground: list[LostGround]
    trend: list[TrendPoint]
    balance: list[LevelBalance]
    ticks: list[TickCost]
    deaths: dict[str, list[Vec]]
    approved: dict[str, Path]
    """For each finding of a changed screen, the picture that it was held against."""
    maps: list[SceneMap]
    lost_tiles: dict[str, Ints]
    timelines: dict[str, Timeline]
    tapes: dict[str, Path]
    """The run folder behind each finding's `replay.folder`."""
    has_previous: bool
    unplayed: Unplayed | None
    """Why the runs prove nothing, if they do not."""
    earlier_ground: dict[str, Ints]
    is_repeat: bool
    """The report that this one replaces is of the same runs."""
    meetings: Meetings
    met: Met
    overview: Overview
    variables: VariableList
    """Public too: what variables.json holds."""
    last_night: LastNight | None
    """For the next night. One that played only a change hands on what it was given."""
    differences: list[Difference] | None
    """What this build does differently from the old one. None if nothing was compared."""
    compared: HowCompared | None
    difference_tapes: dict[str, Path]
    """The run folder behind each difference's `folder`."""
    unreadable: list[str] = field(default_factory=list)

    def to_json(self) -> bytes:
        """The contents of findings.json."""
        keys = (
            "unplayed",
            "runs",
            "unreadable",
            "checks",
            "met",
            "coverage",
            "differences",
            "compared",
            "findings",
            "intended",
            "absent",
            "lost_ground",
            "trend",
            "balance",
            "ticks",
        )
        document = {"schema": SCHEMA} | {key: getattr(self, key) for key in keys}
        return msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"

    def as_report(self) -> Report:
        ground = {scene_map.scene: scene_map.stood for scene_map in self.maps}
        return Report(self.findings, self.intended, self.absent, self.trend, ground, self.tapes)


def analyze(
    runs: Iterable[Run], config: Config | None = None, previous: "Analysis | Report | None" = None
) -> Analysis:
    """Judges the runs. They are taken one at a time, so a generator keeps memory flat.

    With the `previous` analysis, findings keep their ids and are new, known, back or absent.
    """
    before = previous.as_report() if isinstance(previous, Analysis) else previous
    return analyze_in_place_of(None, runs, config or Config(), before)


def analyze_in_place_of(
    replaced: Report | None, runs: Iterable[Run], config: Config, since: Report | None
) -> Analysis:
    """Judges the runs for a folder that holds a report. That is the previous one, unless `since` is given."""
    check_rules(config)
    before, signs = since or replaced, SignsOfPlay()
    tallies = [_Tally(check) for check in all_checks(config)]
    coverage, meetings, replays = Coverage(), Meetings(), Replays(config)
    occurrences: list[Occurrence] = []
    summaries: dict[str, RunSummary] = {}
    copies: Counter[str] = Counter()
    timelines: dict[str, Timeline] = {}
    scales: dict[str, float] = {}
    overview, build, disproofs = Overview(), Build(), Disproofs()
    ranges, leaders, accounts = VariableRanges(), Leaders(), DifferenceTally()
    timed, rules, attempts = TimedRuns(), RuleTally(config.expect), Attempts(config)

    def take(given: Run, checks: list[_Tally]) -> None:
        run = _with_unique_id(given, summaries, copies)
        summaries[run.id] = summary_of(run)
        timelines[run.id] = Timeline.of(run)
        for scene in summaries[run.id].scenes:
            axes = Axes.of(run, scene)
            scales[axes.unit] = axes.scale
        replays.offer(run)
        ranges.add(run.variables)
        earlier = len(occurrences)
        for tally in checks:
            occurrences.extend(tally.apply(run, config))
        leaders.add_variables(occurrences[earlier:], run)
        if run.start.purpose == "explore":
            coverage.add(run)
            meetings.add(run)
            sightings = (seen.sighting for seen in occurrences[earlier:])
            overview.add(run, (sighting.events[0] for sighting in sightings if sighting.is_at_a_moment))
            if not is_level_start(run):
                attempts.add(run)

    for run in runs:
        accounts.add(run)
        if run.of(Replay):
            replays.add(run)
            if run.of(LostEffect):  # It is both the finding's evidence and its way.
                take(run, [tally for tally in tallies if tally.check.id == LOST.id])
        elif run.of(Timing):
            timed.add(run)
        else:
            take(run, tallies)
            rules.add(run)
            build.add(run)
            disproofs.add(run)
            if not start_name(run).startswith((SCREEN_START, LEVEL_START)):
                signs.add(run)
        del run  # Before the next is read, or the findings are made: one run may be a whole night.
    for run in timed.candidates():
        take(run, [tally for tally in tallies if tally.check.id in ALSO_CHECKED])
        signs.add(run)
    gate, regressions = timed.judge(config)
    # Another shard may have met what one did not.
    occurrences = [o for o in occurrences if o.type != LOST.id or o.sighting.key not in meetings.behaviours]
    withdrawn = disproofs.withdrawn_keys()
    occurrences = [o for o in occurrences if o.type != BROKEN.id or o.sighting.key not in withdrawn]
    occurrences = [*rules.apply(occurrences), *regressions]
    moves = Moves(build.code, build.project)
    merged = merge(occurrences, config.checks.merge_radius_m, before.everything if before else (), moves)
    ordered = [summary for _, summary in sorted(summaries.items())]
    first = replaced if replaced and not since and is_of_the_same_runs(replaced, ordered) else None
    merged = replays.apply(merged, before, again=first is not None)
    merged, absent = compare_again(merged, first) if first else compare(merged, before)
    merged = with_commits(merged, before, (met := meetings.summary()).change)
    merged = on_this_build(merged, before, build.name)
    if replaced and since:
        absent += left_over(replaced, merged + absent, config.checks.merge_radius_m)
    findings, intended = set_aside(sorted(merged, key=rank), config.intended, scales)
    absent, retired = set_aside(absent, config.intended, scales)
    maps = coverage.maps()
    figures = [floor for scene_map in maps for floor in scene_map.figures()]
    earlier_ground = first.earlier_ground if first else before.ground if before else {}
    is_partial = meetings.project is not None and meetings.project.only_the_change
    lost, lost_tiles = lost_ground(maps, {} if is_partial else earlier_ground)
    trend = first.trend[:-1] if first else before.trend if before else []
    known_tapes = {
        name: tape for report in (replaced, since) if report for name, tape in report.tapes.items()
    }
    checks = [tally.result() for tally in tallies if tally.is_listed(config)]
    differences, compared, difference_tapes = accounts.merged()
    return Analysis(
        runs=ordered,
        checks=rules.with_undecided(checks) + gate + _left_behind(config),
        findings=findings,
        intended=intended + retired,
        absent=absent,
        coverage=figures,
        lost_ground=lost,
        balance=attempts.levels(),
        ticks=attempts.ticks(),
        deaths=attempts.deaths,
        approved={
            f.id: approved_for(timelines[f.evidence[0].run].folder, f.variant, config)
            for f in merged
            if f.type == "visual_change" and f.confirmed
        },
        trend=extend_trend(trend, ordered, findings, absent, figures),
        maps=maps,
        lost_tiles=lost_tiles,
        timelines=timelines,
        tapes=_tapes([*merged, *absent], known_tapes | replays.folders),
        has_previous=first.had_previous if first else before is not None,
        unplayed=signs.unplayed(),
        earlier_ground=earlier_ground,
        is_repeat=first is not None,
        meetings=meetings,
        met=met,
        overview=overview,
        variables=ranges.listed(),
        last_night=meetings.for_tomorrow() or (last_night_of(before) if before else None),
        differences=differences,
        compared=compared,
        difference_tapes=difference_tapes,
    )


def _left_behind(config: Config) -> list[CheckResult]:
    reason = "needs --config, since the code that a run folder names is never run"
    return [
        CheckResult("own_check", f"The check in {name}", "skipped", reason)
        for name in config.checks_left_behind
    ]


def _tapes(findings: list[Finding], known: dict[str, Path]) -> dict[str, Path]:
    return {
        f.replay.folder: known[f.replay.folder] for f in findings if f.replay and f.replay.folder in known
    }


class _Tally:
    """How one check fared over all the runs."""

    def __init__(self, check: Check) -> None:
        self.check = check
        self.ran = 0
        self.has_seen_a_law_run = False
        self.missing: Counter[str] = Counter()
        self.failures: list[str] = []

    def apply(self, run: Run, config: Config) -> list[Occurrence]:
        self.has_seen_a_law_run |= start_name(run) == LAW_START
        if not (self.check.needs or self.check.is_wanted(config) or self.check.is_free_for(run)):
            return []
        if need := next((need for need in self.check.needs if not need.is_met(run)), None):
            self.missing[need.name] += 1
            return []
        try:
            seen = Occurrence.each_of(self.check.id, self.check.find(run, config), run)
        except Exception as error:  # One broken check must not cost the night its report.
            self.failures.append(f"on run {run.id}: {type(error).__name__}: {error}")
            return []
        self.ran += 1
        return seen

    def is_listed(self, config: Config) -> bool:
        is_wanted = self.has_seen_a_law_run if self.check.is_a_law else self.check.is_wanted(config)
        return bool(self.ran or self.failures) or is_wanted

    def result(self) -> CheckResult:
        check = self.check
        needs = " and ".join(sorted(self.missing)) or "a run"
        if self.failures:
            return CheckResult(check.id, check.name, "failed", min(self.failures))
        if not self.ran:
            return CheckResult(check.id, check.name, "skipped", f"needs {needs}")
        if check.is_once_a_night or check.is_a_law:
            return CheckResult(check.id, check.name, "ran", "")
        partly = f"not on {plural(self.missing.total(), 'run')}, for lack of {needs}" if self.missing else ""
        return CheckResult(check.id, check.name, "ran", partly)


def _with_unique_id(run: Run, taken: dict[str, RunSummary], copies: Counter[str]) -> Run:
    name = run.id
    while name in taken:
        copies[run.id] += 1
        name = f"{run.id}~{copies[run.id] + 1}"
    return run if name == run.id else dataclasses.replace(run, id=name)
