"""Plays a night on each of a game's neighbouring builds, and lists what each newly confirms, to be judged.

The builds are folders, oldest first, such as work trees of commits that follow each other. Each night
carries on the report of the one before. Further flags go to `goblin run`.
"""

import argparse
from itertools import pairwise
from pathlib import Path

from benchmarks.nights import confirmed_in, play_night


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, required=True, help="keeps each build's report, to look into")
    args, flags = parser.parse_known_args()
    play_night(args.builds[0], args.out / args.builds[0].name, *flags)
    count = 0
    for old, new in pairwise(args.builds):
        report = play_night(new, args.out / new.name, "--since", args.out / old.name, *flags)
        print(f"{old.name} to {new.name}", flush=True)
        for finding in (found for found in confirmed_in(report) if found["status"] == "new"):
            count += 1
            print(f"  {finding['type']}: {finding['title']}. {finding['detail']}")
    print(f"{count} newly confirmed in {len(args.builds) - 1} pairs")


if __name__ == "__main__":
    main()
