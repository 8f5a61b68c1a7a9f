"""Runs a game some frames at a time, and asks it questions in between."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, pairwise
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from playgoblin.protocol.events import SAMPLE_S, Data, Input, Vec
from playgoblin.protocol.messages import (
    Body,
    Flat,
    GetBodies,
    GetScreen,
    GetTargets,
    GetVariables,
    Link,
    LogEvent,
    Reply,
    Request,
    Screen,
    State,
    Step,
    Steps,
    TakePicture,
    Target,
)
from playgoblin.session.reaction import Reaction
from playgoblin.variables.names import Name
from playgoblin.variables.values import Values

TAP_S = 0.1
LONGEST_STEP_S = 1.0
"""While no player is followed. Observers are called, and the deadline is kept, at least so often."""
MAX_TIMELESS_STEPS = 1000
USUAL_FPS, LEAST_FPS, MOST_FPS = 60.0, 10.0, 500.0
FPS_FOLLOWING = 0.2
"""The share by which each step corrects the frame rate. A game started by hand runs at its monitor's."""
SHORTEST_STEP_S = 1e-4
FRAME_SLACK = 0.01
"""Of a frame, for the rounding of times."""


class TimeUpError(Exception):
    """The run has had its game time."""


class Hold(NamedTuple):
    inputs: Sequence[str]
    seconds: float
    pointer: Flat | None = None


