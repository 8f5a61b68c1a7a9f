"""Compares real commits with their parents, and lists the first three differences of each, to be labelled.

Each commit is played by `--changed COMMIT^`, with no earlier report. The median counts the commits that could
be compared, and the others are counted apart.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.clones import Clone, git, parser_for, told
from benchmarks.journal import Journal, Result, in_turn
from playgoblin.analysis.derived.words import plural

GAMES_HELP = "each as FOLDER=COMMIT,COMMIT..."


def commits_in_turn(games: Sequence[str], work: Path, flags: Sequence[str]) -> Iterator[tuple[Clone, str]]:
    rows = []
    for folder, _, commits in (game.rpartition("=") for game in games):
        if not folder:
            raise SystemExit(f"{commits} names no commits: give {GAMES_HELP}")
        clone = Clone(folder, work, flags)
        rows.append([(clone, git(Path(folder), "rev-parse", "--short", one)) for one in commits.split(",")])
    return in_turn(rows)


def measure(clone: Clone, commit: str) -> Result:
    message = git(clone.check_out(commit), "log", "-1", "--format=%B")
    return {"message": " ".join(message.split()), **clone.compare(f"commit-{commit}", f"{commit}^")}


def main() -> None:
    args, flags = parser_for(__doc__, GAMES_HELP).parse_known_args()
    journal, counts, failed = Journal(args.work / "real_commits.jsonl"), [], 0
    for clone, commit in commits_in_turn(args.games, args.work, flags):
        result = journal.result_of(f"{clone.name} {commit}", partial(measure, clone, commit))
        print(f"{result['trial']}: {result['message']}")
        print(
            f"  {plural(len(result['differences']), 'difference')}, {result['wall_s']:.0f} s{told(result)}",
            flush=True,
        )
        if result["not_compared"]:
            failed += 1
        else:
            counts.append(len(result["differences"]))
    print(f"Median of {len(counts)} commits: {median(counts) if counts else 'none'}. Not compared: {failed}.")


if __name__ == "__main__":
    main()
