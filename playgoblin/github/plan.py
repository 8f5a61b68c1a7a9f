"""Decides, with no request, what a report means for a repository's issues."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from msgspec import Struct

from playgoblin.analysis.findings.identity import pair_up
from playgoblin.analysis.findings.model import Finding
from playgoblin.analysis.findings.stored import Report
from playgoblin.github.api import Post
from playgoblin.github.body import essence
from playgoblin.github.marker import Marker, hashed_mark, original_fingerprint, read_marker, statement_mark

LABEL = "playgoblin"
SAME_ID_M = 8.0
MOVED_M = 1.0
STALE_S = 30 * 86400
"""Links to a workflow's artifact expire, so a body is renewed after so long."""

Kind = Literal["create", "update", "close", "reopen", "known", "left_closed", "over_cap"]


class Label(Struct):
    name: str = ""


class Issue(Post, kw_only=True):
    number: int
    state: str
    state_reason: str | None = None
    closed_at: datetime | None = None
    labels: tuple[Label | str, ...] = ()
    pull_request: object = None

    @property
    def marker(self) -> Marker | None:
        return read_marker(self.body or "")

    @property
    def is_labelled(self) -> bool:
        return any(
            (label if isinstance(label, str) else label.name).casefold() == LABEL for label in self.labels
        )

    @property
    def is_marked(self) -> bool:
        return self.pull_request is None and bool(self.marker or original_fingerprint(self.body or ""))


@dataclass(frozen=True)
class Situation:
    report: Report
    key: str
    played: int
    cap: int
    unconfirmed: bool = False


@dataclass(frozen=True)
class IssueChange:
    kind: Kind
    finding: Finding
    issue: Issue | None = None


def plan(night: Situation, issues: Sequence[Issue]) -> Iterator[IssueChange]:
    report = night.report
    findings = [f for f in (*report.findings, *report.absent) if f.fault == "game"]
    matched = _match([f for f in findings if f.confirmed or night.unconfirmed], report, issues)
    room = night.cap - sum(issue.marker is not None and issue.marker.night == night.key for issue in issues)
    for finding in findings:
        is_fixed = report.verified.get(finding.id, finding.status) == "fixed"
        # An issue's last sighting may have lacked proof, and its fix still closes it.
        if not (finding.confirmed or night.unconfirmed or is_fixed):
            continue
        # One that waited for its turn is filed even if tonight's walk missed it.
        is_recent = _is_there(finding) or finding.last_status not in ("not_seen", "fixed")
        if issue := matched.get(finding.id):
            yield IssueChange(_next_for(issue, finding, night, is_fixed=is_fixed), finding, issue)
        elif is_recent and not is_fixed:
            yield IssueChange("create" if room > 0 else "over_cap", finding)
            room -= 1


def _is_there(finding: Finding) -> bool:
    return finding.still_there or not finding.absent_for


def _next_for(issue: Issue, finding: Finding, night: Situation, *, is_fixed: bool) -> Kind:
    marker, is_open = issue.marker, issue.state == "open"
    if marker and night.played < marker.played:
        return "known"
    if is_fixed:
        # A person who reopened it knows better than the replay that closed it.
        return "close" if is_open and not (marker and marker.fixed) else "known"
    if not _is_there(finding):
        return "known"
    if not is_open:
        is_newer = issue.closed_at is None or night.played >= issue.closed_at.timestamp()
        return "reopen" if issue.state_reason == "completed" and is_newer else "left_closed"
    if marker is None or marker.fixed or marker.shown != essence(finding):
        return "update"
    if marker.fingerprint != hashed_mark(finding).fingerprint:
        return "update"  # Its code has moved, or another of its effects leads.
    has_moved = not finding.fingerprint and math.dist(marker.position or (), finding.position or ()) > MOVED_M
    return "update" if has_moved or night.played - marker.played > STALE_S else "known"


def _match(findings: list[Finding], report: Report, issues: Sequence[Issue]) -> dict[str, Issue]:
    """Finds each finding's issue.

    By id, by what and where, by statement, then by the original's marker. An open twin counts first.
    """
    free = {issue.number: issue for issue in sorted(issues, key=lambda i: (i.state != "open", i.number))}
    markers = {number: marker for number, issue in free.items() if (marker := issue.marker)}
    matched: dict[str, Issue] = {}
    by_id = {finding.id: finding for finding in report.everything}
    for number, marker in list(markers.items()):
        if (same_id := by_id.get(marker.id)) and (
            marker.mark.is_like(hashed_mark(same_id), SAME_ID_M)
            or marker.mark.fingerprint in same_id.other_fingerprints
        ):
            matched.setdefault(marker.id, free.pop(number))
            del markers[number]
    rest, numbers = [finding for finding in findings if finding.id not in matched], list(markers)
    pairs = pair_up([[hashed_mark(f)] for f in rest], [marker.mark for marker in markers.values()], 0)
    matched |= {rest[new].id: free.pop(numbers[old]) for new, old in pairs.items()}
    moved = {markers[number].statement: number for number in reversed(markers) if number in free}
    for finding in (finding for finding in rest if finding.id not in matched):
        if (statement := statement_mark(finding)) and statement in moved:
            matched[finding.id] = free.pop(moved.pop(statement))
    originals = {
        original_fingerprint(issue.body or ""): issue for issue in reversed(free.values()) if not issue.marker
    }
    for finding in (finding for finding in rest if finding.id not in matched):
        if known := next((mark for mark in finding.original_fingerprints if mark in originals), None):
            matched[finding.id] = originals.pop(known)
    return matched
