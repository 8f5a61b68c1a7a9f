"""How commands print, and what they exit with."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

import typer
from rich.console import Console

from playgoblin.checks.base import SEVERITIES
from playgoblin.config import Config
from playgoblin.findings.folders import analyze_folders
from playgoblin.report.render import write_report
from playgoblin.report.terminal import summary

GATE_FAILED = 1
NO_EVIDENCE = 3
INTERRUPTED = 130


def note(message: str) -> None:
    print(message, file=sys.stderr)


def report_on(
    folders: Sequence[Path],
    out: Path,
    config: Config,
    *,
    as_json: bool,
    fail_on: str | None = None,
    game: Path | None = None,
    interrupted: bool = False,
) -> None:
    analysis = analyze_folders(folders, config)
    paths = write_report(analysis, out, game)
    if as_json:
        print(json.dumps(json.loads(analysis.to_json()) | {"report": paths}, default=str))
    else:
        Console(soft_wrap=True).print(summary(analysis, paths["html"]))
    failing = SEVERITIES[: SEVERITIES.index(fail_on) + 1] if fail_on else ()
    if interrupted:
        raise typer.Exit(INTERRUPTED)
    if any(f.confirmed and f.fault == "game" and f.severity in failing for f in analysis.findings):
        raise typer.Exit(GATE_FAILED)
    if not any(run.game_seconds for run in analysis.runs):
        raise typer.Exit(NO_EVIDENCE)
