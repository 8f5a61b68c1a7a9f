"""What the runs for the laws add to a default night's processor time, and whether they cost code reached.

Each game has one night with `[laws] runs` off and one with it on, on one seed. The time is that of the
command and of all that it starts. The game is imported beforehand, or the first night would pay for it.
"""

from functools import partial
from statistics import median

from benchmarks.clones import Clone, parser_for
from benchmarks.journal import Journal, Result
from benchmarks.nights import children_cpu_s
from playgoblin.engines.targets import find_target
from playgoblin.protocol.events import CodeReached
from playgoblin.protocol.files import RUNS, find_run_folders
from playgoblin.protocol.reader import read_run


def measure(clone: Clone) -> Result:
    with find_target(clone.check_out(), None).opened():
        pass
    seconds, blocks = {}, {}
    for side, setting in (("without", "false"), ("with", "true")):
        (config := clone.home / f"{side}.toml").write_text(f"[laws]\nruns = {setting}\n")
        before = children_cpu_s()
        clone.play(f"laws-{side}", "--seed", 1, "--config", config)
        seconds[side] = round(children_cpu_s() - before, 1)
        runs = map(read_run, find_run_folders([clone.home / f"laws-{side}" / RUNS]))
        blocks[side] = {block for run in runs for event in run.of(CodeReached) for block in event.data.blocks}
    lost, gained = blocks["without"] - blocks["with"], blocks["with"] - blocks["without"]
    return {**seconds, "blocks": len(blocks["without"]), "lost": len(lost), "gained": len(gained)}


def main() -> None:
    args, flags = parser_for(__doc__).parse_known_args()
    journal, ratios = Journal(args.work / "laws_cost.jsonl"), []
    for clone in (Clone(game, args.work, flags) for game in args.games):
        result = journal.result_of(clone.name, partial(measure, clone))
        ratios.append(result["with"] / result["without"])
        print(
            f"{clone.name}: {ratios[-1]:.2f} times ({result['with']} s against {result['without']} s). "
            f"Of {result['blocks']} blocks, {result['lost']} are lost. {result['gained']} more are reached.",
            flush=True,
        )
    print(f"Median of {len(ratios)} nights: {median(ratios):.2f} times. The most: {max(ratios):.2f}.")


if __name__ == "__main__":
    main()
