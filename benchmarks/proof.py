"""Proves planted faults in the given games, and tries them again from a report that has been moved.

Each trial plants a fault as `benchmarks.recall` does, and plays until it is found. The finding is then
shortened and confirmed, and verified on the same build and on the game with nothing planted. Headless.
"""

import argparse
import random
import shutil
import statistics
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from benchmarks.games import imported
from benchmarks.recall import RIGHT_TYPES, Subject, hunt, with_planter
from playgoblin.analysis.findings.folders import analyze_folders
from playgoblin.analysis.findings.stored import read_report
from playgoblin.config import Config, RunSettings
from playgoblin.engines.targets import find_target
from playgoblin.proof.attempt import Replayer
from playgoblin.proof.prove import prove
from playgoblin.proof.verify import verify
from playgoblin.report.render import write_report

PROOF_S = 300
NOTHING_PLANTED = Config(run=RunSettings(args=("--plant={}",)))


@dataclass(frozen=True)
class Proved:
    seconds: float
    broken: str
    clean: str


def trial(subjects: list[Subject], budget_s: float, seed: int) -> Proved | None:
    kind = list(RIGHT_TYPES)[seed % len(RIGHT_TYPES)]
    for subject in random.Random(seed).sample(subjects, len(subjects)):
        if (subject.player or kind.startswith("button")) and (hunted := hunt(subject, kind, seed, budget_s)):
            break
    if not hunted or not hunted.finding:
        print(f"{seed} {kind}: not found, so there is nothing to prove", flush=True)
        return None
    out, name = subject.game.scratch / f"report-{seed}", hunted.finding.id
    out.mkdir()
    replayer = Replayer(subject.game, Config(), "none", out, f"trial-{seed}")
    analysis = analyze_folders(hunted.folders, Config())
    only = replace(analysis, findings=[finding for finding in analysis.findings if finding.id == name])
    write_report(
        analyze_folders(
            hunted.folders + prove(replayer, only, PROOF_S, 1, lambda problem: print(problem, end="")),
            Config(),
        ),
        out,
    )
    moved = Path(shutil.move(out, out.with_name(f"moved-{seed}")))
    for folder in hunted.folders:
        shutil.rmtree(folder)
    report, replayer = read_report(moved), replace(replayer, out=moved)
    (finding,) = (finding for finding in report.findings if finding.id == name)
    target = find_target(subject.game.source, None)
    (broken,), (clean,) = (
        verify(target, replace(replayer, config=config), report, [finding], 1, lambda _: None)
        for config in (Config(), NOTHING_PLANTED)
    )
    proof = finding.replay
    assert proof and proof.seconds is not None
    print(f"{seed} {kind} in {subject.game.name}: {proof.happened} of {proof.tries} in {proof.seconds} s")
    print(f"  broken: {broken.result}, {broken.reason}\n  clean: {clean.result}, {clean.reason}")
    print(f"  {'. '.join(proof.steps)}", flush=True)
    return Proved(proof.seconds, broken.result, clean.result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", type=Path)
    parser.add_argument("--first-seed", type=int, required=True)
    parser.add_argument("--trials", type=int, default=28)
    parser.add_argument("--minutes", type=float, default=10, help="of play, to find each fault")
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.trials)
    with ExitStack() as stack, ProcessPoolExecutor() as pool:
        subjects = list(
            pool.map(with_planter, [stack.enter_context(imported(folder)) for folder in args.games])
        )
        proved = list(filter(None, pool.map(partial(trial, subjects, args.minutes * 60), seeds)))
    seconds = statistics.median(p.seconds for p in proved)
    print(f"{len(proved)} findings; the median replay takes {seconds:.1f} s")
    print(f"still there on the broken build: {sum(p.broken == 'still_there' for p in proved)}")
    print(f"fixed on the broken build: {sum(p.broken == 'fixed' for p in proved)}")
    print(f"fixed with nothing planted: {sum(p.clean == 'fixed' for p in proved)}")


if __name__ == "__main__":
    main()
