"""Compares each game with itself, and counts the differences that are claimed.

PlayGoblin plays nothing where the sources are equal. Here it is told that they cannot be read, so that both
sides are really played in lockstep. The tapes are those of default nights, on seeds 1, 2 and so on. Each tape
is compared by itself, so no tape gains by the noise that another has shown. Only time that was compared
counts: a tape that does not repeat adds none.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import msgspec

from benchmarks.clones import Clone, parser_for, told
from benchmarks.journal import Journal, Result, in_turn
from playgoblin.engines.launch import never
from playgoblin.engines.targets import find_project
from playgoblin.night.comparing.builds import Builds, OpenBuild
from playgoblin.night.comparing.comparer import Comparer
from playgoblin.night.comparing.edits import Edits
from playgoblin.protocol.files import RUNS, find_run_folders
from playgoblin.protocol.reader import read_run

MAX_NIGHTS = 20
"""Of one game, whose tapes may never repeat."""


def tapes_of(clone: Clone) -> Iterator[tuple[Clone, Path]]:
    for seed in range(1, MAX_NIGHTS + 1):
        for folder in sorted(find_run_folders([clone.night(seed) / RUNS])):
            if (run := read_run(folder)).has_tape and run.start.purpose == "explore":
                yield clone, folder


def measure(clone: Clone, tape: Path, *, is_headless: bool) -> Result:
    target, config = find_project(str(clone.check_out()), None, None)
    with target.opened() as new, target.opened_beside(new) as old:
        display = "none" if is_headless else new.best_display()
        builds = Builds(
            OpenBuild(target, old), OpenBuild(target, new), Edits(are_known=False), config, display
        )
        comparer = Comparer(builds, "itself")
        comparer.take([tape], never)
        compared = comparer.finish(clone.home / f"itself-{tape.name}", never)
    return {key: msgspec.to_builtins(value) for key, value in msgspec.structs.asdict(compared).items()}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--hours", type=float, default=20, help="of game time")
    args, flags = parser.parse_known_args()
    journal, results, hours = Journal(args.work / "unchanged_build.jsonl"), [], 0.0
    for clone, tape in in_turn([tapes_of(Clone(game, args.work, flags)) for game in args.games]):
        trial = f"{clone.name}/{tape.parents[1].name}/{tape.name}"
        result = journal.result_of(trial, partial(measure, clone, tape, is_headless="--headless" in flags))
        results.append(result)
        hours += result["seconds"] / 3600
        verdict = "DIFFERS" if result["differences"] else "no difference"
        print(
            f"{trial}: {verdict} in {result['seconds']:.0f} s, {hours:.2f} h so far{told(result)}", flush=True
        )
        if hours >= args.hours:
            break
    differences = sum(len(result["differences"]) for result in results)
    failed = sum(bool(result["not_compared"]) for result in results)
    print(
        f"{differences} differences in {hours:.2f} game-hours. "
        f"{failed} of {len(results)} tapes could not be compared."
    )


if __name__ == "__main__":
    main()
