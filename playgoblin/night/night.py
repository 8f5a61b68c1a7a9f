"""A whole night: play, prove, time against a baseline, and report."""

import math
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from playgoblin.analysis.derived.words import duration, plural
from playgoblin.analysis.findings.folders import History, analyze_folders
from playgoblin.analysis.findings.stored import Report, last_night_of
from playgoblin.bundled import DEMO_GAME, DEMO_RECORDING
from playgoblin.caller import Caller
from playgoblin.config import Config, find_config, load_config
from playgoblin.engines.target import GameTarget
from playgoblin.engines.targets import open_project
from playgoblin.errors import EngineMissingError, NothingPlayedError, StoppedError
from playgoblin.night.annotating import annotate, name_build
from playgoblin.night.attended import steer_invited_games
from playgoblin.night.comparing.nightly import NightComparison
from playgoblin.night.input_trial import try_input
from playgoblin.night.law_runs import RUNS_FOR_EACH, has_broken_laws, law_hands
from playgoblin.night.limits import Limits
from playgoblin.night.planning import NightPlan, planned, seeds_for
from playgoblin.night.reporting import Reported, ReportRequest, report_on
from playgoblin.night.request import NightRequest
from playgoblin.night.screens import photograph
from playgoblin.night.starts.dealer import Dealer
from playgoblin.night.stored_ways import save_ways
from playgoblin.night.survey import Survey
from playgoblin.night.timing.nightly import find_old_build, time_against
from playgoblin.night.waves import play_waves
from playgoblin.proof.attempt import REPLAYS, Replayer
from playgoblin.proof.origin import remember
from playgoblin.proof.prove import prove, unproved, usual_budget
from playgoblin.protocol.files import free_stamp
from playgoblin.report.folder import REPORT_FILES, claimed

PROOF_SHARE, TIMING_SHARE, REPORT_BEGINS = 0.2, 0.15, 0.95
"""Of --for and --max-disk."""
COMPARING_SHARE, EVIDENCE_SHARE = 0.1, 0.1
"""Where there is an old build, play leaves so much for finding differences, and for showing them."""


def run_night(request: NightRequest, caller: Caller) -> Reported:
    limits, out = request.limits(), request.out
    project = (
        open_project(request.game, request.program, request.config, request.export)
        if request.game is not None
        else None
    )
    with claimed(out, REPORT_FILES):
        history = History.of(out, request.since)
        seeds = seeds_for(request.launches, request.shard, request.seed, out, history.replaced)
        if project is None:
            config = load_config(find_config(request.config))
            folders = steer_invited_games(out, config, seeds, request.seconds, request.port, caller)
        else:
            target, config = project[0], request.with_web_flags(project[1], project[0])
            folders = _Night(request, config, history, limits, caller).play(target, seeds)
            remember(out, target, config if request.config or config != project[1] else None)
        return report_on(folders, request, config, history, caller)


def run_demo(out: Path, proof_minutes: float | None, program: str | None, caller: Caller) -> Reported:
    try:
        game, config = str(DEMO_GAME), DEMO_GAME / "playgoblin.toml"
        short = NightRequest(game=game, config=config, minutes=4, runs=2, seed=1, out=out, program=program)
        return run_night(replace(short, proof_minutes=proof_minutes), caller)
    except EngineMissingError as error:
        caller.say(f"{error}.\nThis report is on a recording of the sample game; nothing was played now.")
    with claimed(out, REPORT_FILES):
        remember(out, GameTarget(str(DEMO_GAME), DEMO_GAME, ""), None)
        return report_on([DEMO_RECORDING], ReportRequest(out=out), Config(), History.of(out, None), caller)


