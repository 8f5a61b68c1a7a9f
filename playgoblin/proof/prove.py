"""After a night's play: confirms, shortens and films its findings, the worst first, while there is time."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from playgoblin.analysis.derived.game_events import LEVEL_START
from playgoblin.analysis.findings.analysis import Analysis
from playgoblin.analysis.findings.identity import Identity
from playgoblin.analysis.findings.model import Finding
from playgoblin.analysis.findings.replays import is_retested
from playgoblin.errors import StoppedError
from playgoblin.proof.attempt import Replayer, ReplayResult, label_for
from playgoblin.proof.case import Case
from playgoblin.proof.cuts import with_cuts
from playgoblin.proof.film import film
from playgoblin.proof.needed_steps import only_needed_steps
from playgoblin.proof.shorten import ProvenWay, cuts_to_try, first_way, replayed, verbatim_way
from playgoblin.protocol.reader import read_run

LEAST_BUDGET_S = 600
LEAST_TRIES = 3
TRIES_IF_NEVER = 6
TRIES_IF_MIXED = 10
TRIMMING_SHARE = 0.6
"""Of the time that is left for proof, for leaving out steps that are not needed."""


def usual_budget(played_s: float) -> float:
    return max(LEAST_BUDGET_S, played_s / 4)


def unproved(analysis: Analysis) -> list[Finding]:
    """In the report's order, which is the worst first. A known finding keeps its proof."""
    level_starts = _level_starts(analysis)
    return [
        f
        for f in analysis.findings
        if f.replay and f.fault == "game" and (not f.replay.tries or f.status == "back")
        if not level_starts.issuperset(f.runs) and not is_retested(f.type)
    ]


def _level_starts(analysis: Analysis) -> set[str]:
    """No replay could confirm what was only seen from these runs."""
    return {run.id for run in analysis.runs if run.start.startswith(LEVEL_START)}


def trimming_shares(findings: list[Finding], jobs: int) -> list[float]:
    """Of the time left when each one's turn comes. What may be filed does not share with what may not."""
    shares, to_file = list[float](), 0
    for waiting, finding in enumerate(reversed(findings), 1):
        if may_be_filed := finding.confirmed or finding.proven_by_replays:
            to_file += 1
        shares.append(TRIMMING_SHARE * min(1, jobs / (to_file if may_be_filed else waiting)))
    return shares[::-1]


def prove(
    replayer: Replayer, analysis: Analysis, seconds: float, jobs: int, tell: Callable[[str], None]
) -> list[Path]:
    """Returns the replays' run folders. `tell` hears of each finding that is done, and what went wrong."""
    deadline, findings = time.monotonic() + seconds, unproved(analysis)
    level_starts = _level_starts(analysis)

    def has_time() -> bool:
        return time.monotonic() < deadline and not replayer.should_stop()

    def cases_of(finding: Finding) -> Iterator[Case]:
        """A tape may not repeat where another run's does."""
        first, *others = dict.fromkeys(item.run for item in finding.evidence)
        for name in [first, *(other for other in others if other not in level_starts)]:
            run = read_run(analysis.timelines[name].folder) if has_time() else None
            if run and run.has_tape and (case := Case.of(Identity.of(finding), run, replayer.config)):
                yield case

    def work(finding: Finding, share: float) -> list[Path]:
        folders: list[Path] = []
        problem, trimming_s = "", share * (deadline - time.monotonic())
        try:
            folders = _prove_one(replayer, finding, cases_of(finding), has_time, trimming_s)
        except StoppedError:
            pass
        except Exception as error:  # One broken replay must not cost the night its report.
            problem = f"{finding.id} was not replayed, by a fault of PlayGoblin: {error!r}"
        tell(problem)
        return folders

    with ThreadPoolExecutor(jobs) as pool:
        return [
            folder
            for folders in pool.map(work, findings, trimming_shares(findings, jobs))
            for folder in folders
        ]


def _prove_one(
    replayer: Replayer,
    finding: Finding,
    cases: Iterator[Case],
    has_time: Callable[[], bool],
    trimming_s: float,
) -> list[Path]:
    if (case := next(cases, None)) is None:
        return []
    way = _short_way(replayer, case, has_time, trimming_s)
    # Only what will be filed is worth more launches.
    while way is None and finding.confirmed and (other := next(cases, None)):
        way = _short_way(replayer, other, has_time, trimming_s)
    way = way or verbatim_way(replayer, case)
    steerable = way is not None and not case.is_of_the_whole_run and _is_steerable(replayer, way.case)
    outcomes = _confirm(replayer, way.case, has_time, steerable=steerable) if way else []
    if not any(outcome.shown for outcome in outcomes):
        way, outcomes = None, _confirm(replayer, case, has_time, steerable=False)
    # A replay that the bot itself spoilt says nothing of the game.
    fair = [outcome for outcome in outcomes if outcome.shown or not outcome.is_bots_fault]
    folders = [replayer.keep(outcome, finding, label_for(finding, "confirm")) for outcome in fair]
    if way is None:
        return folders
    if replayer.display != "none" and has_time():
        tries = 1 if all(outcome.shown for outcome in outcomes) else 4
        with suppress(StoppedError):
            film(replayer, way.case, finding, way.outcome.run.folder, steerable=steerable, tries=tries)
    label = label_for(finding, "way", steerable=steerable, verbatim=way.case.verbatim)
    return [*folders, replayer.keep(way.outcome, finding, label)]


def _short_way(
    replayer: Replayer, case: Case, has_time: Callable[[], bool], seconds: float
) -> ProvenWay | None:
    # A launch with no display takes a fraction of the time.
    is_worth_a_try = (
        replayer.display != "none" and not case.policy.needs_pictures and not replayer.game.captures_mouse()
    )
    way = first_way(replace(replayer, display="none"), case) if is_worth_a_try else None
    quickest = replace(replayer, display="none") if way else replayer
    if (way := way or first_way(replayer, case)) is None or case.is_of_the_whole_run:
        return way
    until = time.monotonic() + seconds

    def before(end: float) -> Callable[[], bool]:
        return lambda: has_time() and time.monotonic() < end

    attempt = partial(replayed, quickest)
    trimmed = only_needed_steps(attempt, way, before(until))
    # A cut can make a step needless, so half of the time is kept to find that out.
    halfway = (time.monotonic() + until) / 2
    cut = with_cuts(attempt, trimmed, before(halfway), cuts_to_try(trimmed, is_direct=way.outcome.steered))
    return trimmed if cut is trimmed else only_needed_steps(attempt, cut, before(until))


def _is_steerable(replayer: Replayer, case: Case) -> bool:
    """Only if steering shows the fault on this build can its absence on another mean a fix."""
    return replayer.attempt(case, None).shown is not None


def _confirm(
    replayer: Replayer, case: Case, has_time: Callable[[], bool], *, steerable: bool
) -> list[ReplayResult]:
    outcomes: list[ReplayResult] = []
    while True:
        outcomes.append(replayer.retry(case, steerable=steerable, number=len(outcomes)))
        happened = sum(outcome.shown is not None for outcome in outcomes)
        wanted = LEAST_TRIES if happened == len(outcomes) else TRIES_IF_MIXED if happened else TRIES_IF_NEVER
        if len(outcomes) >= (wanted if has_time() else LEAST_TRIES):
            return outcomes
