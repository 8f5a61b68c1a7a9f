"""Makes edits that keep a game's behaviour, and counts those of which `--changed` claims a difference.

An edit renames a variable, a function or a node in every file, extracts half of a function, swaps two
declarations, or adds a comment or an unused node. Its kind and then its place are drawn by the seed from the
files that the game uses. One that does not compile is passed over. Each game first has one default night,
unchanged, whose report goes to `--changed HEAD`.

An edit that PlayGoblin takes for none is not played, so the count of those that were is given too.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from benchmarks.clones import Clone, parser_for, told
from benchmarks.compiling import that_compile
from benchmarks.editing.change import Change, dealt
from benchmarks.editing.harmless_godot import harmless_godot_edits
from benchmarks.editing.harmless_web import harmless_web_edits
from benchmarks.editing.sources import GodotSources, sources_of
from benchmarks.journal import Journal, Result, in_turn


def harmless_edits(game: Path) -> Iterator[Change]:
    sources = sources_of(game)
    return harmless_godot_edits(sources) if isinstance(sources, GodotSources) else harmless_web_edits(sources)


def measure(clone: Clone, trial: str, edit: Change) -> Result:
    night = clone.night()
    edit.apply(clone.check_out())
    facts = {"kind": edit.kind, "what": edit.what, "files": edit.files}
    return {**facts, **clone.compare(f"edit-{trial}", "HEAD", "--since", night)}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--edit-seed", type=int, default=1)
    parser.add_argument("--edits", type=int, default=40)
    args, flags = parser.parse_known_args()
    journal, rows, results = Journal(args.work / "harmless_edits.jsonl"), [], []
    for clone in (Clone(game, args.work, flags) for game in args.games):
        edits = dealt(harmless_edits(clone.check_out()), f"{clone.name} {args.edit_seed}")
        rows.append(that_compile(clone, list(edits), args.edit_seed, journal))
    for clone, trial, edit in islice(in_turn(rows), args.edits):
        results.append(result := journal.result_of(trial, partial(measure, clone, trial, edit)))
        verdict = "DIFFERS" if result["differences"] else "no difference"
        print(f"{trial}, {result['kind']}: {result['what']}; files changed: {len(result['files'])}")
        print(f"  {verdict} in {result['seconds']:.0f} game-seconds{told(result)}", flush=True)
    differing, played, failed = (
        sum(bool(result[key]) for result in results) for key in ("differences", "seconds", "not_compared")
    )
    print(
        f"{differing} of {len(results)} gave a difference. "
        f"{played} were played, and {failed} could not be compared."
    )


if __name__ == "__main__":
    main()
