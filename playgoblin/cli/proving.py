"""The commands that try a report's findings again, and `goblin record`."""

import json
import math
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from playgoblin.cli.options import DEFAULT_OUT, AsJson, ConfigFile, Export, Game, Godot, Headless, Jobs
from playgoblin.cli.terminal import note, request_of, terminal
from playgoblin.errors import GoblinError

if TYPE_CHECKING:
    from playgoblin.analysis.findings.model import Verification
    from playgoblin.driving.recording import WrittenTest
    from playgoblin.night.tapes import Recording

BuildToTry = Annotated[
    str | None, Option("--game", metavar="GAME", help="The build to try. Default: the one that was played.")
]

_WORDS = {"still_there": "still there", "fixed": "fixed", "not_reached": "not reached"}


def replay(
    finding_id: Annotated[str, Argument(metavar="ID", help="A finding's id, or its beginning.")],
    report: Annotated[Path, Option(metavar="DIR", help="The report's folder.")] = DEFAULT_OUT,
    game: BuildToTry = None,
    export: Export = None,
    watch: Annotated[
        bool, Option("--watch", help="Show the last seconds, then hand you the controls.")
    ] = False,
    headless: Headless = False,
    program: Godot = None,
    config: ConfigFile = None,
    as_json: AsJson = False,
) -> None:
    """Play into one finding. Exits with 1 if it happens, 0 if it is gone, 3 if its place was not reached."""
    from playgoblin.proof.request import ProofRequest, exit_code, replay_finding, tally

    with terminal() as caller:
        result = replay_finding(finding_id, request_of(ProofRequest, locals()), caller)
    print(json.dumps(tally([result])["findings"][0]) if as_json else _line(result))
    raise typer.Exit(exit_code([result]))


def verify(
    given: Annotated[
        list[str] | None,
        Argument(metavar="[DIR] [ID]...", help="The report's folder, and the findings to try. Default: all."),
    ] = None,
    report: Annotated[
        Path, Option(metavar="DIR", help="The report's folder, as for `replay`.")
    ] = DEFAULT_OUT,
    game: BuildToTry = None,
    wall_clock: Annotated[
        str | None,
        Option("--for", metavar="TIME", help="Stop after so long, as in 10m. The rest is not reached."),
    ] = None,
    export: Export = None,
    jobs: Jobs = None,
    headless: Headless = False,
    program: Godot = None,
    config: ConfigFile = None,
    as_json: AsJson = False,
) -> None:
    """Try each finding of a report on a build: still there (exit 1), fixed (0) or not reached (3)."""
    from playgoblin.night.limits import parse_duration
    from playgoblin.proof.request import ProofRequest, exit_code, tally, verify_report

    seconds = parse_duration(wall_clock) if wall_clock else math.inf
    ids = list(given or ())
    if ids and (Path(ids[0]).exists() or not re.fullmatch("[0-9a-f]{1,10}", ids[0])):
        report = Path(ids.pop(0))
    request, stream = request_of(ProofRequest, locals()), sys.stderr if as_json else None
    with terminal() as caller:
        results = verify_report(request, caller, lambda result: print(_line(result), flush=True, file=stream))
    counts = ", ".join(f"{tally(results)[name]} {words}" for name, words in _WORDS.items())
    print(json.dumps(tally(results)) if as_json else counts if results else "No findings to verify")
    raise typer.Exit(exit_code([result for result in results if result.confirmed or ids]))


def record(
    game: Game,
    name: Annotated[str, Argument(help="A name for the tape, and for the test.", show_default=False)],
    out: Annotated[Path, Option(metavar="DIR", help="The folder of tapes.")] = Path("playgoblin-tapes"),
    test: Annotated[
        Path | None, Option(metavar="FILE", help="Also write the play as a pytest test, and run it once.")
    ] = None,
    opening: Annotated[
        str | None,
        Option("--from", metavar="TAPE", help="Make the test of this tape or run folder. Nobody plays."),
    ] = None,
    program: Godot = None,
    config: ConfigFile = None,
    as_json: AsJson = False,
) -> None:
    """Play the game yourself, and keep that as a tape for `run --from`, or as a test."""
    from playgoblin.driving.recording import check_may_write, write_test
    from playgoblin.engines.targets import open_project
    from playgoblin.night import tapes

    if opening and not test:
        raise GoblinError("--from makes a test of a tape; name its file with --test")
    if test:
        check_may_write(test, name)
    target, settings = open_project(game, program, config)
    results: dict[str, object] = {}
    if opening:
        folder = tapes.find_tape(opening, target.folder)
    else:
        note("The game opens with an empty save. Play to where the bot should take over, then press F8.")
        made = tapes.record(target, settings, name, out)
        folder, results = made.folder, dict(vars(made))
        if not as_json:
            print(_told_recording(made))
    written = None
    if test:
        note("Writing the test, and running it once...")
        written = write_test(target, settings, tapes.read_tape(folder), name, test, settings_file=config)
        results["test"] = vars(written)
    if as_json:
        print(json.dumps(results, default=str))
    elif written:
        print(_told_test(written))
    raise typer.Exit(1 if written and not written.passed else 0)


def _told_recording(made: "Recording") -> str:
    from playgoblin.analysis.derived.words import duration, printable

    saved = printable(f"Saved {made.folder}: {duration(made.seconds)}, ending in {made.scene}.")
    if made.parts_at is None:
        return f"{saved}\nPlayed again, it took the same path."
    doubt = f"it left your path after {made.parts_at:.1f} s, so it may not get the bot there"
    return f"{saved}\nPlayed again, {doubt}."


def _told_test(written: "WrittenTest") -> str:
    from playgoblin.analysis.derived.words import printable

    lines = written.output.splitlines()
    if written.saved_start:
        lines.append(
            f"Readable steps did not pass, so the test begins with your exact play: {written.saved_start}. "
            "Commit that folder too. Nights will also begin some runs there."
        )
    lines.append(f"Wrote {written.file}. Run once, it {'passed' if written.passed else 'failed'}.")
    return "\n".join(map(printable, lines))


def _line(result: "Verification") -> str:
    from playgoblin.analysis.derived.words import printable

    doubt = "" if result.confirmed else " (unconfirmed)"
    said = f"{result.title.rstrip('.')}{doubt}: {result.reason}"
    return printable(f"{_WORDS[result.result]:12}{result.id}  {said}")
