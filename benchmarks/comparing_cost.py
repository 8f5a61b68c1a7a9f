"""What comparing adds to a default night's processor time.

A commit's parent has one night. The commit then has the next night twice, on one seed: with `differences` on,
and off. The time is that of the command and of all that it starts. The commit is imported beforehand, since
the first of the two nights would pay for both.
"""

from functools import partial
from statistics import median

from benchmarks.clones import Clone, git, parser_for
from benchmarks.journal import Journal, Result
from benchmarks.nights import children_cpu_s
from benchmarks.real_commits import GAMES_HELP, commits_in_turn
from playgoblin.engines.targets import find_target


def measure(clone: Clone, commit: str) -> Result:
    last_night = clone.night(commit=git(clone.check_out(commit), "rev-parse", "--short", f"{commit}^"))
    with find_target(clone.check_out(commit), None).opened():
        pass
    result: Result = {}
    for side, setting in (("without", "false"), ("with", "true")):
        (config := clone.home / f"{side}.toml").write_text(f"[run]\ndifferences = {setting}\n")
        before = children_cpu_s()
        report = clone.play(f"cost-{commit}-{side}", "--since", last_night, "--seed", 2, "--config", config)
        result[side] = round(children_cpu_s() - before, 1)
    differences = report.get("differences")
    return {**result, "differences": None if differences is None else len(differences)}


def main() -> None:
    args, flags = parser_for(__doc__, GAMES_HELP).parse_known_args()
    journal, ratios = Journal(args.work / "comparing_cost.jsonl"), []
    for clone, commit in commits_in_turn(args.games, args.work, flags):
        result = journal.result_of(f"{clone.name} {commit}", partial(measure, clone, commit))
        if result["differences"] is None:
            print(f"{result['trial']}: nothing was compared, so it does not count", flush=True)
            continue
        ratios.append(result["with"] / result["without"])
        print(
            f"{result['trial']}: {ratios[-1]:.2f} times ({result['with']} s against {result['without']} s), "
            f"{result['differences']} differences",
            flush=True,
        )
    if ratios:
        print(f"Median of {len(ratios)} nights: {median(ratios):.2f} times. The most: {max(ratios):.2f}.")


if __name__ == "__main__":
    main()
