"""A running game that a test or an agent drives, as Playwright's Page is a page."""

import math
import shutil
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from playgoblin.driving.effect import Effect
from playgoblin.driving.live_run import DRIVER_STOPPED, LiveRun, LoggedError
from playgoblin.driving.pictures import Photography
from playgoblin.driving.scrubbing import ScrubbingLink, scrubber_for
from playgoblin.driving.watching import Watcher
from playgoblin.engines.launch import RunPlan
from playgoblin.errors import GoblinError, StepError
from playgoblin.pilot.verbs.aiming import Wanted
from playgoblin.pilot.verbs.giving import FRAME_S, give
from playgoblin.pilot.verbs.verbs import REST_S, WAYS, Verbs
from playgoblin.protocol.events import CLICK_S
from playgoblin.protocol.files import EVENTS
from playgoblin.protocol.messages import LinkClosedError, Show
from playgoblin.session.launching import open_session
from playgoblin.session.looking import Look, look
from playgoblin.session.units import Units
from playgoblin.steps import CLICKS, WAITS, ParsedStep, parse_step, spelled_thing

if TYPE_CHECKING:
    from playgoblin.analysis.findings.model import Finding
    from playgoblin.driving.launching import OpenedGame
    from playgoblin.pilot.world.world import World
    from playgoblin.protocol.run import Run

__tracebackhide__ = True  # So that pytest shows the line of the test that failed.

Thing = str | Sequence[float]
"""A text, a name or a path; or a point."""

RECALLED_STEPS = 5
"""A failure tells which of so many steps before it had no effect."""
MAX_AMOUNT = 100_000
"""Of seconds, minutes or degrees. More is a slip."""


class GameEndedError(StepError):
    """The game has quit, crashed or hung, or was closed."""


