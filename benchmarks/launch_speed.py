"""Times `playgoblin.launch` against a bare Godot, with each game's import and copy already kept.

bare    Godot runs the imported project headless, with nothing of ours in it, for one frame, and quits.
fresh   From starting a new Python until `launch` returns: the interpreter and all imports count.
again   A second `launch` in that Python, as each later test of a suite has.

Then, in that second game: a step of one frame through the link, a read of one variable, and closing.
Each figure is the median of tries that take turns.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.games import imported
from playgoblin.engines.box.home import throwaway_home
from playgoblin.engines.box.isolation import isolated
from playgoblin.engines.godot.game import GodotGame
from playgoblin.engines.godot.importing import import_assets
from playgoblin.engines.godot.kept_imports import kept_import
from playgoblin.engines.godot.project import copy_project

_TEST = """
import sys
import playgoblin

with playgoblin.launch(sys.argv[1]):
    print(flush=True)

import json, time

def seconds(work, times=1):
    began = time.perf_counter()
    for _ in range(times):
        work()
    return (time.perf_counter() - began) / times

games = []
figures = {"again": seconds(lambda: games.append(playgoblin.launch(sys.argv[1])))}
game = games[0]
name = next(game.session.values().names(), "count(Node)")
figures["step"] = seconds(lambda: game.session.wait(1 / 60), 100)
figures["read"] = seconds(lambda: game.read(name), 100)
figures["close"] = seconds(game.close)
print(json.dumps(figures))
"""


def bare_copy(game: GodotGame, folder: Path) -> Path:
    """Makes an imported copy with neither marks nor the writer."""
    copy_project(game.source, copy := folder / "game", [])
    kept_import(copy, game.version, game.model).restore_or_make(
        lambda: import_assets(game.program, copy, game.source, game.model, isolate=game.can_be_isolated)
    )
    return copy


def seconds_to_run(command: list[str], env: Mapping[str, str]) -> float:
    began = time.perf_counter()
    subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    return time.perf_counter() - began


def bare_seconds(game: GodotGame, copy: Path) -> float:
    """The game is kept off the network here too, and the time that this takes is not counted."""
    command = [game.program, "--headless", "--path", str(copy), "--quit"]
    env = throwaway_home(copy.with_name("home"))
    if not game.can_be_isolated:
        return seconds_to_run(command, env)
    return seconds_to_run(isolated(command), env) - seconds_to_run(isolated(["true"]), env)


def launch_seconds(folder: Path) -> dict[str, float]:
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", _TEST, folder], stdout=subprocess.PIPE) as test:
        assert test.stdout
        test.stdout.readline()
        fresh = time.perf_counter() - began
        figures = test.stdout.read()
    if test.returncode:
        raise SystemExit(f"{folder} could not be launched")
    return {"fresh": fresh, **json.loads(figures)}


def medians(folder: Path, tries: int) -> dict[str, float]:
    with TemporaryDirectory() as scratch:
        with imported(folder) as game:
            copy = bare_copy(game, Path(scratch))
        _warming, *rows = (
            {"bare": bare_seconds(game, copy), **launch_seconds(folder)} for _ in range(tries + 1)
        )
    return {name: median(row[name] for row in rows) for name in rows[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", nargs="+", type=Path)
    parser.add_argument("--tries", type=int, default=5)
    args = parser.parse_args()
    print("| Game | Bare | Fresh | Again | Step | Read | Close |\n|---|---|---|---|---|---|---|")
    for folder in args.games:
        took = medians(folder, args.tries)
        starts = [f"{took[name]:.2f} s ({took[name] / took['bare']:.2f}x)" for name in ("fresh", "again")]
        small = [f"{took[name] * 1000:.2f} ms" for name in ("step", "read", "close")]
        print("|", " | ".join([folder.name, f"{took['bare']:.2f} s", *starts, *small]), "|", flush=True)


if __name__ == "__main__":
    main()
