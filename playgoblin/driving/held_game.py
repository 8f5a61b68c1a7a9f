"""The life of a driven game: its launch, the record of its steps, and its end."""

import atexit
import shutil
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from playgoblin.driving.effect import Effect
from playgoblin.driving.live_run import DRIVER_STOPPED, LiveRun, LoggedError
from playgoblin.driving.pictures import Photography
from playgoblin.driving.scrubbing import ScrubbingLink, scrubber_for
from playgoblin.driving.watching import Watcher
from playgoblin.engines.ending import append_event
from playgoblin.engines.launch import RunPlan
from playgoblin.errors import GoblinError, StepError
from playgoblin.pilot.verbs.giving import FRAME_S, give
from playgoblin.pilot.verbs.reading import is_there, values_for
from playgoblin.pilot.verbs.verbs import REST_S, Verbs
from playgoblin.protocol.events import CLICK_S, InputTrial
from playgoblin.protocol.files import EVENTS
from playgoblin.protocol.messages import LinkClosedError, Show
from playgoblin.session.launching import open_session
from playgoblin.session.units import Units
from playgoblin.steps import WAITS, ParsedStep
from playgoblin.variables.expression import Expression

if TYPE_CHECKING:
    from playgoblin.analysis.findings.model import Finding
    from playgoblin.driving.launching import OpenedGame
    from playgoblin.pilot.world.world import World
    from playgoblin.protocol.run import Run

__tracebackhide__ = True  # So that pytest shows the line of the test that failed.


EXAMPLES_MEANWHILE = 4
"""Of each kind of change during a wait that failed."""
RECALLED_STEPS = 5
"""A failure tells which of so many steps before it had no effect."""
MAX_AMOUNT = 100_000
"""Of seconds, minutes or degrees. More is a slip."""


class GameEndedError(StepError):
    """The game has quit, crashed or hung, or was closed."""