class Game:
    """A game that `playgoblin.launch` has started. Time passes in it only while a method runs.

    Each verb waits by itself for `within` game-seconds, or 20, and raises StepError if it cannot be done.
    Where several things have one name, `nth` chooses: 0 is the first, and -1 the last.
    """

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
        weakref.finalize(self, _close_all, self._running, self.with_the_game, self.with_this_object)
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

    def click(
        self,
        thing: Thing,
        *,
        nth: int | None = None,
        button: Literal["left", "right", "middle"] = "left",
        double: bool = False,
        within: float | None = None,
    ) -> Effect:
        """Clicks a button, a card, a text or a thing in the world, or a point in the window's pixels.

        It waits until the thing is there, enabled, at rest and under the pointer, and scrolls to it.
        """
        verbs = {("left", False): "click", ("left", True): "double-click"}
        verb = verbs.get((button, double), f"{button}-click")
        if verb not in CLICKS or (double and button != "left"):
            raise GoblinError("a mouse button is left, right or middle, and only the left one clicks double")
        return self._take(ParsedStep(verb, _thing(thing, nth), within=within))

    def hover(self, thing: Thing, *, nth: int | None = None, within: float | None = None) -> Effect:
        """Moves the pointer onto a thing or a point, as `click` does."""
        return self._take(ParsedStep("hover", _thing(thing, nth), within=within))

    def press(self, name: str, *, rest: float | None = None) -> Effect:
        """Taps an action ("jump"), a key ("Enter"), a button ("mouse:right", "pad:a") or a chord ("Ctrl+S").

        The game then has `rest` seconds to answer, or 0.2.
        """
        return self._take(ParsedStep("press", name, rest=rest))

    def hold(self, name: str, seconds: float, *, rest: float | None = None) -> Effect:
        """Holds what `press` would tap. With a `rest` of 0, it is still down when the next verb begins."""
        return self._take(ParsedStep("hold", name, amount=seconds, rest=rest))

    def type(self, text: str, *, into: Thing | None = None, within: float | None = None) -> Effect:
        """Types into the text field that has the focus, or first clicks the one that `into` names."""
        if into is None:
            return self._take(ParsedStep("type", f'"{text}"'))
        return self._take(ParsedStep("type", f'"{text}"', _thing(into), within=within))

    def drag(
        self,
        thing: Thing,
        to: Thing,
        *,
        nth: int | None = None,
        to_nth: int | None = None,
        within: float | None = None,
    ) -> Effect:
        """Drags with the left button, from one thing or point to another."""
        return self._take(ParsedStep("drag", _thing(thing, nth), _thing(to, to_nth), within=within))

    def turn(self, way: Literal["left", "right", "up", "down"], degrees: float) -> Effect:
        """Turns a 3D view with the mouse."""
        if way not in WAYS:
            raise GoblinError(f"a view turns left, right, up or down, and not {way!r}")
        return self._take(ParsedStep("turn", way, amount=degrees))

    def face(self, thing: str, *, nth: int | None = None, within: float | None = None) -> Effect:
        """Turns a first-person view until the thing is in its middle."""
        return self._take(ParsedStep("face", _thing(thing, nth), within=within))

    def walk_to(self, thing: Thing, *, nth: int | None = None, within: float | None = None) -> Effect:
        """Has the pilot walk up to a node, the nearest of a kind, or a position in the engine's units.

        It may take 120 game-seconds. The first walk finds the player, by trying the keys that move it.
        """
        return self._take(ParsedStep("walk to", _thing(thing, nth), within=within))

    def wait(self, seconds: float) -> Effect:
        """Lets so much game time pass."""
        return self._take(ParsedStep("wait", amount=seconds))

    def wait_for(self, thing: str, *, within: float | None = None) -> Effect:
        """Waits until a text, a button or a thing is there."""
        return self._take(ParsedStep("wait for", _thing(thing), within=within))

    def wait_until(self, expression: str, *, within: float | None = None) -> Effect:
        """Waits until an expression is true. `before(...)` in it is the value when the wait began."""
        return self._take(ParsedStep("wait until", expression, within=within))

    def explore(self, minutes: float = 1) -> "list[Finding]":
        """Lets the pilot play, and returns what the checks and the rules find in the run so far.

        Unless the game has crashed or quit meanwhile, it can be driven on afterwards.
        """
        self._check_running()
        with suppress(GameEndedError):
            self._take(ParsedStep("explore", amount=minutes))
        return self.findings()

    def do(self, step: str) -> Effect:
        """Takes a step as settings and agents write it, such as "click Buy" or "hold right 1.5"."""
        try:
            parsed = parse_step(step)
        except ValueError as error:
            raise GoblinError(str(error)) from None
        if parsed.verb == "read":
            return Effect(step, self.time, value=self.read(parsed.what))
        if parsed.verb == "save as":
            folder = self.save_as(parsed.what)
            return Effect(
                step, self.time, others=[f"saved in {folder.parent.name}/{folder.name}"], value=folder
            )
        if parsed.verb == "reach":
            return self.reach(parsed.what, within=parsed.within)
        return self._take(parsed)

    def reach(
        self, place: str, *, within: float | None = None, report: str | PathLike[str] | None = None
    ) -> Effect:
        """Gets to a scene, a text or a button, a [[screen]], or a function such as "Shop.buy".

        Before any input, the game begins anew with a tape that leads there, from the archive in `report` or
        from a saved start. Otherwise the pilot explores, for `within` game-seconds, or 300.
        """
        from playgoblin.driving.reaching import reach

        return reach(self, ParsedStep("reach", place, within=within), Path(report) if report else None)

    def save_as(self, name: str) -> Path:
        """Keeps the play so far as a start for later nights and tests, and returns its folder."""
        from playgoblin.driving.saving import save_as

        return save_as(self, name)

    def run_so_far(self) -> "Run":
        """Reads the run folder as it is now."""
        from playgoblin.protocol.reader import read_run

        self._run.catch_up()
        return read_run(self.folder)

    def read(self, expression: str) -> Any:
        """Gives the value of a variable or an expression, such as "Stats.gold" or "count(Enemy)"."""
        with self.driving(f"read {expression}"):
            return self._verbs.do(ParsedStep("read", expression))

    def look(self) -> Look:
        """Gives the scene, the texts, the buttons, the things near by and the player. It prints well."""
        with self.driving("look"):
            return look(self.session)

    def shows(self, thing: str) -> bool:
        """Whether a text, a button or a thing is there now. It does not wait."""
        with self.driving(f"look for {thing}"):
            return Wanted(thing).is_shown(self.session)

    def picture(self, file: str | PathLike[str] | None = None) -> Path:
        """Takes a picture, and returns its file, which is in the run folder unless one is named.

        A headless game is first played again up to here in a twin that draws.
        """
        with self.driving("take a picture"):
            taken = self._photography.take(self.folder / "pictures")
        if file is None:
            return taken
        from PIL import Image

        try:
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            with Image.open(taken) as image:
                image.save(file)
        except (OSError, ValueError) as error:
            raise GoblinError(f"cannot save the picture as {file}: {error}") from None
        return Path(file)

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
            raise error.__class__("\n".join(filter(None, lines))) from None

    def _begin(self, plan: RunPlan) -> None:
        self.plan = plan
        self.folder = plan.folder
        """The run folder. Without an `out`, it goes when this object does."""
        self.history: list[Effect] = []
        """The effects of the steps that have been taken."""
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
        self._watcher = Watcher(session, self._run)
        if not self._is_vouched_for:
            from playgoblin.driving.vouching import Gatekeeper

            self._watcher.check = Gatekeeper(session, plan.config).check
            session.link = ScrubbingLink(session.link, scrubber_for(plan))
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

    def take(self, step: ParsedStep, play: Callable[[], None]) -> Effect:
        """Takes a step that needs more than the verbs know. `play` does its work."""
        return self._take(step, play)

    def _take(self, step: ParsedStep, play: Callable[[], None] | None = None) -> Effect:
        for number in (step.amount, step.within, step.rest):
            if number is not None and not (isinstance(number, int | float) and 0 <= number <= MAX_AMOUNT):
                raise GoblinError(f"{step.verb} takes a number from 0 to {MAX_AMOUNT}, and not {number!r}")
        with self.driving(str(step)):
            self._watcher.begin(only_waits=step.verb in WAITS)
            if play:
                self._watcher.before_input(())
                play()
            else:
                self._verbs.do(step)
            self.history.append(self._watcher.effect(str(step)))
        return self.history[-1]


def _thing(thing: Thing, nth: int | None = None) -> str:
    with suppress(TypeError):
        if isinstance(thing, str) or (len(thing) in (2, 3) and all(map(math.isfinite, thing))):
            return spelled_thing(thing, nth)
    raise GoblinError(f"{thing!r} is neither a text, a name or a path, nor a point such as (120, 40)")


def _call_each(observers: list[Callable[[], None]]) -> None:
    for observer in observers:
        observer()


def _close_all(*stacks: ExitStack) -> None:
    """In that order, whichever of them fails."""
    with ExitStack() as all_of_them:
        for stack in reversed(stacks):
            all_of_them.push(stack)
