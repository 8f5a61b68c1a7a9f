"""The `goblin` command. Each command parses, calls and prints, and imports what it needs itself."""

import io
import os
import sys

import typer

from playgoblin.caller import INTERRUPTED, NO_EVIDENCE
from playgoblin.cli import check, conforming, folders, gating, playing, proving, publishing, serving
from playgoblin.errors import GoblinError, NothingPlayedError, StoppedError
from playgoblin.version import __version__

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"PlayGoblin {__version__}")
        raise typer.Exit


@app.callback()
def _goblin(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, is_eager=True, help="Print the version."
    ),
) -> None:
    """Plays your game through real input, and reports what broke, with evidence."""


for command in (
    playing.demo,
    check.check,
    playing.run,
    folders.report,
    proving.replay,
    proving.verify,
    proving.record,
    publishing.file_issues,
    publishing.comment,
    publishing.setup,
    folders.validate,
    conforming.conform,
    playing.install,
    serving.mcp,
):
    app.command()(command)
app.command(cls=gating.SeveralValues)(gating.compare)
app.command()(gating.ab)
app.command(hidden=True)(playing.pilot)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Game text may not fit the terminal's encoding.
    if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING"):
        # Into a pipe or a file, Python would write a code page that lacks most letters.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors=stream.errors)
    try:
        app()
    except (StoppedError, NothingPlayedError) as ending:
        sys.exit(INTERRUPTED if isinstance(ending, StoppedError) else NO_EVIDENCE)
    except GoblinError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:  # Mostly a full disk.
        where = f": {error.filename}" if error.filename else ""
        print(f"error: {error.strerror or error}{where}", file=sys.stderr)
        sys.exit(2)