class HeldGame:
    """All of a Game but its verbs."""

    def __init__(
        self, opened: "OpenedGame", plan: RunPlan, *, is_watched: bool, is_vouched_for: bool
    ) -> None:
        self.opened, self.target = opened, opened.target
        self.with_the_game = ExitStack()
        """Is closed after the game has ended."""
        self.with_this_object = ExitStack()
        """Is closed once nothing refers to this object, or the process ends."""
        self._is_watched, self._is_vouched_for = is_watched, is_vouched_for
        self.observers: list[Callable[[], None]] = []
        """Called whenever frames have passed. One that raises cuts the step short."""
        self._running = ExitStack()
        self._ending = ""
        """How the game ended, once it has."""
        stacks = self._running, self.with_the_game, self.with_this_object
        # At exit it must come before the finalizers that remove the launch's temporary folders.
        atexit.register(weakref.finalize(self, _close_all, *stacks))
        self._begin(plan)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, AssertionError) and (note := self.note_on_steps()):
            error.add_note(note)
        if isinstance(error, KeyboardInterrupt):
            self._running.__exit__(KeyboardInterrupt, error, error.__traceback__)
        self.close()

    @property
    def errors(self) -> list[LoggedError]:
        """Those that the game has logged so far, but for what the settings ignore."""
        self._run.catch_up()
        return list(self._run.errors)

    @property
    def scene(self) -> str:
        return self.session.state.scene

    @property
    def time(self) -> float:
        """In game-seconds since the start."""
        return self.session.t

    @property
    def steps(self) -> list[str]:
        """Those that have been taken so far, as `do` and the settings take them."""
        return [effect.step for effect in self.history]

    @cached_property
    def world(self) -> "World":
        """The pilot's parts. They are made, and imported, when a verb first needs them."""
        from playgoblin.pilot.memory import Memory
        from playgoblin.pilot.world.world import World

        plan, memory = self.plan, Memory()
        memory.learn_code(plan.game.code)
        return World(self.session, plan.config, plan.seed, memory, is_boxed=self.session.is_boxed)

    def run_so_far(self) -> "Run":
        """Reads the run folder as it is now."""
        from playgoblin.protocol.reader import read_run

        self._run.catch_up()
        return read_run(self.folder)

    def findings(self) -> "list[Finding]":
        """Gives what the checks and the settings' rules find in the run so far.

        Where a rule says what must follow an input, the last input first gets its time.
        """
        if not self._ending:
            with suppress(GameEndedError), self.driving("check the rules"):
                self._let_rules_see_the_last_input()
        return self._run.findings()

    def close(self) -> None:
        """Ends the game, and finishes its run folder."""
        if self._ending:
            return
        self._ending, self._run.game = "the game has been closed", None
        self.observers.clear()
        with self.with_the_game:
            with self._running, suppress(LinkClosedError):
                self._let_rules_see_the_last_input()
                self.session.close(DRIVER_STOPPED)
            if self.errors:
                from playgoblin.night.annotating import annotate

                annotate(self.target, self.plan.game, [self.folder])

    def report(self, out: str | PathLike[str]) -> Path:
        """Closes the game, writes the usual report of it into a folder, and returns its page."""
        from playgoblin.driving.reporting import report_into

        self.close()
        if any(effect and not effect.step.startswith(WAITS) for effect in self.history):
            append_event(self.folder, InputTrial(answered=True), "", None)
        return report_into(Path(out), self.folder, self.opened)

    def restart(self, plan: RunPlan) -> None:
        """Ends this launch, drops its run folder, and begins another in its place."""
        self._check_running()
        self._running.close()
        shutil.rmtree(self.folder)
        self.__dict__.pop("world", None)
        self._begin(plan)

    def note_on_steps(self) -> str:
        """Says which of the last steps had no effect, for the message of a failure."""
        recent = self.history[-RECALLED_STEPS:]
        inputs = (effect for effect in recent if not effect.step.startswith(WAITS))
        return "\n".join(f"Before that, {effect}" for effect in inputs if not effect)

    @contextmanager
    def driving(self, step: str) -> Iterator[None]:
        """Surrounds all use of the session. A failure in it names the step, and what may have led to it."""
        self._check_running()
        try:
            yield
        except LinkClosedError:
            self.close()
            self._ending = self._run.ending()
            raise GameEndedError(f"{step}: {self._ending}") from None
        except StepError as error:
            logged = [f"The game logged: {logged}" for logged in self.errors[-RECALLED_STEPS:]]
            lines = [f"{step}: {error}", self.note_on_steps(), *dict.fromkeys(logged)]
            raise error.__class__(self._scrubber.text("\n".join(filter(None, lines)))) from None

    def _begin(self, plan: RunPlan) -> None:
        self.plan = plan
        self._scrubber = scrubber_for(plan)
        self.folder = plan.folder
        """The run folder. Without an `out`, it goes when this object does."""
        self.history: list[Effect] = []
        """The effects of the steps that have been taken."""
        self.failed_frames: dict[int, range] = {}
        """Those that went on steps that failed, by how many steps had been taken before."""
        self._run: LiveRun = LiveRun(plan.folder, plan.config)
        try:
            self.session = session = self._running.enter_context(open_session(plan))
            self._photography = Photography(session, plan, self._running)
            if self._is_watched:
                session.ask(Show())
            give(session, (), FRAME_S)  # The first scene has then had its turn.
        except (GoblinError, LinkClosedError):
            self._running.close()
            if not (plan.folder / EVENTS).is_file():
                raise
            raise GameEndedError(self._run.ending()) from None
        self._run.game = session
        self._run.catch_up()
        session.units = Units.of(self._run.start)
        rule_names = [name for rule in plan.config.variable_rules for name in rule.names]
        self._watcher = Watcher(session, self._run, rule_names, self._scrubber)
        if not self._is_vouched_for:
            from playgoblin.driving.vouching import Gatekeeper

            self._watcher.check = Gatekeeper(session, plan.config).check
            session.link = ScrubbingLink(session.link, self._scrubber)
            session.values()  # A later `read` of one item does not bring the label beside it.
        session.observers.append(partial(_call_each, self.observers))
        game = weakref.proxy(self)  # So that a game which is dropped ends at once.
        self._verbs = Verbs(session, lambda: game.world, self._watcher)

    def _let_rules_see_the_last_input(self) -> None:
        patience = [rule.patience_s for rule in self.plan.config.expect if rule.after]
        inputs = [effect.t for effect in self.history if not effect.step.startswith(WAITS)]
        # A writer logs a click only once it has seen what came of it.
        if patience and inputs and (left_s := inputs[-1] + max(CLICK_S, *patience) + REST_S - self.time) > 0:
            give(self.session, (), left_s)

    def _check_running(self) -> None:
        if self._ending:
            raise GameEndedError(self._ending)

    def take(self, step: ParsedStep, play: Callable[[], None] | None = None) -> Effect:
        """Takes a step, and notes its effect. `play` does the work of one that the verbs do not know."""
        for number in (step.amount, step.within, step.rest):
            if number is not None and not (isinstance(number, int | float) and 0 <= number <= MAX_AMOUNT):
                raise GoblinError(f"{step.verb} takes a number from 0 to {MAX_AMOUNT}, and not {number!r}")
        with self.driving(str(step)), self._noting_failure():
            self._watcher.begin(only_waits=step.verb in WAITS)
            if play:
                self._watcher.before_input(())
                play()
            elif step.verb in WAITS:
                self._wait(step)
            else:
                self._do(step)
            self.history.append(self._watcher.effect(str(step)))
        return self.history[-1]

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        taken, began = len(self.history), self.session.state.frame
        try:
            yield
        except StepError:
            first = self.failed_frames[taken].start if taken in self.failed_frames else began
            self.failed_frames[taken] = range(first, self.session.state.frame)
            raise

    def _wait(self, step: ParsedStep) -> None:
        """Takes a step that waits. If it fails, it says what came instead, such as a lost game."""
        began = self.time
        try:
            self._do(step)
        except StepError as error:
            changes = self._watcher.effect(str(step)).changes(EXAMPLES_MEANWHILE) if self.time > began else []
            if changes:
                raise error.__class__(f"{error}\nMeanwhile: {'; '.join(changes)}") from None
            raise

    def _do(self, step: ParsedStep) -> object:
        if step.verb in ("read", "wait until"):
            self._check_pooled_names(Expression(step.what))
        return self._verbs.do(step)

    def _check_pooled_names(self, expression: Expression) -> None:
        """Refuses a misspelt name in `count` or the like, which would quietly come to 0."""
        if pooled := expression.parsed.pooled_names:
            values = values_for(self.session, expression)
            for name in pooled:
                if not is_there(values, name) and (fault := self.opened.names.why_no_variable(name)):
                    raise StepError(fault)


def _call_each(observers: list[Callable[[], None]]) -> None:
    for observer in observers:
        observer()


def _close_all(*stacks: ExitStack) -> None:
    """In that order, whichever of them fails."""
    with ExitStack() as all_of_them:
        for stack in reversed(stacks):
            all_of_them.push(stack)
