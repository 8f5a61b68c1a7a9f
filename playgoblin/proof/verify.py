"""Tries a report's findings on a build: still there, fixed, or not reached."""

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import count

from playgoblin.analysis.derived.words import plural
from playgoblin.analysis.findings.identity import Identity
from playgoblin.analysis.findings.model import Finding, Proof, Result, Verification
from playgoblin.analysis.findings.replays import is_retested, policy_of
from playgoblin.analysis.findings.stored import Report
from playgoblin.engines.target import GameTarget
from playgoblin.errors import GoblinError, StoppedError
from playgoblin.proof.attempt import Replayer, ReplayResult, label_for
from playgoblin.proof.case import Case
from playgoblin.proof.evidence import FixEvidence
from playgoblin.proof.retests import Retests
from playgoblin.protocol.events import Replay
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.tape import to_frame

DOUBT = 0.01
"""At most this chance may remain that a fault which is called fixed only failed to show."""
MAX_MISSES = 40
SPARE_TRIES = 2
WAIT_S = 300.0
"""The first replay goes on for this long, in case the fault has only been put off."""


def misses_for_a_fix(happened: int, tries: int) -> int:
    """By the rule of succession, from how often it came back on the build that had it."""
    chance = 1.0
    for misses in count():
        if chance <= DOUBT:
            return misses
        chance *= (tries - happened + 1 + misses) / (tries + 2 + misses)
    raise AssertionError("the chance falls towards nothing")


def still_open(report: Report) -> list[Finding]:
    """Tonight's findings, and those of earlier nights that nothing has shown to be fixed."""
    findings = [*report.findings, *(finding for finding in report.absent if finding.status != "fixed")]
    return [finding for finding in findings if finding.fault == "game" and policy_of(finding.type)]


def watch(replayer: Replayer, report: Report, finding: Finding) -> Verification:
    """One replay for a person, who then plays on. It never says fixed."""
    case = case_of(finding, report, replayer)
    # The person tries the ways out of a trap, say.
    tape = case.tape.until(to_frame(case.errand.aim.tape_end))
    outcome = replayer.attempt(
        case, tape, steerable=bool(finding.replay and finding.replay.steerable), mode="show"
    )
    result: Result = "still_there" if outcome.shown else "not_reached"
    reason = (
        "it happened"
        if outcome.shown
        else "the checks did not see it; without --watch they test for it in full"
    )
    return Verification(finding.id, finding.title, finding.confirmed, result, reason, 1)


def case_of(finding: Finding, report: Report, replayer: Replayer) -> Case:
    if finding.replay is None and is_retested(finding.type):
        raise GoblinError("it is in the project's files, so there is nothing to watch")
    if finding.replay is None:
        raise GoblinError("its run has no tape: only what `goblin run` played can be replayed")
    if finding.replay.folder not in report.tapes:
        raise GoblinError(f"{finding.replay.folder} is missing from the report's folder")
    run = read_run(report.tapes[finding.replay.folder])
    verbatim = any(label.data.verbatim for label in run.of(Replay))
    if (
        not run.has_tape
        or (case := Case.of(Identity.of(finding), run, replayer.config, verbatim=verbatim)) is None
    ):
        raise GoblinError(f"with these settings, the run in {finding.replay.folder} does not show it")
    return case


def verify(
    target: GameTarget,
    replayer: Replayer,
    report: Report,
    findings: Sequence[Finding],
    jobs: int,
    tell: Callable[[Verification], None],
    seconds: float = math.inf,
) -> list[Verification]:
    deadline, is_stopped = time.monotonic() + seconds, replayer.should_stop

    def is_late() -> bool:
        return time.monotonic() > deadline

    replayer = replace(replayer, should_stop=lambda: is_stopped() or is_late())
    retest = Retests(target, replayer, report)

    def replay(finding: Finding) -> tuple[Result, str, int]:
        try:
            case = case_of(finding, report, replayer)
        except GoblinError as error:
            return "not_reached", str(error), 0
        return _try(replayer, finding, case)

    def in_time(finding: Finding) -> tuple[Result, str, int]:
        with suppress(StoppedError):
            if not replayer.should_stop():
                answer = retest(finding) if is_retested(finding.type) else replay(finding)
                if answer[0] == "still_there" or not replayer.should_stop():
                    return answer
        if is_stopped():
            raise StoppedError
        return "not_reached", "the time of --for ran out", 0

    def work(finding: Finding) -> Verification:
        result, reason, tries = in_time(finding)
        tell(
            verification := Verification(finding.id, finding.title, finding.confirmed, result, reason, tries)
        )
        return verification

    with ThreadPoolExecutor(jobs) as pool:
        return list(pool.map(work, findings))


def _try(replayer: Replayer, finding: Finding, case: Case) -> tuple[Result, str, int]:
    proof = finding.replay or Proof(folder="")
    # With no replay yet, the one sighting is all that is known of its rate.
    needed = misses_for_a_fix(proof.happened, proof.tries) if proof.tries else misses_for_a_fix(1, 1)
    evidence = FixEvidence(case, replayer.game, replayer.config, finding.site)
    misses, tries, later, waits = 0, 0, True, True
    missed: list[str] = []
    while True:
        wait_s = WAIT_S if waits and evidence.is_awaited else 0
        outcome = replayer.retry(
            case, steerable=proof.steerable, number=tries, later=later, hurry=True, then_wait_s=wait_s
        )
        tries += 1
        judgement = evidence.judge(outcome.run, steered=outcome.steered)
        has_happened = bool(outcome.shown or judgement.recurrence)
        obstacle = "" if has_happened else _obstacle(outcome, proof) or judgement.obstacle
        if not (has_happened or obstacle):
            missed = (
                [place for place in missed if place in judgement.missed] if misses else [*judgement.missed]
            )
            misses += 1
        later = later and not (obstacle and misses)  # The pause itself may be what spoils the tape.
        waits = bool(obstacle) or (waits and tries > 1)
        if has_happened or misses >= min(needed, MAX_MISSES) or tries - misses > SPARE_TRIES + misses:
            break
    replayer.keep(outcome, finding, label_for(finding, "verify"))
    how = "by steering to the place" if outcome.steered else "by its tape"
    if has_happened:
        where = "" if outcome.shown else f", now in {judgement.recurrence}"
        return "still_there", f"it happened on try {tries}, {how}{where}", tries
    if obstacle:
        return "not_reached", obstacle, tries
    if missed:
        return "not_reached", f"{missed[0]} ran before the fault, and no longer does", tries
    if needed > MAX_MISSES:
        return (
            "not_reached",
            f"it came back too seldom before to say: {proof.happened} of {proof.tries} times",
            tries,
        )
    return "fixed", f"it did not happen in {plural(misses, 'replay')}, {how}", tries


def _obstacle(outcome: ReplayResult, proof: Proof) -> str:
    if not outcome.obstacle and outcome.steered and not proof.steerable:
        return "the tape no longer fits, and going to the place is not known to be enough to bring it about"
    return outcome.obstacle
