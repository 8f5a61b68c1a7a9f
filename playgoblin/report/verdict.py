"""What every form of the report says first, and how it sorts the findings."""

import math
from dataclasses import dataclass

from playgoblin.analysis.checks.base import SEVERITIES
from playgoblin.analysis.derived.code_count import CodeCount
from playgoblin.analysis.derived.coverage import covered_percent
from playgoblin.analysis.derived.launches import count_runs
from playgoblin.analysis.derived.lost_ground import LostGround
from playgoblin.analysis.derived.met import ChangeMet, Met, Share
from playgoblin.analysis.derived.words import duration, one_line, plural, short_name
from playgoblin.analysis.findings.analysis import Analysis
from playgoblin.analysis.findings.history import newly_fixed
from playgoblin.analysis.findings.model import CheckResult, Finding
from playgoblin.analysis.findings.rulings_tally import ONE_RULE
from playgoblin.report.differences import DifferencesTold

MAX_NOTES = 50
MAX_SCRIPTS_NAMED = 5
_ASKED_FOR = ("expectation", "broken_rule", ONE_RULE, "own_check")
STATUS_WORDS = {
    "new": "new",
    "back": "back again",
    "known": "known",
    "not_seen": "not seen",
    "fixed": "fixed",
}


@dataclass(frozen=True)
class Verdict:
    headline: str
    tone: str
    cause: str
    """Why the game was not played, if it was not."""
    game: str
    runs: str
    played: str
    met: str
    coverage: str
    change: str
    differences: DifferencesTold | None
    confirmed: list[Finding]
    unconfirmed: list[Finding]
    bots: list[Finding]
    not_run: list[CheckResult]
    passed: list[CheckResult]
    kept_rules: list[CheckResult]
    """The rules that applied, and were not broken."""
    notes: list[str]
    news: list[Finding]
    """The confirmed findings that are new or back, where there is a previous report."""
    known: list[Finding]
    fixed: list[Finding]
    not_seen: list[Finding]
    lost_ground: list[str]

    @classmethod
    def of(cls, analysis: Analysis) -> "Verdict":
        games = [finding for finding in analysis.findings if finding.fault == "game"]
        confirmed = [finding for finding in games if finding.confirmed]
        bots = [finding for finding in analysis.findings if finding.fault == "bot"]
        seconds = sum(run.game_seconds for run in analysis.runs)
        runs = plural(count_runs(run.id for run in analysis.runs), "run")
        found = {finding.type for finding in analysis.findings}
        found |= {item.finding.type for item in analysis.intended if not item.finding.absent_for}
        headline, tone = _headline(confirmed, bots, analysis)
        return cls(
            headline=headline,
            tone=tone,
            cause=f"{analysis.unplayed.cause.rstrip('.')}." if analysis.unplayed else "",
            game=", ".join(sorted({run.game for run in analysis.runs if run.game})[:3]),
            runs=runs,
            played=f"{duration(seconds)} of play in {runs}",
            met=met_in_words(analysis.met),
            coverage=_coverage(analysis),
            change=_change(analysis.met.change),
            differences=DifferencesTold.of(analysis.differences, analysis.compared),
            confirmed=confirmed,
            unconfirmed=[finding for finding in games if not finding.confirmed],
            bots=bots,
            not_run=[check for check in analysis.checks if check.status != "ran"],
            passed=[
                check
                for check in analysis.checks
                if check.status == "ran" and check.id not in {*found, ONE_RULE} and not analysis.unplayed
            ],
            kept_rules=[check for check in analysis.checks if check.id == ONE_RULE and check.status == "ran"],
            notes=_notes(analysis),
            news=[finding for finding in confirmed if finding.status in ("new", "back")],
            known=[finding for finding in confirmed if finding.status == "known"],
            fixed=newly_fixed(analysis.absent),
            not_seen=[f for f in analysis.absent if f.status == "not_seen" and f.confirmed],
            lost_ground=[_lost(row) for row in analysis.lost_ground],
        )


def repeats(finding: Finding) -> str:
    proof = finding.replay
    if proof is None or not proof.tries:
        return "not tried"
    length = (
        f", in {plural(math.ceil(proof.seconds), 'game-second')}" if proof.happened and proof.seconds else ""
    )
    return f"happened {proof.happened} of {plural(proof.tries, 'time')}{length}"


def _changes(confirmed: list[Finding], analysis: Analysis) -> str:
    counts = {status: sum(f.status == status for f in confirmed) for status in ("new", "back", "known")}
    counts["fixed"] = len(newly_fixed(analysis.absent))
    counts["not_seen"] = sum(f.status == "not_seen" and f.confirmed for f in analysis.absent)
    parts = [f"{count:,} {STATUS_WORDS[status]}" for status, count in counts.items() if count]
    return ", ".join(parts if counts["new"] or counts["back"] else ["Nothing new", *parts])


def _lost(row: LostGround) -> str:
    scene = short_name(row.scene)
    if row.amount is None:
        return f"No run reached {scene}, where the last report had been."
    now = "no way to it was found now" if row.surveyed else "not now"
    return f"{row.amount:,.0f} {row.unit} of {scene} were reached last time, and {now}."


