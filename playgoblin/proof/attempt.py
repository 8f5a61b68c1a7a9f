"""One launch of the game to try one finding, and what came of it."""

import math
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import mkdtemp

from playgoblin.analysis.derived.errors import compile_errors
from playgoblin.analysis.derived.game_events import TAPED_START, start_name
from playgoblin.analysis.findings.model import Finding
from playgoblin.analysis.findings.replays import CheckFailedError, checks_for
from playgoblin.config import Config
from playgoblin.engines.box.saves import note_last_launch
from playgoblin.engines.display import Display
from playgoblin.engines.ending import append_event
from playgoblin.engines.launch import AS_REPLAY, RunPlan
from playgoblin.engines.playable import Playable
from playgoblin.engines.starts import listed_starts, unscrubbed_args, with_steps_of
from playgoblin.errors import StoppedError
from playgoblin.pilot.runner import Runner
from playgoblin.proof.case import Case
from playgoblin.proof.evidence import FixEvidence
from playgoblin.proof.pacing import Mode, PacedLink
from playgoblin.protocol.events import Replay, Role, SetupError
from playgoblin.protocol.files import last_launch_of
from playgoblin.protocol.messages import HandOver
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import Run
from playgoblin.protocol.start import Start
from playgoblin.protocol.tape import Tape, to_frame
from playgoblin.session.launching import open_session

REPLAYS = "replays"
LEAD_S = {"film": 3.0, "show": 4.0, "real_speed": 4.0}
FILM_AFTER_S = 2.5


@dataclass(frozen=True)
class ReplayResult:
    run: Run
    shown: Case | None
    """The finding as this run shows it, if it happened."""
    steered: bool
    obstacle: str
    """Why the finding had no fair chance to happen, if it had none."""

    @property
    def is_bots_fault(self) -> bool:
        return any(failure.data.fatal for failure in self.run.of(SetupError))


