"""From run folders to a written report and its exit code."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playgoblin.analysis.checks.base import SEVERITIES
from playgoblin.analysis.derived.screens import approve
from playgoblin.analysis.findings.analysis import Analysis
from playgoblin.analysis.findings.differences import sameness
from playgoblin.analysis.findings.folders import (
    History,
    analyze_folders,
    readable_runs,
    sources_of_last_night,
)
from playgoblin.caller import GATE_FAILED, INTERRUPTED, NO_EVIDENCE, Caller
from playgoblin.config import Config
from playgoblin.engines.commands import split_command
from playgoblin.errors import GoblinError
from playgoblin.night.stored_ways import merge_ways
from playgoblin.night.summary import summarise
from playgoblin.protocol.rules import settings_for
from playgoblin.report.folder import REPORT_FILES, claimed
from playgoblin.report.render import write_report


@dataclass(frozen=True, kw_only=True)
class ReportRequest:
    """The fields are the flags of `goblin report`."""

    out: Path
    since: Path | None = None
    fail_on: str | None = None
    only_new: bool = False
    expect_same: bool = False
    process: str | None = None
    summary: str | None = None
    approve: bool = False
    config: Path | None = None

    def __post_init__(self) -> None:
        if self.only_new and not self.fail_on:
            raise GoblinError("--only-new limits --fail-on; give that too")
        if self.summary is not None:
            split_command(self.summary)


@dataclass(frozen=True)
class Reported:
    analysis: Analysis
    files: dict[str, Path]
    generated: str
    exit_code: int

    def as_json(self) -> dict[str, Any]:
        files = {kind: str(path) for kind, path in self.files.items()}
        return {**json.loads(self.analysis.to_json()), "report": files, "summary": self.generated or None}


def report_folders(runs: list[Path], request: ReportRequest, caller: Caller) -> Reported:
    with claimed(request.out, REPORT_FILES):
        config = settings_for(sources_of_last_night(runs), request.config)
        reported = report_on(runs, request, config, History.of(request.out, request.since), caller)
        merge_ways(runs, request.out)
        return reported


def report_on(
    folders: Sequence[Path], request: ReportRequest, config: Config, history: History, caller: Caller
) -> Reported:
    """Into a folder that has been claimed."""
    if request.approve:
        approved = ", ".join(map(str, approve(readable_runs(folders, request.process, []), config)))
        caller.say(f"Approved {approved or 'nothing: no run has a picture of a named screen'}.")
    analysis, generated = analyze_folders(folders, config, history, request.process), ""
    try:
        generated = summarise(request.summary, analysis.to_json()) if request.summary else ""
    except GoblinError as error:
        caller.say(f"There is no summary: {error}")
    failing = SEVERITIES[: SEVERITIES.index(request.fail_on) + 1] if request.fail_on else ()
    judged = (f for f in analysis.findings if f.confirmed and f.fault == "game" and f.severity in failing)
    has_failed = any(finding.is_news or not request.only_new for finding in judged)
    is_unproved = analysis.unplayed is not None
    if request.expect_same:
        is_same = sameness(analysis.differences, analysis.compared)
        has_failed, is_unproved = has_failed or is_same is False, is_unproved or is_same is None
        if analysis.compared is None:
            caller.say("--expect-same has no old build to compare with. Play with --changed, such as HEAD.")
    code = GATE_FAILED if has_failed else NO_EVIDENCE if is_unproved else 0
    files = write_report(analysis, request.out, generated)
    return Reported(analysis, files, generated, INTERRUPTED if caller.stop.is_set() else code)
