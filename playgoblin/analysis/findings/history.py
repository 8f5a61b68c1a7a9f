"""Sets findings against the previous report."""

from msgspec.structs import replace

from playgoblin.analysis.derived.coverage import FloorCoverage, covered_percent
from playgoblin.analysis.derived.met import ChangeMet
from playgoblin.analysis.findings.identity import Identity, pair_up
from playgoblin.analysis.findings.model import Finding, RunSummary, Status, TrendPoint
from playgoblin.analysis.findings.replays import policy_of
from playgoblin.analysis.findings.stored import Report

MAX_TREND = 60
REPORTS_TO_FORGET = 14
"""A finding that was never confirmed, or that no replay can settle, goes after so many reports without it."""


def compare(findings: list[Finding], before: Report | None) -> tuple[list[Finding], list[Finding]]:
    """The findings with their status, and the earlier ones that are absent now."""
    if before is None:
        return findings, []
    earlier = {finding.id: finding for finding in before.everything}
    present = {finding.id for finding in findings}
    absent = [
        _absent(old, before)
        for old in [*before.findings, *before.absent]
        if old.id not in present
        and old.fault == "game"
        and (old.absent_for < REPORTS_TO_FORGET or (old.ever_confirmed and policy_of(old.type)))
    ]
    return [_present(finding, earlier.get(finding.id), before) for finding in findings], absent


def on_this_build(findings: list[Finding], before: Report | None, build: str) -> list[Finding]:
    """Keeps a finding new while the build is the same, or playing it again would let a new bug through."""
    earlier = {old.id: old for old in (before.everything if before else ())}

    def judged(finding: Finding) -> Finding:
        old = earlier.get(finding.id)
        if finding.is_news:
            return replace(finding, news_in=build, came_back=finding.last_status == "fixed")
        if old is None:
            return finding
        finding = replace(finding, news_in=old.news_in, came_back=old.came_back)
        if not build or old.news_in != build:
            return finding
        return (
            replace(finding, status="back", last_status="fixed")
            if old.came_back
            else replace(finding, status="new")
        )

    return list(map(judged, findings))


def with_commits(findings: list[Finding], before: Report | None, change: ChangeMet | None) -> list[Finding]:
    earlier = {old.id: old.commits for old in (before.everything if before else ())}
    commits = change.commits if change else []
    return [
        replace(finding, commits=commits if finding.is_news else earlier.get(finding.id, []))
        for finding in findings
    ]


def is_of_the_same_runs(report: Report, runs: list[RunSummary]) -> bool:
    """Whether the report is of these runs, as after a retry in CI. Old reports know them only by name."""
    if all(run.digest for run in report.runs):
        return sorted(run.digest for run in report.runs) == sorted(run.digest for run in runs)
    return {(run.id, run.game_seconds) for run in report.runs} == {(run.id, run.game_seconds) for run in runs}


def compare_again(findings: list[Finding], first: Report) -> tuple[list[Finding], list[Finding]]:
    """Gives each finding the status that it had when these runs were first reported on. Nothing ages."""
    earlier = {finding.id: finding for finding in first.everything}
    present = {finding.id for finding in findings}

    def as_before(finding: Finding) -> Finding:
        old = earlier.get(finding.id)
        if old is None:
            return replace(finding, status="new" if first.had_previous else None)
        if old.absent_for or (old.status and finding.confirmed and not old.ever_confirmed):
            return _present(finding, old, first)
        return replace(
            finding, status=old.status, last_status=old.last_status, confirmed_before=old.confirmed_before
        )

    absent = [old for old in first.everything if old.absent_for and old.id not in present]
    gone = [_absent(old, first) for old in first.findings if old.id not in present and old.fault == "game"]
    return list(map(as_before, findings)), gone + absent


def left_over(replaced: Report, kept: list[Finding], radius_m: float) -> list[Finding]:
    """What only the report that is replaced knows of, where --since names another."""
    ids = {finding.id for finding in kept}
    others = [old for old in compare([], replaced)[1] if old.id not in ids]
    matched = pair_up([[Identity.of(old)] for old in others], list(map(Identity.of, kept)), radius_m)
    return [old for index, old in enumerate(others) if index not in matched]


def _present(finding: Finding, old: Finding | None, before: Report) -> Finding:
    if old is None:
        return replace(finding, status="new")
    last = _last_status(old, before)
    status: Status = "back" if last in ("fixed", "not_seen") else "known"
    # Nobody had to act on it while it was unconfirmed.
    status = "new" if finding.confirmed and not old.ever_confirmed else status
    return replace(finding, status=status, last_status=last, confirmed_before=old.ever_confirmed)


def _absent(old: Finding, before: Report) -> Finding:
    status: Status = "fixed" if _last_status(old, before) == "fixed" else "not_seen"
    return replace(
        old,
        status=status,
        last_status=old.status or "new",
        absent_for=old.absent_for + 1,
        still_there=before.verified.get(old.id) == "still_there",
    )


def _last_status(old: Finding, before: Report) -> Status:
    result = before.verified.get(old.id)
    if result == "fixed":
        return "fixed"
    return "known" if result == "still_there" and old.absent_for else old.status or "new"


def newly_fixed(absent: list[Finding]) -> list[Finding]:
    return [finding for finding in absent if finding.status == "fixed" != finding.last_status]


def extend_trend(
    trend: list[TrendPoint],
    runs: list[RunSummary],
    findings: list[Finding],
    absent: list[Finding],
    coverage: list[FloorCoverage],
) -> list[TrendPoint]:
    confirmed = [finding for finding in findings if finding.confirmed and finding.fault == "game"]
    percent = covered_percent(coverage)
    point = TrendPoint(
        label=f"{runs[0].id} {runs[0].commit or runs[0].build}".strip() if runs else "",
        confirmed=len(confirmed),
        new=sum(finding.is_news for finding in confirmed),
        fixed=len(newly_fixed(absent)),
        covered_percent=None if percent is None else round(percent, 1),
        game_seconds=round(sum(run.game_seconds for run in runs), 1),
    )
    return [*trend, point][-MAX_TREND:]
