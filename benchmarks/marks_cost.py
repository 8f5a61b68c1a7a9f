"""What the marks in a game's scripts cost: one tape of the pilot's, played with them and without.

Headless. The two take turns, and the least processor time of each counts. Start-up is included.
"""

import argparse
import os
from dataclasses import replace
from pathlib import Path

from benchmarks.games import imported
from playgoblin.config import Config
from playgoblin.engines.launch import RunPlan
from playgoblin.night.playing import play_run
from playgoblin.protocol.events import Error
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import Run
from playgoblin.protocol.start import Start


def played(plan: RunPlan) -> tuple[float, Run]:
    before = os.times()
    play_run(plan)
    after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return seconds, read_run(plan.folder)


def what_happened(run: Run) -> object:
    return run.track.xyz.tolist(), {(error.data.file, error.data.line) for error in run.of(Error)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", type=Path)
    parser.add_argument("--seconds", type=float, default=150)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    for folder in args.games:
        with imported(folder) as game:
            plan = RunPlan(game, game.scratch / "tape", Config(), "none", seconds=args.seconds)
            plan = replace(plan, start=Start.from_tape(played(plan)[1]))
            marked, plain = [], []
            for number in range(args.rounds):
                marked.append(played(replace(plan, folder=game.scratch / f"marked-{number}")))
                unmarked = replace(plan, game=replace(game, code=None))
                plain.append(played(replace(unmarked, folder=game.scratch / f"plain-{number}")))
            on, off = (min(seconds for seconds, _ in runs) for runs in (marked, plain))
            same = any(what_happened(one) == what_happened(other) for _, one in marked for _, other in plain)
            parted = "" if same else "; the path or the errors differ"
            print(f"{folder.name}: {on / off - 1:+.1%} ({on:.1f} s against {off:.1f} s){parted}", flush=True)


if __name__ == "__main__":
    main()
