"""Counts the steps of each confirmed finding in reports, and replays it once without each step.

A step is needed if the finding does not come without it. The games must be where they were played.
"""

import argparse
from functools import partial
from pathlib import Path
from statistics import median

from playgoblin.analysis.findings.identity import Identity
from playgoblin.analysis.findings.stored import read_report
from playgoblin.proof.attempt import Replayer
from playgoblin.proof.case import Case
from playgoblin.proof.needed_steps import steps_to, without_steps
from playgoblin.proof.omissions import Omission
from playgoblin.proof.origin import reopen
from playgoblin.proof.shorten import way_of
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.tape import Tape

MOST_TRIED = 12


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="+", type=Path)
    counts, whole = [], 0
    for folder in parser.parse_args().reports:
        report, (target, config) = read_report(folder), reopen(folder, None, None, None, None)
        with target.opened([folder]) as game:
            replayer = Replayer(game, config, "none", folder, "steps")
            for finding in (found for found in report.everything if found.ever_confirmed):
                tape = report.tapes.get(finding.replay.folder) if finding.replay else None
                if not (tape and (case := Case.of(Identity.of(finding), read_run(tape), config))):
                    continue
                counts.append(len(steps := steps_to(case)))
                is_tried = len(steps) <= MOST_TRIED
                spare = [
                    step.text
                    for step in steps
                    if is_tried and without_steps(partial(_shown, replayer), case, Omission((step,)))
                ]
                if is_tried and not spare:
                    whole += 1
                told = f"{'. '.join(step.text for step in steps)}. Not needed: {spare}" if is_tried else ""
                print(f"{finding.title}: {len(steps)} steps. {told}", flush=True)
    print(f"{len(counts)} findings, with a median of {median(counts)} steps; {whole} need each of theirs")


def _shown(replayer: Replayer, case: Case, tape: Tape) -> Case | None:
    way = way_of(case, replayer.attempt(case, tape, may_steer=False))
    return way.case if way else None


if __name__ == "__main__":
    main()
