"""Plays a default night before each real fix, and lists what the fix mends and what it changes.

The fix is played by `--changed` with that night's report. Each confirmed finding that this does not meet
again is tried by `goblin verify`. Choose the commits by their messages, before you read their changes.
Whether a finding that is gone, or a difference, is the bug that the commit mends is still to be labelled.
"""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks.clones import Clone, git, parser_for, told
from benchmarks.journal import Journal, Result
from benchmarks.nights import confirmed_in, report_in
from benchmarks.real_commits import GAMES_HELP, commits_in_turn

TIME_TO_VERIFY = "2m"


def verified(night: Path, game: Path, ids: list[str]) -> list[Result]:
    command = [sys.executable, "-m", "playgoblin", "verify", str(night), *ids, "--game", str(game)]
    flags = ["--for", TIME_TO_VERIFY, "--headless", "--jobs", "1", "--json"]
    done = subprocess.run([*command, *flags], capture_output=True, check=False)
    if not done.stdout:
        raise SystemExit(done.stderr.decode())
    results: list[Result] = json.loads(done.stdout)["findings"]
    return results


def measure(clone: Clone, commit: str) -> Result:
    folder, name = clone.check_out(commit), f"fix-{commit}"
    message = git(folder, "log", "-1", "--format=%s")
    parent = git(folder, "rev-parse", "--short", f"{commit}^")
    try:
        before = clone.night(commit=parent)
    except SystemExit as failure:
        return {"message": message, "gone": [], "differences": [], "not_compared": str(failure)[-500:]}
    clone.check_out(commit)
    compared = clone.compare(name, parent, "--since", before)
    has_report = (clone.home / name / "findings.json").is_file()
    left = {finding["id"] for finding in report_in(clone.home / name)["findings"]} if has_report else set()
    ids = [finding["id"] for finding in confirmed_in(report_in(before)) if finding["id"] not in left]
    gone = [
        f"{tried['result']}: {tried['title']}"
        for tried in (verified(before, folder, ids) if ids else ())
        if tried["result"] != "still_there"
    ]
    return {"message": message, "gone": gone, **compared}


def main() -> None:
    args, flags = parser_for(__doc__, GAMES_HELP).parse_known_args()
    journal, results = Journal(args.work / "real_fixes.jsonl"), []
    for clone, commit in commits_in_turn(args.games, args.work, flags):
        results.append(result := journal.result_of(f"{clone.name} {commit}", partial(measure, clone, commit)))
        print(f"{result['trial']}: {result['message']}", *result["gone"] or ["nothing is gone"], sep="\n  ")
        print(f"  differences: {len(result['differences'])}{told(result)}", flush=True)
    gone = sum(bool(result["gone"]) for result in results)
    shown = sum(bool(result["gone"] or result["differences"]) for result in results)
    print(f"After {gone} of {len(results)}, a finding is gone. With differences, {shown} show something.")


if __name__ == "__main__":
    main()
