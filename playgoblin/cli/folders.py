"""The commands that read run folders."""

import json
from pathlib import Path
from typing import Annotated

import typer

from playgoblin.batch_work import prepare_for_batch_work
from playgoblin.caller import Caller
from playgoblin.cli.options import (
    DEFAULT_OUT,
    Approve,
    AsJson,
    ConfigFile,
    ExpectSame,
    FailOn,
    OnlyNew,
    Out,
    Process,
    Since,
    Summary,
)
from playgoblin.cli.terminal import finish, note, request_of
from playgoblin.errors import GoblinError


def report(
    runs: Annotated[
        list[Path], typer.Argument(help="Run folders, folders of them, or captures.", show_default=False)
    ],
    out: Out = DEFAULT_OUT,
    since: Since = None,
    fail_on: FailOn = None,
    only_new: OnlyNew = False,
    expect_same: ExpectSame = False,
    process: Process = None,
    summary: Summary = None,
    approve: Approve = False,
    config: ConfigFile = None,
    as_json: AsJson = False,
) -> None:
    """Write report.html, report.md and findings.json from run folders."""
    prepare_for_batch_work()
    from playgoblin.night.reporting import ReportRequest, report_folders

    finish(report_folders(runs, request_of(ReportRequest, locals()), Caller(note)), as_json=as_json)


def validate(
    run: Annotated[Path, typer.Argument(help="A run folder.", show_default=False)],
    as_json: AsJson = False,
) -> None:
    """List every way in which a run folder breaks the protocol. Exits with 1 if there is one."""
    from playgoblin.analysis.derived.words import printable
    from playgoblin.protocol.validate import validate_run

    try:
        faults = list(validate_run(run))
    except OSError as error:
        raise GoblinError(f"cannot read {error.filename}: {error.strerror}") from None
    if as_json:
        print(json.dumps({"valid": not faults, "faults": faults}))
    else:
        print("\n".join(map(printable, faults)) or f"{run} is valid")
    raise typer.Exit(1 if faults else 0)
