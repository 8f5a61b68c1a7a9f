"""`goblin conform`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from playgoblin.caller import GATE_FAILED
from playgoblin.cli.options import AsJson, ConfigFile, Game, Godot, Headless, Out
from playgoblin.cli.terminal import note


class Upto(StrEnum):
    events = "events"
    tape = "tape"
    link = "link"


def conform(
    game: Game,
    upto: Annotated[Upto, Option(help="The last step that the writer has taken.")] = Upto.link,
    out: Out = Path("playgoblin-conformance"),
    headless: Headless = False,
    program: Godot = None,
    config: ConfigFile = None,
    as_json: AsJson = False,
) -> None:
    """For writer authors: try a game's writer against the protocol. Exits with 1 if a trial fails."""
    import msgspec

    from playgoblin.analysis.derived.words import printable
    from playgoblin.engines.conformance import suite
    from playgoblin.engines.conformance.bench import opened_bench
    from playgoblin.engines.conformance.link import PILOT_RUN, PILOT_S
    from playgoblin.engines.targets import open_project
    from playgoblin.night.playing import play_run
    from playgoblin.report.folder import claimed

    project, verdicts = open_project(game, program, config), []
    with claimed(out), opened_bench(*project, out, headless=headless) as bench:
        if upto == Upto.link:
            play_run(bench.plan(PILOT_RUN, PILOT_S))
        for verdict in suite.conform(bench, upto.value):
            verdicts.append(verdict)
            if not as_json:
                result = "skip" if verdict.skipped else "pass" if verdict.passed else "FAIL"
                print(
                    printable(f"{result}  {verdict.step:7}{verdict.trial}: {verdict.reason}".rstrip(": ")),
                    flush=True,
                )
    if as_json:
        print(msgspec.json.encode({"trials": verdicts, "runs": str(bench.out)}).decode())
    note(f"The runs are in {bench.out}.")
    raise typer.Exit(0 if all(verdict.passed for verdict in verdicts) else GATE_FAILED)
