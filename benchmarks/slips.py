"""Makes everyday slips in copies of games, and counts how many the next night confirms.

Each game first has one night as it is, which is kept in --work with the slipped copies. A slip counts as
confirmed if a new confirmed finding names what slipped, or the file that it is in. Each slip is played by
`--changed last-night`, which has three minutes, and by a default night. Both begin with the same sweep, so
the night is not played for a slip that the sweep has confirmed. Further flags go to `goblin run`.
"""

import argparse
import shutil
import time
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.nights import confirmed_in, play_night
from benchmarks.slip_maker import Slip, make_slip
from playgoblin.protocol.events import BrokenReference, OldWay
from playgoblin.protocol.files import find_run_folders
from playgoblin.protocol.reader import read_run

WAYS = {"changed": ["--changed", "last-night"], "night": []}


def names_it(finding: dict[str, Any], slip: Slip) -> bool:
    said = " ".join([finding["title"], finding["detail"], *finding["stack"]])
    return slip.name in said or Path(slip.file).name in said


def is_shown_by_the_files(out: Path, slip: Slip) -> bool:
    """Whether the sweep proved it with no play, as it would in any night."""
    runs = list(map(read_run, find_run_folders([out / "runs"])))
    proved = [broken.detail for run in runs for broken in run.of(BrokenReference) if not broken.data.doubt]
    proved += [way.detail for run in runs for way in run.of(OldWay) if way.data.cause]
    return any(slip.name in name for name in proved)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--slips", type=int, default=60)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    args, flags = parser.parse_known_args()
    found = Counter[str]()
    for seed in range(args.first_seed, args.first_seed + args.slips):
        game = args.games[seed % len(args.games)]
        if not ((before := args.work / game.parent.name / game.name) / "findings.json").is_file():
            play_night(game, before, *flags)
        shutil.rmtree(copy := args.work / f"{seed}-game", ignore_errors=True)
        kind, slip = make_slip(Path(shutil.copytree(game, copy)), seed)
        print(f"{seed}: {game}, {kind}: {slip.name} in {slip.file}", flush=True)
        is_swept_up = False
        for way in args.ways:
            if is_swept_up:
                found[way] += 1
                continue
            shutil.rmtree(out := args.work / f"{seed}-{way}", ignore_errors=True)
            began = time.monotonic()
            report = play_night(copy, out, "--since", before, *WAYS[way], *flags)
            news = [finding for finding in confirmed_in(report) if finding["status"] == "new"]
            titles = [finding["title"] for finding in news if names_it(finding, slip)]
            if titles:
                found[way] += 1
            is_swept_up = bool(titles) and is_shown_by_the_files(out, slip)
            others = [finding["title"] for finding in news if not names_it(finding, slip)]
            print(
                f"  {way}, {time.monotonic() - began:.0f} s: {titles[0] if titles else 'MISSED'}", flush=True
            )
            if others:
                print(f"    also new: {others}")
    print("; ".join(f"{way}: {found[way]} of {args.slips}" for way in args.ways))


if __name__ == "__main__":
    main()
