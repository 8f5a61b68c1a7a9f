"""`goblin compare` and `goblin ab`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer
from rich.console import Console
from typer import Argument, Option
from typer.core import TyperCommand

from playgoblin.cli.options import AsJson, ConfigFile, ExpectSame, Godot, Headless, Process
from playgoblin.cli.terminal import request_of, terminal
from playgoblin.quoting import shell_command

if TYPE_CHECKING:
    from playgoblin.night.timing.gate import Gated

DEFAULT_OUT = Path("playgoblin-compare")

ComparisonOut = Annotated[
    Path, Option(metavar="DIR", help="The folder for compare.html, compare.md and compare.json.")
]
Anyway = Annotated[bool, Option("--allow-mismatch", help="Compare even across machines, displays or names.")]


class SeveralValues(TyperCommand):
    """Lets `--base a b c` mean `--base a --base b --base c`, as a shell's `*` writes it."""

    def parse_args(self, ctx, args):  # type: ignore[no-untyped-def]
        spread: list[str] = []
        option = ""
        for arg in args:
            if arg.startswith("-"):
                option = arg if arg in ("--base", "--candidate") else ""
            elif option and spread[-1] != option:
                spread.append(option)
            spread.append(arg)
        return super().parse_args(ctx, spread)


def compare(
    base: Annotated[list[Path], Option(metavar="RUN...", help="Run folders, captures, or a saved baseline.")],
    candidate: Annotated[list[Path], Option(metavar="RUN...", help="The same for the new build.")],
    out: ComparisonOut = DEFAULT_OUT,
    process: Process = None,
    allow_mismatch: Anyway = False,
    config: ConfigFile = None,
    as_json: AsJson = False,
) -> None:
    """Gate on recorded runs or capture files. Exits with 1 on a failure, and 3 if they are not comparable."""
    from playgoblin.night.timing.gate import compare_recordings

    _finish(compare_recordings(base, candidate, out, process, allow_mismatch, config), as_json=as_json)


def ab(
    base: Annotated[str, Argument(help="A game, a saved baseline, or a command with {out} in it.")],
    candidate: Annotated[str | None, Argument(help="A game, or a command with {out} in it.")] = None,
    runs: Annotated[int, Option(min=1, max=100, metavar="N", help="Timed runs a side.")] = 3,
    more_runs: Annotated[
        int | None,
        Option(min=0, max=100, metavar="N", help="While noise hides the answer, play at most N more a side."),
    ] = None,
    wall_clock: Annotated[
        str | None, Option("--for", metavar="TIME", help="Play no more runs after this long. Default: 10m.")
    ] = None,
    seconds: Annotated[
        float | None, Option(min=1, max=3600, metavar="S", help="The recorded tape's length. Default: 30.")
    ] = None,
    tape: Annotated[str | None, Option(metavar="NAME", help="Play this tape from `goblin record`.")] = None,
    calibrate: Annotated[
        bool, Option("--calibrate", help="Play one build against itself, and propose margins.")
    ] = False,
    save: Annotated[
        str | None, Option(metavar="NAME", help="Keep the last build's runs as a baseline.")
    ] = None,
    out: ComparisonOut = DEFAULT_OUT,
    headless: Headless = False,
    allow_mismatch: Anyway = False,
    expect_same: ExpectSame = False,
    program: Godot = None,
    config: ConfigFile = None,
    as_json: AsJson = False,
) -> None:
    """Play one tape on two builds in turn, and compare. Exits as `compare` does."""
    from playgoblin.night.timing.gate import AbRequest, compare_builds

    with terminal() as caller:
        result = compare_builds(request_of(AbRequest, locals()), caller)
    if not isinstance(result, Path):
        _finish(result, as_json=as_json)
    command = shell_command(["goblin", "ab", save or "", "GAME"])
    print(json.dumps({"baseline": str(result)}) if as_json else f"Compare with it by: {command}")


def _finish(gated: "Gated", *, as_json: bool) -> NoReturn:
    from playgoblin.analysis.derived.words import printable
    from playgoblin.perf.calibration import as_toml
    from playgoblin.report.gate import for_terminal

    if as_json:
        print(json.dumps(gated.as_json(), default=str))
        raise typer.Exit(gated.exit_code)
    Console(soft_wrap=True).print(for_terminal(gated.comparison, gated.drawings, gated.differences))
    if gated.percents:
        print(f"For this machine's noise, put this into playgoblin.toml:\n\n{as_toml(gated.percents)}\n")
    elif gated.percents is not None and not gated.exit_code:
        print("The margins fit this machine's noise as they are.")
    print(printable(f"Report: {gated.files['html']}"))
    raise typer.Exit(gated.exit_code)
