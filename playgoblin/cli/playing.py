"""The commands that start a game."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from playgoblin.batch_work import prepare_for_batch_work
from playgoblin.cli.options import (
    DEFAULT_OUT,
    GAME_HELP,
    Approve,
    AsJson,
    ConfigFile,
    ExpectSame,
    Export,
    FailOn,
    Godot,
    Headless,
    Jobs,
    OnlyNew,
    Out,
    ProofMinutes,
    Since,
    Summary,
)
from playgoblin.cli.terminal import finish, note, request_of, terminal


def run(
    game: Annotated[
        str | None, Argument(help=f"{GAME_HELP} With none, waits for a game that an editor starts.")
    ] = None,
    minutes: Annotated[
        float | None, Option(min=0.01, max=1440, metavar="M", help="Game-minutes in each run. Default: 5.")
    ] = None,
    runs: Annotated[
        int | None, Option(min=1, max=100_000, metavar="N", help="Default: 8, or as many as fit --for.")
    ] = None,
    seed: Annotated[
        int | None,
        Option(min=0, max=2**31, metavar="S", help="The first run's seed. Default: a new one for --out."),
    ] = None,
    jobs: Jobs = None,
    out: Out = DEFAULT_OUT,
    resume: Annotated[
        list[Path] | None, Option(metavar="DIR", help="Go where this earlier night did not.")
    ] = None,
    tape: Annotated[
        Path | None, Option(metavar="RUN", help="Play this run folder's inputs again, once.")
    ] = None,
    opening: Annotated[
        str | None,
        Option("--from", metavar="NAME", help="Begin each run with this saved start or recorded tape."),
    ] = None,
    changed: Annotated[
        str | None,
        Option(metavar="REF", help="Play only what differs from this commit, or from `last-night`."),
    ] = None,
    export: Export = None,
    wander: Annotated[bool, Option("--wander", help="Press bound keys at random, with no pilot.")] = False,
    headless: Headless = False,
    proof_minutes: ProofMinutes = None,
    baseline: Annotated[
        str | None,
        Option(metavar="OLD_GAME", help="End by timing this build, or saved baseline, against the game."),
    ] = None,
    shard: Annotated[str, Option(metavar="I/N", help="Play every Nth seed, from the Ith on.")] = "1/1",
    wall_clock: Annotated[
        str | None, Option("--for", metavar="TIME", help="Real time for all of it, such as 6h or 45m.")
    ] = None,
    max_disk: Annotated[
        str | None, Option(metavar="SIZE", help="Keep --out under this, such as 2GB.")
    ] = None,
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="With no GAME, the loopback port to listen on.")
    ] = 0,
    scenario: Annotated[
        list[str] | None, Option(metavar="NAME", help="Begin the runs as this [[scenario]] does; may repeat.")
    ] = None,
    phone: Annotated[bool, Option("--phone", help="Web: touch, a small screen and a slow CPU.")] = False,
    autoplay: Annotated[bool, Option("--autoplay", help="Web: let the game's own bot play.")] = False,
    players: Annotated[
        int, Option(min=1, max=16, metavar="N", help="Web: so many at once in each run, at real speed.")
    ] = 1,
    approve: Approve = False,
    summary: Summary = None,
    since: Since = None,
    fail_on: FailOn = None,
    only_new: OnlyNew = False,
    expect_same: ExpectSame = False,
    program: Godot = None,
    config: ConfigFile = None,
    as_json: AsJson = False,
) -> None:
    """Play a game, then report on it. Its source is never changed."""
    prepare_for_batch_work()
    from playgoblin.night.night import run_night
    from playgoblin.night.request import NightRequest

    with terminal() as caller:
        reported = run_night(request_of(NightRequest, locals()), caller)
    finish(reported, as_json=as_json)


def demo(
    out: Out = Path("playgoblin-demo"),
    proof_minutes: ProofMinutes = None,
    get_godot: Annotated[
        bool, Option("--get-godot", help="If there is no Godot, install Debian's into your cache folder.")
    ] = False,
    program: Godot = None,
    as_json: AsJson = False,
) -> None:
    """Play the bundled sample game, which has planted bugs, and report on it."""
    from playgoblin.engines.godot.locate import find_godot, install_godot
    from playgoblin.night.night import run_demo

    if get_godot and not find_godot(program):
        note("Installing Godot...")
        install_godot()
    with terminal() as caller:
        reported = run_demo(out, proof_minutes, program, caller)
    finish(reported, as_json=as_json)


def install(
    game: Annotated[str, Argument(help="A Godot, Unity or Unreal project.", show_default=False)],
    as_json: AsJson = False,
) -> None:
    """Put the writer into a project. It does nothing there until the game is started for the bot."""
    from playgoblin.engines.targets import install_writer

    engine, folder = install_writer(game)
    advice = {
        "godot": "It is an autoload, and does nothing unless the game is started with -- --playgoblin",
        "unity": "Name a new build as GAME, or start `goblin run` with none and press Play.",
        "unreal": "Build the project, and name its .uproject or a packaged build as GAME.",
    }
    done = f"Installed {folder}. {advice[engine]}"
    print(json.dumps({"engine": engine, "addon": str(folder)}) if as_json else done)


def pilot(seed: int = 1, seconds: float = 300, game: Path | None = None) -> None:
    """Steer one game that connects by itself. A writer starts this, and reads the line that it prints."""
    from playgoblin.config import find_config, load_config
    from playgoblin.night.attended import steer_one_game

    settings = load_config(find_config(None, game))
    steer_one_game(
        settings,
        seed,
        seconds,
        lambda port, token: print(json.dumps({"port": port, "token": token}), flush=True),
    )
