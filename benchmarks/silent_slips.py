"""Makes silent slips in games, and counts how many `--changed` shows with the right line.

A slip flips a sign or a comparison, changes a constant, drops a statement, swaps two arguments, or changes a
draw order, an animation or a sound. Its kind and then its place are drawn by the seed from the files that the
game uses. One that does not compile is passed over, and no other is.

Each game first has one default night, unchanged. A slip is "reached" if that night ran its statement, ran a
line that names its declaration, or met its scene. The slipped game is then played by `--changed HEAD`, with
that night's report. It is a hit if one of the first three differences names the slip's file and line, and
the whole command took three minutes at most. The first line of the slip's statement counts, and so does
either neighbour of a dropped one. Slips are made until --reached of them were reached.
"""

from collections import Counter
from functools import partial

from benchmarks.clones import Clone, parser_for, place_of, told
from benchmarks.compiling import that_compile
from benchmarks.editing.change import dealt
from benchmarks.editing.silent import SilentSlip, silent_slips
from benchmarks.journal import Journal, Result, in_turn
from benchmarks.reached import reached_in

MAX_SECONDS = 180


def is_hit(slip: SilentSlip, result: Result) -> bool:
    right = {f"{slip.files[0]}:{line}" for line in slip.right_lines}
    return result["wall_s"] <= MAX_SECONDS and any(
        place_of(one) in right for one in result["differences"][:3]
    )


def measure(clone: Clone, trial: str, slip: SilentSlip, *, plays_unreached: bool) -> Result:
    is_reached = reached_in(clone).has(slip.files[0], slip.line, slip.declares)
    facts = {
        "kind": slip.kind,
        "place": f"{slip.files[0]}:{slip.line}",
        "what": slip.what,
        "reached": is_reached,
    }
    if not (is_reached or plays_unreached):
        return {**facts, "hit": False, "differences": [], "not_compared": "it was not played", "wall_s": 0}
    slip.apply(clone.check_out())
    result = clone.compare(f"slip-{trial}", "HEAD", "--since", clone.night())
    return {**facts, "hit": is_hit(slip, result), **result}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--slip-seed", type=int, default=1)
    parser.add_argument("--reached", type=int, default=100)
    parser.add_argument(
        "--skip-unreached", action="store_true", help="count those as missed, and save playing them"
    )
    args, flags = parser.parse_known_args()
    journal, rows = Journal(args.work / "silent_slips.jsonl"), []
    for clone in (Clone(game, args.work, flags) for game in args.games):
        slips = dealt(silent_slips(clone.check_out()), f"{clone.name} {args.slip_seed}")
        rows.append(that_compile(clone, list(slips), args.slip_seed, journal))
    made, hits = Counter[str](), Counter[str]()
    for clone, trial, slip in in_turn(rows):
        result = journal.result_of(
            trial, partial(measure, clone, trial, slip, plays_unreached=not args.skip_unreached)
        )
        for group in ("all", "reached", clone.name, result["kind"]) if result["reached"] else ("all",):
            made[group] += 1
            hits[group] += result["hit"]
        verdict = ("hit" if result["hit"] else "MISSED") + ("" if result["reached"] else ", not reached")
        print(f"{trial}, {result['kind']} at {result['place']}: {result['what']}")
        print(f"  {verdict}, {result['wall_s']:.0f} s{told(result)}")
        print(
            f"  so far {hits['reached']} of {made['reached']} reached, {hits['all']} of {made['all']} in all",
            flush=True,
        )
        if made["reached"] >= args.reached:
            break
    for group in sorted(made.keys() - {"all", "reached"}):
        print(f"{group}, reached: {hits[group]} of {made[group]}")
    print(
        f"Reached places: {hits['reached']} of {made['reached']}. All places: {hits['all']} of {made['all']}."
    )


if __name__ == "__main__":
    main()
