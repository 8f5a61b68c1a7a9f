"""Breaks the laws in Godot games, one dropped line at a time, and counts the faults that a night confirms.

A fault drops a field from a load, a line from a reset, a guard, a limit, a `grab_focus`, a line that pauses
or unpauses, the emptying of a list, or a wall's shape.
Its law and then its place are drawn by the seed from the files that the game uses. One that does not compile
is passed over. It is a hit if a default night confirms a finding of that law, which the unchanged
game's night did not have. The tool cannot tell whether a player would notice a fault, so read the misses.
One in a line that the unchanged night never ran would give the same night, so it is missed without play.
"""

from collections import Counter
from functools import partial
from itertools import islice

from benchmarks.clones import Clone, parser_for
from benchmarks.compiling import that_compile
from benchmarks.editing.change import dealt
from benchmarks.editing.law_faults import LawFault, law_faults
from benchmarks.journal import Journal, Result, in_turn
from benchmarks.nights import confirmed_in, report_in
from benchmarks.reached import reached_in


def measure(clone: Clone, trial: str, fault: LawFault) -> Result:
    facts = {"kind": fault.kind, "what": fault.what}
    if not reached_in(clone).has(fault.files[0], fault.line):
        return {**facts, "reached": False, "hit": False, "new": []}
    known = {finding["fingerprint"] for finding in confirmed_in(report_in(clone.night()))}
    fault.apply(clone.check_out())
    new = [
        one
        for one in confirmed_in(clone.play(f"law-{trial}", "--seed", 1))
        if one["fingerprint"] not in known
    ]
    is_hit = any(finding["type"] == fault.kind for finding in new)
    return {**facts, "reached": True, "hit": is_hit, "new": [finding["title"] for finding in new]}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--fault-seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=60)
    args, flags = parser.parse_known_args()
    journal, rows = Journal(args.work / "law_faults.jsonl"), []
    for clone in (Clone(game, args.work, flags) for game in args.games):
        faults = dealt(law_faults(clone.check_out()), f"{clone.name} {args.fault_seed}")
        rows.append(that_compile(clone, list(faults), args.fault_seed, journal))
    made, hits = Counter[str](), Counter[str]()
    for clone, trial, fault in islice(in_turn(rows), args.faults):
        result = journal.result_of(trial, partial(measure, clone, trial, fault))
        made[result["kind"]] += 1
        hits[result["kind"]] += result["hit"]
        print(f"{trial}, {result['kind']}: {result['what']}")
        verdict = "hit" if result["hit"] else "MISSED" if result["reached"] else "MISSED, not reached"
        print(f"  {verdict}", *result["new"], sep="\n    ", flush=True)
    for kind in sorted(made):
        print(f"{kind}: {hits[kind]} of {made[kind]}")
    print(f"All: {hits.total()} of {made.total()}.")


if __name__ == "__main__":
    main()
