"""What routine pictures cost: the pilot's runs under a virtual display, against the same seeds headless.

It counts the processor time of the pilot, the game and the display, for each second of game time.
"""

import argparse
import os
from pathlib import Path
from statistics import median

from benchmarks.games import imported
from playgoblin.config import Config
from playgoblin.engines.display import Display
from playgoblin.engines.launch import RunPlan
from playgoblin.engines.playable import Playable
from playgoblin.night.playing import play_run
from playgoblin.night.request import USUAL_MINUTES
from playgoblin.protocol.events import Picture
from playgoblin.protocol.reader import read_run


def cost(game: Playable, display: Display, seeds: list[int]) -> tuple[float, int]:
    """Returns the processor time for a second of game time, and the number of pictures."""
    began, folders = sum(os.times()[:4]), [game.scratch / f"{display}-{seed}" for seed in seeds]
    for seed, folder in zip(seeds, folders, strict=True):
        play_run(RunPlan(game, folder, Config(), display, seed=seed, seconds=USUAL_MINUTES * 60))
    used, runs = sum(os.times()[:4]) - began, list(map(read_run, folders))
    return used / sum(run.seconds for run in runs), sum(len(run.of(Picture)) for run in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2])
    args, ratios = parser.parse_args(), []
    for folder in args.games:
        with imported(folder) as game:
            (bare, _), (drawn, pictures) = cost(game, "none", args.seeds), cost(game, "virtual", args.seeds)
        ratios.append(drawn / bare)
        print(
            f"{folder.name}: {ratios[-1]:.2f} times; {pictures} pictures; "
            f"{1 / drawn:.0f} game-seconds a CPU-second, and {1 / bare:.0f} headless",
            flush=True,
        )
    print(f"Median: {median(ratios):.2f} times")


if __name__ == "__main__":
    main()
