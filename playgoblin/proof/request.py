"""`goblin verify` and `goblin replay`: opens the build that a report's findings are to be tried on."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import msgspec

from playgoblin.analysis.findings.model import Finding, Result, Verification
from playgoblin.analysis.findings.stored import Report, add_verifications, read_report, report_folder
from playgoblin.caller import GATE_FAILED, NO_EVIDENCE, Caller
from playgoblin.engines.display import has_screen
from playgoblin.engines.target import GameTarget
from playgoblin.errors import GoblinError
from playgoblin.proof.attempt import REPLAYS, Replayer
from playgoblin.proof.origin import reopen
from playgoblin.proof.verify import still_open, verify, watch
from playgoblin.protocol.files import free_stamp
from playgoblin.report.folder import claimed


@dataclass(frozen=True, kw_only=True)
class ProofRequest:
    """The fields are the two commands' flags."""

    report: Path
    ids: Sequence[str] = ()
    """Or their beginnings. With none, every finding that is open."""
    game: str | None = None
    seconds: float = math.inf
    """Of the wall clock, once the game is open."""
    export: str | None = None
    jobs: int | None = None
    watch: bool = False
    headless: bool = False
    program: str | None = None
    """The engine itself, as `--godot` names it."""
    config: Path | None = None


def verify_report(
    request: ProofRequest, caller: Caller, tell: Callable[[Verification], None]
) -> list[Verification]:
    with claimed(folder := report_folder(request.report)):
        report = read_report(request.report)
        named = {finding.id: finding for finding in (_find(report, wanted) for wanted in request.ids)}
        if not (findings := list(named.values()) or still_open(report)):
            return []
        with _opened(request, caller) as (target, replayer):
            jobs = 1 if replayer.display == "real" else request.jobs or os.cpu_count() or 1
            results = verify(target, replayer, report, findings, jobs, tell, request.seconds)
        add_verifications(folder, results)
        return results


def replay_finding(finding_id: str, request: ProofRequest, caller: Caller) -> Verification:
    # Watching keeps nothing, and may take as long as the person likes.
    with nullcontext() if request.watch else claimed(report_folder(request.report)):
        finding = _find(report := read_report(request.report), finding_id)
        if request.watch and (request.headless or not has_screen()):
            raise GoblinError("--watch needs a screen: leave out --headless, and set DISPLAY")
        with _opened(request, caller) as (target, replayer):
            if not request.watch:
                return verify(target, replayer, report, [finding], 1, lambda _: None)[0]
            caller.say(
                "Hands off until the window's title says “your turn”. F8 or closing the window ends it."
            )
            return watch(replayer, report, finding)


def tally(results: list[Verification]) -> dict[str, Any]:
    counts = {name: sum(tried.result == name for tried in results) for name in get_args(Result)}
    return counts | {"findings": msgspec.to_builtins(results)}


def exit_code(results: list[Verification]) -> int:
    seen = {tried.result for tried in results}
    return GATE_FAILED if "still_there" in seen else NO_EVIDENCE if "not_reached" in seen else 0


@contextmanager
def _opened(request: ProofRequest, caller: Caller) -> Iterator[tuple[GameTarget, Replayer]]:
    folder = report_folder(request.report)
    target, settings = reopen(folder, request.game, request.program, request.config, request.export)
    caller.say(target.opening)
    with target.opened([folder]) as game:
        caller.on_stoppable()
        display = "real" if request.watch else "none" if request.headless else game.best_display()
        yield (
            target,
            Replayer(game, settings, display, folder, free_stamp(folder / REPLAYS), caller.stop.is_set),
        )


def _find(report: Report, wanted: str) -> Finding:
    matches = [finding for finding in report.everything if wanted and finding.id.startswith(wanted)]
    if len(matches) != 1:
        ids = ", ".join(finding.id for finding in (matches or report.everything)[:12]) or "none"
        raise GoblinError(
            f"{'more than one' if matches else 'no'} finding has the id {wanted!r}; the ids are {ids}"
        )
    return matches[0]
