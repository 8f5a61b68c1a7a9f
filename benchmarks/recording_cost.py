"""What recording costs a frame: one tape played by the writer, and by a script that only presses keys.

Headless, so without pictures; the two take turns, and the best of five counts.
"""

import argparse
import subprocess
import time
from dataclasses import replace
from pathlib import Path

from benchmarks.games import imported
from playgoblin.config import Config
from playgoblin.engines.box.home import throwaway_home
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.playable import Launch
from playgoblin.night.playing import play_run
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import TAPE_FPS

SECONDS = 180
ROUNDS = 5


def timed(command: list[str], home: Path, must_print: str = "") -> float:
    began = time.perf_counter()
    output = subprocess.run(
        command, env=throwaway_home(home), capture_output=True, text=True, check=True
    ).stdout
    if must_print not in output:
        raise SystemExit(f"The two did not play the same game: expected {must_print!r} in\n{output}")
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", type=Path)
    for folder in parser.parse_args().games:
        with imported(folder) as game:
            scratch = game.scratch
            play_run(RunPlan(game, scratch / "tape", Config(), "none", seconds=SECONDS))
            run, tape = read_run(scratch / "tape"), scratch / "tape" / "events.jsonl"
            frames, ending = run.seconds * TAPE_FPS, f"ended in {run.scene_at(run.seconds)}"
            script = Path(__file__).with_name("tape_only.gd")
            bare = [
                game.program,
                "--path",
                str(game.project),
                "--headless",
                "--fixed-fps",
                str(TAPE_FPS),
                "-s",
                str(script),
            ]
            with_writer, without = [], []
            for number in range(ROUNDS):
                flags = {"tape": tape, "out": scratch / f"with-{number}"}
                launch = Launch(display="none", flags=flags, home=scratch / "home")
                with replace(game, code=None).readied(launch) as ready:
                    with_writer.append(timed(ready.command(launch), launch.home))
                without.append(
                    timed([*bare, "--", str(tape), str(scratch / f"bare-{number}")], scratch / "home", ending)
                )
            on, off = (1000 * min(times) / frames for times in (with_writer, without))
            print(f"{game.name}: {on - off:.3f} ms a frame ({on:.3f} with the writer, {off:.3f} without)")


if __name__ == "__main__":
    main()
