"""What every form of the report says first, and how it sorts the findings."""

from dataclasses import dataclass

from playgoblin.checks.base import SEVERITIES
from playgoblin.derived.words import duration, plural
from playgoblin.findings.analysis import Analysis
from playgoblin.findings.model import CheckResult, Finding

MAX_NOTES = 50


@dataclass(frozen=True)
class Verdict:
    headline: str
    tone: str
    game: str
    played: str
    coverage: str
    confirmed: list[Finding]
    unconfirmed: list[Finding]
    bots: list[Finding]
    not_run: list[CheckResult]
    passed: list[CheckResult]
    notes: list[str]

    @classmethod
    def of(cls, analysis: Analysis) -> "Verdict":
        games = [finding for finding in analysis.findings if finding.fault == "game"]
        confirmed = [finding for finding in games if finding.confirmed]
        bots = [finding for finding in analysis.findings if finding.fault == "bot"]
        seconds = sum(run.game_seconds for run in analysis.runs)
        found = {finding.type for finding in analysis.findings}
        headline, tone = _headline(confirmed, bots, analysis)
        return cls(
            headline=headline,
            tone=tone,
            game=", ".join(sorted({run.game for run in analysis.runs if run.game})[:3]),
            played=f"{duration(seconds)} of play in {plural(len(analysis.runs), 'run')}",
            coverage=_coverage(analysis),
            confirmed=confirmed,
            unconfirmed=[finding for finding in games if not finding.confirmed],
            bots=bots,
            not_run=[check for check in analysis.checks if check.status != "ran"],
            passed=[check for check in analysis.checks if check.status == "ran" and check.id not in found],
            notes=_notes(analysis),
        )


def _headline(confirmed: list[Finding], bots: list[Finding], analysis: Analysis) -> tuple[str, str]:
    if confirmed:
        counts = [(sum(f.severity == severity for f in confirmed), severity) for severity in SEVERITIES]
        split = ", ".join(f"{count:,} {severity}" for count, severity in counts if count)
        return f"{plural(len(confirmed), 'confirmed finding')}: {split}", "bad"
    if not any(run.game_seconds for run in analysis.runs):
        return "Nothing was played", "unsure"
    if bots or analysis.unreadable or any(check.status == "failed" for check in analysis.checks):
        return "No confirmed findings, but not everything could be checked", "unsure"
    return "No confirmed findings", "good"


def _coverage(analysis: Analysis) -> str:
    known = [floor for floor in analysis.coverage if floor.walkable]
    if known:
        share = sum(floor.visited for floor in known) / sum(floor.walkable or 0 for floor in known)
        return f"{int(100 * share)}% of the known walkable ground"
    areas = {unit: sum(f.visited for f in analysis.coverage if f.unit == unit) for unit in ("m²", "m")}
    visited = " and ".join(f"{area:,.0f} {unit}" for unit, area in areas.items() if area)
    return f"{visited} of ground visited" if visited else "no ground covered"


def _notes(analysis: Analysis) -> list[str]:
    notes = [f"Skipped a folder: {reason}" for reason in analysis.unreadable]
    if wandered := sum(run.source == "wander" for run in analysis.runs):
        notes.append(f"In {plural(wandered, 'run')} no pilot steered: keys were pressed at random.")
    if stopped := sum(run.end in ("interrupted", "stopped") for run in analysis.runs):
        notes.append(f"Stopped early: {plural(stopped, 'run')}.")
    notes += [f"Run {run.id}: {problem}" for run in analysis.runs for problem in run.problems]
    if len(notes) > MAX_NOTES:
        notes[MAX_NOTES:] = [f"findings.json lists {len(notes) - MAX_NOTES:,} more."]
    return notes