@dataclass(frozen=True)
class _Night:
    request: NightRequest
    config: Config
    history: History
    limits: Limits
    caller: Caller

    def play(self, target: GameTarget, seeds: range) -> list[Path]:
        """Returns the run folders."""
        request, caller, minutes = self.request, self.caller, self.request.proof_minutes
        if minutes is None:
            minutes = 0 if request.tape or request.players > 1 else self.config.run.proof_minutes
        old = find_old_build(request.baseline, self.config, request.program) if request.baseline else None
        proving_ends = REPORT_BEGINS - TIMING_SHARE if old else REPORT_BEGINS
        playing_ends = proving_ends if minutes == 0 else proving_ends - PROOF_SHARE
        showing_ends = playing_ends
        comparing_ends = showing_ends if minutes == 0 else showing_ends - EVIDENCE_SHARE
        if request.changed or self._last_night:
            playing_ends = comparing_ends - COMPARING_SHARE
        self.limits.check_room(playing_ends)
        with planned(request, target, self.config, seeds, caller.say) as opened, ExitStack() as stack:
            caller.on_stoppable()
            plan = replace(opened, has_broken_laws=has_broken_laws(self._last_night))
            like, began, is_stopped = plan.like, time.monotonic(), caller.stop.is_set
            survey = self._survey(plan)
            comparison = NightComparison(plan, self._last_night, request.out, caller, stack)
            comparison.before_waves()
            if request.changed and not request.wall_clock:  # An import may take longer than all the play.
                self.limits.begin_again()
            dealer = Dealer(plan, survey)
            dealer.before_waves(self._stop_at(playing_ends))
            play_began = time.monotonic()
            if not (folders := self._explore(plan, dealer, comparison, playing_ends, comparing_ends)):
                caller.say("Stopped before anything was played.")
                raise StoppedError if is_stopped() else NothingPlayedError
            if survey:
                survey.record_in(folders)
            comparison.after_waves(folders, time.monotonic() - play_began, self._stop_at(comparing_ends))
            evidence_s = None if minutes is None else minutes * 60
            losses = comparison.record_in(folders[0], evidence_s, self._stop_at(showing_ends))
            folders += dealer.after_waves(folders, self._stop_at(proving_ends))
            annotate(target, like.game, folders)
            name_build(target, folders, request.out)
            if request.is_free_play and not request.changed:
                save_ways(plan.archive, request.out)
            if not (request.tape or is_stopped()):
                try_input(like, folders, self._stop_at(proving_ends))
            annotate(target, like.game, photographed := list(photograph(like, is_stopped)))
            annotate(target, like.game, losses)
            folders += photographed + losses
            seconds = usual_budget(time.monotonic() - began) if minutes is None else minutes * 60
            if (seconds := min(seconds, self.limits.seconds_left(proving_ends))) > 0 and not is_stopped():
                folders += self._prove(plan, folders, seconds, proving_ends)
            if old and not is_stopped():
                timed = time_against(
                    old,
                    replace(like, display="none" if request.headless else like.game.timing_display()),
                    request.out,
                    caller.say,
                    self._stop_at(REPORT_BEGINS),
                    folders[0],
                    self.limits.seconds_left(REPORT_BEGINS),
                )
                annotate(target, like.game, timed)
                folders += timed
        return folders

    @property
    def _last_night(self) -> Report | None:
        return self.history.since or self.history.replaced

    def _survey(self, plan: NightPlan) -> Survey | None:
        if not plan.finds_starts:
            return None
        before = self._last_night
        return Survey.of(plan, last_night_of(before) if before else None, self.caller.stop.is_set)

    def _stop_at(self, share: float) -> Callable[[], bool]:
        return lambda: self.caller.stop.is_set() or bool(self.limits.reached(share))

    def _explore(
        self,
        plan: NightPlan,
        dealer: Dealer,
        comparison: NightComparison,
        share: float,
        comparing_share: float,
    ) -> list[Path]:
        began, left = time.monotonic(), self.limits.seconds_left(share)
        length, total = duration(plan.like.seconds), plan.like.seconds * len(plan.seeds)
        may_end_early = bool(plan.changed_since) and self.request.runs is None
        if may_end_early:
            what = f"runs of {length} until the change has shown, {len(plan.seeds)} at most"
        elif left == math.inf or plan.changed_since:
            what = f"{plural(len(plan.seeds), 'run')} of {length}"
        else:
            what = f"runs of {length} for up to {duration(max(0, left))}"
        besides = (
            ", and shorter ones that test the laws" if law_hands(plan, plan.seeds[:RUNS_FOR_EACH]) else ""
        )
        self.caller.say(f"Playing {what}{besides}. Ctrl-C stops and reports.")

        def progress(done: float) -> None:
            self.caller.progress("Playing", max(done / total, (time.monotonic() - began) / max(left, 1)))

        def is_enough(wave: list[Path]) -> bool:
            return comparison.after_wave(wave, self._stop_at(comparing_share)) and may_end_early

        folders = play_waves(plan, dealer, progress, self._stop_at(share), self.caller.stop, is_enough)
        if limit := self.limits.reached(share):
            self.caller.say(f"Playing has had its share of {limit}.")
        return folders

    def _prove(self, plan: NightPlan, folders: list[Path], seconds: float, share: float) -> list[Path]:
        analysis, out = analyze_folders(folders, self.config, self.history), self.request.out
        if not (findings := unproved(analysis)):
            return []
        self.caller.say(f"Replaying {plural(len(findings), 'finding')}, for up to {duration(seconds)}.")
        like, done, stamp = plan.like, count(1), free_stamp(out / REPLAYS)

        def tell(problem: str) -> None:
            self.caller.progress("Replaying", next(done) / len(findings))
            if problem:
                self.caller.say(problem)

        replayer = Replayer(like.game, self.config, like.display, out, stamp, self._stop_at(share))
        return prove(replayer, analysis, seconds, plan.jobs, tell)