def _headline(confirmed: list[Finding], bots: list[Finding], analysis: Analysis) -> tuple[str, str]:
    headline, tone = _standing(confirmed, bots, analysis)
    if analysis.unplayed:
        has_run = any(run.game_seconds for run in analysis.runs)
        lead = "The game was not played" if has_run else "Nothing was played"
        return (f"{lead}. {headline}", "bad") if confirmed else (lead, "unsure")
    if not analysis.has_previous:
        return headline, tone
    has_news = any(finding.status != "known" for finding in confirmed)
    if not has_news and (confirmed or any(finding.still_there for finding in analysis.absent)):
        tone = "unsure"
    return f"{_changes(confirmed, analysis)}. {headline}", tone


def _standing(confirmed: list[Finding], bots: list[Finding], analysis: Analysis) -> tuple[str, str]:
    if confirmed:
        counts = [(sum(f.severity == severity for f in confirmed), severity) for severity in SEVERITIES]
        split = ", ".join(f"{count:,} {severity}" for count, severity in counts if count)
        return f"{plural(len(confirmed), 'confirmed finding')}: {split}", "bad"
    # A check that lacks its input is usual. One that the user asked for is not.
    unchecked = (
        c for c in analysis.checks if c.status == "failed" or (c.status != "ran" and c.id in _ASKED_FOR)
    )
    if bots or analysis.unreadable or any(unchecked):
        return "No confirmed findings, but not everything could be checked", "unsure"
    return "No confirmed findings", "good"


def met_in_words(met: Met) -> str:
    def counted(share: Share, noun: str) -> str:
        return plural(share.met, noun) if share.of is None else f"{share.met:,} of {plural(share.of, noun)}"

    shares = ((met.scenes, "scene"), (met.screens, "screen"))
    parts = [counted(share, noun) for share, noun in shares if share.met or share.of]
    if met.code and met.code.of:
        parts.insert(0, _code_in_words(met.code))
    listed = " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:]))) or "no scene"
    return listed if met.code else f"{listed} (code was not counted)"


def _code_in_words(code: CodeCount) -> str:
    of_all = 100 * code.met // code.of
    if code.cannot_run and code.can_run:
        return f"{100 * code.met // code.can_run}% of the code that can run ({of_all}% of all)"
    return f"{of_all}% of the code"


def _change(change: ChangeMet | None) -> str:
    if change is None:
        return ""
    if not (files := len(change.added) + len(change.removed) + len(change.changed)):
        return f"No file has changed since {change.since}."
    sentences = [f"{plural(files, 'file')} changed since {change.since}."]
    if lines := len(change.lines_run) + len(change.lines_not_run):
        sentences.append(f"{len(change.lines_run):,} of {plural(lines, 'changed line')} ran.")
    if change.scenes_not_met:
        sentences.append(f"Not met: {plural(len(change.scenes_not_met), 'changed scene')}.")
    return " ".join(sentences)


def _coverage(analysis: Analysis) -> str:
    if (percent := covered_percent(analysis.coverage)) is not None:
        return f"{int(percent)}% of the known walkable ground"
    areas = {unit: sum(f.visited for f in analysis.coverage if f.unit == unit) for unit in ("m²", "m")}
    visited = " and ".join(f"{area:,.0f} {unit}" for unit, area in areas.items() if area)
    return f"{visited} of ground visited" if visited else "no ground covered"


def _notes(analysis: Analysis) -> list[str]:
    notes = []
    if unread := analysis.met.scripts_not_read:
        named = ", ".join(one_line(short_name(script)) for script in unread[:MAX_SCRIPTS_NAMED])
        more = ", and more" if len(unread) > MAX_SCRIPTS_NAMED else ""
        notes.append(
            f"Counted as not met: {plural(len(unread), 'script')} that could not be read ({named}{more})."
        )
    notes += [f"Skipped a folder: {reason}" for reason in analysis.unreadable]
    if any(run.commit.endswith("-dirty") for run in analysis.runs):
        notes.append("The game had changes that were not committed.")
    if wandered := count_runs(run.id for run in analysis.runs if run.source == "wander"):
        notes.append(f"In {plural(wandered, 'run')} no pilot steered: keys were pressed at random.")
    if stopped := count_runs(run.id for run in analysis.runs if run.end in ("interrupted", "stopped")):
        notes.append(f"Stopped early: {plural(stopped, 'run')}.")
    if labels := sorted({one_line(label, 40) for run in analysis.runs for label in run.kept_off}):
        listed = ", ".join(f"“{label}”" for label in labels[:MAX_NOTES])
        notes.append(f"The bot kept off {plural(len(labels), 'button')} that may quit or do harm: {listed}.")
    runs_with: dict[str, list[str]] = {}
    for run in analysis.runs:
        for problem in run.problems:
            runs_with.setdefault(problem, []).append(run.id)
    for problem, ids in runs_with.items():
        where = f"Run {ids[0]}" if len(ids) == 1 else f"In {plural(count_runs(ids), 'run')}"
        notes.append(f"{where}: {problem}")
    if len(notes) > MAX_NOTES:
        notes[MAX_NOTES:] = [f"findings.json lists {len(notes) - MAX_NOTES:,} more."]
    return notes
