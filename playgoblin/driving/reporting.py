"""The usual report, of one game that was driven."""

from pathlib import Path

from playgoblin.analysis.findings.folders import History
from playgoblin.caller import Caller
from playgoblin.driving.launching import OpenedGame
from playgoblin.night.reporting import ReportRequest, report_on
from playgoblin.proof.origin import remember
from playgoblin.protocol.files import RUNS, copy_plain_files
from playgoblin.report.folder import REPORT_FILES, claimed


def report_into(out: Path, run: Path, opened: OpenedGame) -> Path:
    """Returns the page. The run is copied there, so that its findings can be replayed."""
    with claimed(out, REPORT_FILES):
        if not (kept := out / RUNS / run.name).exists():
            copy_plain_files(run, kept)
        remember(out, opened.target, opened.config if opened.has_other_settings else None)
        history = History.of(out, None)
        return report_on([kept], ReportRequest(out=out), opened.config, history, Caller()).files["html"]