class Lockstep:
    def __init__(self, link: Link, seconds: float) -> None:
        self.link = link
        self.state = link.first_state()
        self.deadline = self.state.t + seconds
        """The game time at which the run ends. A tape may have used some before the pilot took over."""
        self.held: Sequence[str] = ()
        self.pointer: Flat = (0, 0)
        """Where a single step last put it."""
        self.observers: list[Callable[[], None]] = []
        """Called after every step."""
        self.gate: Callable[[Sequence[str]], list[str]] = list
        """Says which inputs may be held. Only a tape goes round it."""
        self._fps = USUAL_FPS
        self._timeless_steps = 0
        self._screen, self._screen_t = Screen(), -math.inf
        self._targets: list[Target] = []
        self._targets_t = -math.inf
        self._bodies: list[Body] = []
        self._bodies_in: State | None = None
        self._reaction: Reaction | None = None
        self._last_reaction: Reaction | None = None

    @property
    def t(self) -> float:
        return self.state.t

    @property
    def at_sample(self) -> bool:
        """Whether the writer has logged a position in this very frame."""
        return self.t % SAMPLE_S * self._fps < 1 - FRAME_SLACK

    @property
    def to_next_sample_s(self) -> float:
        return self._frames_to_next(SAMPLE_S) / self._fps

    @property
    def hovered(self) -> str:
        """The path of the button under the pointer."""
        return self.screen().aimed_at if self.state.hovered is None else self.state.hovered

    @contextmanager
    def overtime(self, seconds: float) -> Iterator[None]:
        """Lets a test that has begun finish, though the run's time is up."""
        planned = self.deadline
        if self.t < planned:
            self.deadline = max(planned, self.t + seconds)
        try:
            yield
        finally:
            self.deadline = planned

    @contextmanager
    def reacting_after(self, seconds: float) -> Iterator[None]:
        """Delays the block's inputs. The last ones arrive in the next such block, if it follows at once."""
        if frames := round(seconds * self._fps):
            self._reaction = self._last_reaction or Reaction(frames, self.link)
        try:
            yield
        finally:
            self._last_reaction, self._reaction = self._reaction, None

    def hold(
        self, inputs: Sequence[str], seconds: float, *, look: Flat | None = None, pointer: Flat | None = None
    ) -> None:
        """Holds these inputs and no others. Observers see each position of a player that is logged."""
        step = Step(self._frames_in(seconds), list(inputs), look, pointer)
        self._run(step, self.gate, SAMPLE_S if self.state.player else LONGEST_STEP_S)

    def hold_in_turn(self, *holds: Hold) -> None:
        """Gives each hold in turn, with one request where nothing needs to be looked at between them."""
        batch = Steps([Step(self._frames_in(s), list(inputs), None, pointer) for inputs, s, pointer in holds])
        done = self._run_batch(batch) if self._may_batch(batch) else 0
        for hold in holds[done:]:
            self.hold(hold.inputs, hold.seconds, pointer=hold.pointer)

    def hold_to_the_beat(self, inputs: Sequence[str], beat_s: float, *, look: Flat | None = None) -> None:
        """Holds until the next multiple of `beat_s`. A loop whose beat divides SAMPLE_S has no step split."""
        self.hold(inputs, self._frames_to_next(beat_s) / self._fps, look=look)

    def repeat(self, recorded: Input, frames: int) -> None:
        """Gives an input exactly as it was recorded."""
        step = Step(frames, recorded.hold, recorded.look, recorded.pointer, recorded.queued, recorded.skipped)
        self._run(step, list, SAMPLE_S)

    def wait(self, seconds: float) -> None:
        self.hold((), seconds)

    def tap(self, name: str, then_wait: float = TAP_S) -> None:
        self.hold_in_turn(Hold([name], TAP_S), Hold((), then_wait))

    def supports(self, request: str) -> bool:
        return request in self.link.supports

    def ask(self, request: Request[Reply]) -> Reply:
        """The answer is empty where the writer does not support the request."""
        return self.link.ask(request) if self.supports(request.name) else request.answer_from(b"{}")

    def screen(self, *, with_look: bool = False, max_age_s: float = 0) -> Screen:
        if with_look or self.t - self._screen_t > max_age_s:
            self._screen, self._screen_t = self.ask(GetScreen(with_look)), self.t
        return self._screen

    def targets(self, *, max_age_s: float = 0) -> list[Target]:
        if self.t - self._targets_t > max_age_s:
            self._targets, self._targets_t = self.ask(GetTargets()).targets, self.t
        return self._targets

    def bodies(self) -> list[Body]:
        if self._bodies_in is not self.state:
            self._bodies, self._bodies_in = self.ask(GetBodies()).bodies, self.state
        return self._bodies

    def values(self, names: Iterable[Name] = ()) -> Values:
        """Reads these variables and all within them. With no names, it reads all that are recorded."""
        variables = self.ask(GetVariables([str(name) for name in names])).variables
        return Values(variables) if variables else Values()

    def picture(self) -> str:
        return self.ask(TakePicture()).file

    def log(self, data: Data, detail: str = "", pos: Vec | None = None) -> None:
        """Appends an event to the run. `pos` is in protocol coordinates."""
        self.ask(LogEvent(data.TYPE, detail, list(pos or ()), msgspec.json.encode(data).decode()))

    def _run(self, step: Step, gate: Callable[[Sequence[str]], list[str]], beat_s: float) -> None:
        """Runs a step in parts, of which none goes past a multiple of `beat_s`."""
        while step.frames > 0:
            frames = min(step.frames, self._frames_to_next(beat_s))
            self._step(replace(step, frames=frames, hold=gate(step.hold)))
            for observer in self.observers:
                observer()
            step = step.continued(step.frames - frames)

    def _may_batch(self, batch: Steps) -> bool:
        """Only its first step may press anything, since the gate must see the game before each press."""
        if not self.supports(batch.name) or self.state.player or self._reaction:
            return False
        presses_later = any(not set(step.hold) <= set(before.hold) for before, step in pairwise(batch.steps))
        ends_in_time = self.t + batch.frames / self._fps < self.deadline
        first = batch.steps[0].hold
        return ends_in_time and not presses_later and self.gate(first) == first

    def _run_batch(self, batch: Steps) -> int:
        """Returns how many of its steps were run, since the writer stops where the game has moved on."""
        began = self.state.frame
        self._last_reaction, self.state = None, self.link.ask(batch)
        ends = list(accumulate(step.frames for step in batch.steps))
        done = bisect_right(ends, self.state.frame - began)
        self.held = batch.steps[done - 1].hold
        for observer in self.observers:
            observer()
        return done

    def _frames_in(self, seconds: float) -> int:
        return max(1, round(seconds * self._fps))

    def _frames_to_next(self, beat_s: float) -> int:
        slack_s = FRAME_SLACK / self._fps
        left_s = beat_s - (self.t + slack_s) % beat_s
        return max(1, math.ceil(left_s * self._fps))

    def _step(self, step: Step) -> None:
        began = self.t
        if began >= self.deadline:
            raise TimeUpError
        self._last_reaction, self.held, self.pointer = None, step.hold, step.pointer or self.pointer
        self.state = (self._reaction or self.link).ask(step)
        self._timeless_steps = 0 if self.t > began else self._timeless_steps + 1
        if self._timeless_steps > MAX_TIMELESS_STEPS:
            raise RuntimeError("the writer's clock stands still, so the run would never end")
        fps = step.frames / max(self.t - began, SHORTEST_STEP_S)
        self._fps = min(max(round(self._fps + FPS_FOLLOWING * (fps - self._fps), 3), LEAST_FPS), MOST_FPS)
