"""Plays a default night before and after each real fix, and lists the confirmed findings that are gone.

Choose the commits by their messages, before you read their changes. Whether a finding that is gone is the bug
that the commit mends is still to be labelled.
"""

from functools import partial

from benchmarks.clones import Clone, git, parser_for
from benchmarks.journal import Journal, Result
from benchmarks.nights import confirmed_in, report_in
from benchmarks.real_commits import GAMES_HELP, commits_in_turn


def measure(clone: Clone, commit: str) -> Result:
    folder = clone.check_out(commit)
    message, parent = (
        git(folder, "log", "-1", "--format=%s"),
        git(folder, "rev-parse", "--short", f"{commit}^"),
    )
    before = confirmed_in(report_in(clone.night(commit=parent)))
    # With nothing confirmed before, nothing can be gone.
    after = report_in(clone.night(commit=commit))["findings"] if before else []
    left = {finding["fingerprint"] or finding["id"] for finding in after}
    gone = [finding for finding in before if (finding["fingerprint"] or finding["id"]) not in left]
    return {"message": message, "gone": [f"{finding['type']}: {finding['title']}" for finding in gone]}


def main() -> None:
    args, flags = parser_for(__doc__, GAMES_HELP).parse_known_args()
    journal, results = Journal(args.work / "real_fixes.jsonl"), []
    for clone, commit in commits_in_turn(args.games, args.work, flags):
        results.append(result := journal.result_of(f"{clone.name} {commit}", partial(measure, clone, commit)))
        print(
            f"{result['trial']}: {result['message']}", *result["gone"] or ["nothing"], sep="\n  ", flush=True
        )
    print(f"After {sum(bool(result['gone']) for result in results)} of {len(results)}, a finding is gone.")


if __name__ == "__main__":
    main()
