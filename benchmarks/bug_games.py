"""Plays small games that each have one bug, and their twins without it, on several seeds.

A game's twin is the same folder with a file named `clean` in it. Each is played headless for a default
night, with any further flags of `goblin run`.
"""

import argparse
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.nights import confirmed_in, play_night


def confirmed_types(game: Path, seed: int, flags: list[str]) -> list[str]:
    with TemporaryDirectory() as out:
        report = play_night(game, Path(out), "--seed", seed, "--headless", *flags)
        return sorted({finding["type"] for finding in confirmed_in(report)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "games", nargs="+", metavar="GAME:TYPE", help="a folder, and its right finding's type"
    )
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 202, 303, 404, 505])
    args, flags = parser.parse_known_args()
    for given in args.games:
        folder, _, wanted = given.rpartition(":")
        with TemporaryDirectory() as scratch:
            twin = Path(shutil.copytree(folder, Path(scratch, "twin")))
            (twin / "clean").touch()
            broken = [confirmed_types(Path(folder), seed, flags) for seed in args.seeds]
            clean = [confirmed_types(twin, seed, flags) for seed in args.seeds]
        others = sorted({name for types in broken + clean for name in types} - {wanted})
        found = sum(wanted in types for types in broken)
        print(
            f"{Path(folder).name}: {wanted} on {found} of {len(broken)} seeds; "
            f"twin clean on {clean.count([])}; other types: {', '.join(others) or 'none'}",
            flush=True,
        )


if __name__ == "__main__":
    main()
