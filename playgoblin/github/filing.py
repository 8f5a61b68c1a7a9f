"""Carries out a plan. After a stop at any request, doing it all again leaves no duplicate and no gap."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec import Struct, to_builtins

from playgoblin.analysis.findings.identity import digest
from playgoblin.analysis.findings.stored import FINDINGS, Report, read_report, report_folder
from playgoblin.errors import GoblinError
from playgoblin.github import evidence
from playgoblin.github.api import Api, RefusedError, UnclearError
from playgoblin.github.body import Links, build_of, essence, section, titles
from playgoblin.github.comments import comment_once
from playgoblin.github.marker import Marker, hashed_mark, statement_mark, with_section
from playgoblin.github.plan import LABEL, Issue, IssueChange, Kind, Label, Situation, plan

WRITES_A_BODY = ("create", "update", "reopen")

_STAMP = re.compile(r"\d{8}-\d{6}")

_WORDS = {
    "create": ("would file", "filed"),
    "update": ("would update", "updated"),
    "close": ("would close", "closed"),
    "reopen": ("would reopen", "reopened"),
    "known": ("known", "known"),
    "left_closed": ("left closed", "left closed"),
    "over_cap": ("over the cap", "over the cap"),
}


@dataclass(frozen=True, kw_only=True)
class FilingOptions:
    repository: str = ""
    cap: int = 10
    labels: tuple[str, ...] = ()
    unconfirmed: bool = False
    evidence_branch: str = ""
    artifact_url: str = ""
    key: str = ""

    def __post_init__(self) -> None:
        if self.artifact_url and not re.fullmatch(r"https?://[\w./:%?=&~+-]+", self.artifact_url):
            raise GoblinError("--artifact-url is not a plain web address")
        if any(not 0 < len(label) <= 50 for label in self.labels):
            raise GoblinError("a label has 1 to 50 characters")
        if not re.fullmatch(r"([\w-]+([./][\w-]+)*)?", self.evidence_branch, re.ASCII):
            raise GoblinError("--evidence-branch is not a branch's name")


class FilingResult(Struct, omit_defaults=True):
    action: Kind
    id: str
    title: str
    number: int | None = None
    url: str = ""
    body: str = ""
    """In a dry run."""
    error: str = ""

    def words(self, *, done: bool) -> str:
        return "failed" if self.error else _WORDS[self.action][done]

    def line(self, *, done: bool) -> str:
        return f"{self.words(done=done):14}{self.id}  {self.title}  {self.error or self.url}".rstrip()


def file_report(
    report: Path, options: FilingOptions, api: Api | None, say: Callable[[str], None], *, for_real: bool
) -> Iterator[FilingResult]:
    filing = Filing(report, options, api, say)
    yield from filing.carry_out(api) if for_real and api else filing.rehearse()


def results_as_json(results: list[FilingResult], *, done: bool) -> dict[str, object]:
    return {
        "posted": done,
        "log": [result.line(done=done) for result in results],
        "issues": to_builtins(results),
    }


class Filing:
    def __init__(
        self, given: Path, options: FilingOptions, api: Api | None, say: Callable[[str], None]
    ) -> None:
        """Plans what to do with each finding. With no `api`, nothing is known to be filed."""
        report = read_report(given)
        key = digest(str([(run.id, run.commit, run.game_seconds) for run in report.runs]))
        played = _played(report, report_folder(given))
        self._night = Situation(report, key, played, options.cap, options.unconfirmed)
        self._options, self._say, self._titles = options, say, titles(report)
        self._game_key = options.key and digest(options.key)
        issues = _marked_issues(api, say) if api else []
        of_this_game = [
            issue for issue in issues if issue.marker is None or issue.marker.key == self._game_key
        ]
        self._changes = list(plan(self._night, of_this_game))

    def rehearse(self) -> Iterator[FilingResult]:
        for change in self._changes:
            outcome = self._outcome(change, change.issue)
            outcome.body = self._body(change, Links()) if change.kind in WRITES_A_BODY else ""
            yield outcome

    def carry_out(self, api: Api) -> Iterator[FilingResult]:
        links = self._upload(api)
        if any(change.kind == "create" for change in self._changes):
            self._make_labels(api)
        for change in self._changes:
            try:
                yield self._outcome(change, self._take(api, change, links.get(change.finding.id, Links())))
            except (RefusedError, UnclearError) as error:
                if isinstance(error, RefusedError) and not change.issue and error.status != 422:
                    raise GoblinError(f"{error}. Are issues on, and may the token write them?") from None
                yield msgspec.structs.replace(self._outcome(change, change.issue), error=str(error))

    def _take(self, api: Api, change: IssueChange, links: Links) -> Issue | None:
        if change.kind == "create":
            return self._create(api, change, links)
        if change.issue is None or change.kind not in ("update", "close", "reopen"):
            return change.issue
        fields = {"body": self._body(change, links)}
        if change.kind != "update":
            # The comment first: once the state has changed, a second try would see nothing left to do.
            comment_once(api, change.issue.number, f"turn {self._marker(change).turns}", self._remark(change))
            closing = change.kind == "close"
            fields["state"], fields["state_reason"] = (
                ("closed", "completed") if closing else ("open", "reopened")
            )
        return api.send("PATCH", f"/issues/{change.issue.number}", fields, Issue)

    def _create(self, api: Api, change: IssueChange, links: Links) -> Issue:
        marker, labels = self._marker(change), [LABEL, *self._options.labels]

        def find() -> Issue | None:
            newest = api.get("/issues?state=all&per_page=100", list[Issue])
            return next((issue for issue in newest if issue.marker == marker), None)

        new = {"title": self._titles[change.finding.id], "body": self._body(change, links), "labels": labels}
        issue = api.create("/issues", new, Issue, find)
        if not issue.labels:
            self._say(f"GitHub dropped the labels of issue {issue.number}: the token lacks push access.")
        return issue

    def _make_labels(self, api: Api) -> None:
        known = {label.name.casefold() for label in api.pages("/labels", Label)}
        for name in (name for name in (LABEL, *self._options.labels) if name.casefold() not in known):
            with suppress(RefusedError):
                api.send("POST", "/labels", {"name": name, "color": "3f8f3a"}, Label)

    def _upload(self, api: Api) -> dict[str, Links]:
        findings = [change.finding for change in self._changes if change.kind in WRITES_A_BODY]
        try:
            branch = self._options.evidence_branch
            return evidence.upload(api, branch, findings, self._night.report) if branch else {}
        except RefusedError as error:
            self._say(f"The evidence was not uploaded; that needs `contents: write`. {error}")
            return {}

    def _marker(self, change: IssueChange) -> Marker:
        old, night = change.issue.marker if change.issue else None, self._night
        turns = old.turns if old else 0
        if change.kind in ("close", "reopen"):
            turns += 1
        return Marker(
            id=change.finding.id,
            **hashed_mark(change.finding)._asdict(),
            statement=statement_mark(change.finding),
            key=self._game_key,
            shown=essence(change.finding),
            played=night.played,
            night=night.key if change.issue is None else old.night if old else "",
            fixed=change.kind == "close",
            turns=turns,
        )

    def _body(self, change: IssueChange, links: Links) -> str:
        links = replace(links, artifact=self._options.artifact_url, repository=self._options.repository)
        text = section(change.finding, self._night.report, links) if change.kind in WRITES_A_BODY else None
        return with_section(change.issue.body or "" if change.issue else "", self._marker(change), text)

    def _remark(self, change: IssueChange) -> str:
        if change.kind == "close":
            return (
                "Fixed: replays reached the place, and it no longer happens. This reopens if it comes back."
            )
        return f"It is back, in {build_of(self._night.report, change.finding)}."

    def _outcome(self, change: IssueChange, issue: Issue | None) -> FilingResult:
        name = change.finding.id
        return FilingResult(
            change.kind,
            name,
            self._titles[name],
            issue.number if issue else None,
            issue.html_url if issue else "",
        )


def _marked_issues(api: Api, say: Callable[[str], None]) -> list[Issue]:
    """Returns the issues that have a trusted marker.

    Listed and not searched for, since the search index lags. Oldest first, so that pages hold still.
    """
    try:
        issues = api.pages("/issues?state=all&sort=created&direction=asc", Issue)
        marked = [issue for issue in issues if issue.is_marked]
    except RefusedError as error:
        raise GoblinError(f"{error}. Is the repository's name right, and may the token read it?") from None
    # Only the team can set a label, and a workflow's token may not see who is in the team.
    doubted = {issue.number for issue in marked if not (issue.is_labelled or api.is_trusted(issue))}
    for number in sorted(doubted):
        say(f"The marker of issue {number} is not from the team; the label {LABEL} would make it count.")
    return [issue for issue in marked if issue.number not in doubted]


def _played(report: Report, folder: Path) -> int:
    """Returns when the night was played: the time in the first run's id, or else the report's."""
    for stamp in sorted(found[0] for run in report.runs if (found := _STAMP.match(run.id))):
        with suppress(ValueError):
            return int(datetime.strptime(stamp, "%Y%m%d-%H%M%S").replace(tzinfo=UTC).timestamp())
    return int((folder / FINDINGS).stat().st_mtime)