@dataclass(frozen=True)
class Replayer:
    """The build that findings are tried on."""

    game: Playable
    config: Config
    display: Display
    out: Path
    stamp: str
    should_stop: Callable[[], bool] = lambda: False
    _numbers: Iterator[int] = field(default_factory=lambda: count(1))
    _fresh_saves: dict[tuple[int, int], Path] = field(default_factory=dict)
    """By the last launch's seed and frames, which its replays share. Their names say nothing."""

    def attempt(
        self,
        case: Case,
        tape: Tape | None,
        *,
        steerable: bool = False,
        then_steer: bool = False,
        may_steer: bool = True,
        mode: Mode = "fast",
        seed: int = 0,
        then_wait_s: float = 0,
    ) -> ReplayResult:
        """With no tape, the pilot steers all the way. Waiting is for a fault that may now come later."""
        evidence = FixEvidence(case, self.game, self.config)
        runner: Runner | None = None
        shift = tape.frames - case.tape.frames if tape else 0
        moment = to_frame(case.moment) + shift
        first, last = moment - to_frame(LEAD_S.get(mode, 0)), moment + to_frame(FILM_AFTER_S)

        def is_rolling(frame: int) -> bool:
            is_in_time = first <= frame and (mode != "film" or frame <= last)
            if mode == "film" and case.twin:
                is_in_time |= first <= frame + moment - shift - to_frame(case.twin.t) <= last
            return runner.is_near() if runner and runner.trip.is_steered else is_in_time

        flags = {**AS_REPLAY, **evidence.flags}
        if then_wait_s and evidence.uncompiled_script:
            flags["compile"] = evidence.uncompiled_script
        plan = RunPlan(
            self.game,
            self.game.scratch / REPLAYS / f"{self.stamp}-r{next(self._numbers):04}",
            self.config,
            self._display_for(case, mode),
            seed=case.run.start.seed,
            seconds=case.run.seconds,
            start=self._start(case),
            flags=flags,
            attended=mode == "show",
        )
        with open_session(plan, self.should_stop, supervised=True) as game:
            game.link = paced = PacedLink(game.link, mode, is_rolling)
            config = with_steps_of(plan.start.name, self.config, self.game.source)
            runner = Runner(game, case.errand, config, seed, tests=mode != "show", is_boxed=game.is_boxed)
            runner.fly(tape, leave_tape=steerable or then_steer, then_steer=then_steer, may_steer=may_steer)
            paced.show()
            if then_wait_s:
                game.observers, game.deadline = [], math.inf
                game.wait(then_wait_s)
            if mode == "show":
                game.link.ask(HandOver())
        if self.should_stop():
            raise StoppedError
        run, steered = read_run(plan.folder), runner is not None and runner.trip.is_steered
        try:
            shown = Case.of(case.identity, run, self.config, verbatim=case.verbatim)
        except CheckFailedError as failure:
            return ReplayResult(run, None, steered, str(failure))
        if shown and case.policy.needs_proof_again and case.proven and not shown.proven:
            shown = None
        reached = runner is not None and runner.reached
        if runner and runner.has_missed_a_step and self._has_steps_of_its_own(case):
            return ReplayResult(run, shown, steered, "a step of its start failed")
        return ReplayResult(run, shown, steered, _obstacle(case, run, self.config, reached=reached))

    def retry(
        self,
        case: Case,
        *,
        steerable: bool,
        number: int = 0,
        later: bool = False,
        hurry: bool = False,
        then_wait_s: float = 0,
    ) -> ReplayResult:
        """The user's replay. With `later`, each number starts later, so that random events differ."""
        at = case.rest_frame if later and number else None
        tape = case.tape if at is None else case.tape.with_pause(at, number)
        if hurry and case.policy.real_speed and case.errand.aim.is_tested:
            # What passes its test under fast-forward works. Only a failure needs the wait.
            outcome = self.attempt(case, tape, steerable=steerable, seed=number)
            if outcome.shown is None:
                return outcome
        mode: Mode = "real_speed" if case.policy.real_speed else "fast"
        attempt = partial(self.attempt, case, mode=mode, seed=number, then_wait_s=then_wait_s)
        outcome = attempt(tape, steerable=steerable)
        if outcome.steered and not outcome.shown and self._has_steps_of_its_own(case):
            return attempt(None)  # Steering from where the tape parted has skipped what the steps set up.
        return outcome

    def keep(self, outcome: ReplayResult, finding: Finding, label: Replay) -> Path:
        """Says in the run what it was for, and moves it into the report's folder."""
        append_event(outcome.run.folder, label, finding.id, finding.position)
        (self.out / REPLAYS).mkdir(exist_ok=True)
        return Path(shutil.move(outcome.run.folder, self.out / REPLAYS / outcome.run.folder.name))

    def _has_steps_of_its_own(self, case: Case) -> bool:
        """Whether its run began at a [[start]] with steps, or at a saved start."""
        return with_steps_of(start_name(case.run), self.config, self.game.source) is not self.config

    def _display_for(self, case: Case, mode: Mode) -> Display:
        """A game that captures the mouse plays otherwise with a display than without."""
        return "none" if case.run.start.drawn == "none" and mode not in ("film", "show") else self.display

    def _saved_anew(self, last: Run, start: Start) -> Path:
        """Plays the launch before on this build, since a fix may be in what the game writes."""
        if (key := (last.start.seed, to_frame(last.seconds))) not in self._fresh_saves:
            folder = Path(mkdtemp(prefix="last-launch-", dir=self.game.scratch))
            plan = RunPlan(
                self.game,
                folder / "run",
                self.config,
                "none" if last.start.drawn == "none" else self.display,
                seed=last.start.seed,
                start=replace(Start.from_tape(last, to_frame(last.seconds)), args=start.args),
                flags=AS_REPLAY,
                keeps_saves_in=folder / "saves",
            )
            with open_session(plan, self.should_stop, supervised=True):
                pass
            note_last_launch(folder / "saves", plan.folder)
            self._fresh_saves[key] = folder / "saves"
        return self._fresh_saves[key]

    def _start(self, case: Case) -> Start:
        """As the run started, but with the arguments that the settings give now."""
        start = Start.from_tape(case.run)
        start = replace(start, tape=None, args=unscrubbed_args(start.args, self.config))
        if last := last_launch_of(case.run.folder):
            start = replace(start, save=self._saved_anew(read_run(last), start))
        wanted = self.config.run.args
        if not wanted or start.args[: len(wanted)] == wanted:
            return start
        listed = {given.name: given.args for given in listed_starts(self.config, self.game.source)}
        listed |= {scenario.name: wanted + scenario.args for scenario in self.config.scenario}
        # A start that is no longer listed keeps its own, since the fault may need them.
        unlisted = wanted if start.name.startswith(TAPED_START) else start.args + wanted
        return replace(start, args=listed.get(start.name, unlisted))


def label_for(finding: Finding, role: Role, *, steerable: bool = False, verbatim: bool = False) -> Replay:
    return Replay(
        role, finding.type, finding.scene, finding.fingerprint, finding.variant, steerable, verbatim
    )


def _obstacle(case: Case, run: Run, config: Config, *, reached: bool) -> str:
    if failures := [failure for failure in run.of(SetupError) if failure.data.fatal]:
        return failures[0].detail.partition("\n")[0]
    if broken := compile_errors(run) - compile_errors(case.run):
        return f"{min(broken)} does not compile"
    if not reached:
        return "the bot found no way to the place" if run.seconds else "the game did not start"
    unmet = (
        need.name
        for check in checks_for(case.identity, config)
        if check.id == case.identity.type
        for need in check.needs
        if not need.is_met(run)
    )
    return next((f"the check needs {name}" for name in unmet if not case.errand.aim.is_tested), "")
