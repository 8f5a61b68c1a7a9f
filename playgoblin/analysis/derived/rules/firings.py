"""The moments at which a rule's trigger happened in a run, and the inputs that came after."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from playgoblin.analysis.derived.game_events import event_from, is_entered
from playgoblin.analysis.derived.steps import DRAGGED_PX
from playgoblin.analysis.derived.words import LATE_CLICK_S
from playgoblin.protocol.events import CLICK, CLICK_S, Click, Event, Input, Learned, Trigger, Variables
from playgoblin.protocol.run import UNDER_A_FRAME_S, Run, Visit
from playgoblin.variables.triggers import TriggerWords, answers_to, is_input

TWO_FRAMES_S = 0.04
"""A game has heard of a press or a call by then. A new scene may be noticed so much after it has come."""
ANSWER_S = 0.1
"""A button has answered this long after its release, and a scene has set itself up."""


class Firing(NamedTuple):
    """One time that a trigger happened."""

    event: Event[Any]
    t: float
    frame: int | None
    acted_t: float
    """The game has had it by then, though its effect may take longer."""
    interrupted_t: float
    """When another input came, which may have undone its effect. Infinite if none did."""
    may_be_ignored: bool = False
    """The game was paused."""

    def comes_after(self, change: Event[Variables]) -> bool:
        if self.frame is None:
            return change.t < self.t - TWO_FRAMES_S
        return change.data.frame <= self.frame


class _Stroke(NamedTuple):
    """One input, from its press to its release."""

    name: str
    press: Event[Input]
    released_t: float
    is_alone: bool
    """Nothing else was held when it was pressed."""
    is_a_drag: bool


class Firings:
    """Finds the firings of one run."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._strokes = _strokes(run)
        moves = {name for learned in run.of(Learned) for name in learned.data.moves.values()}
        self._besides_moves = [stroke for stroke in self._strokes if stroke.name not in moves]

    def of(self, trigger: TriggerWords) -> list[Firing]:
        if trigger.verb == "click":
            clicks = list(self._clicks(trigger.subject))
            return clicks or list(self._logged(trigger))
        if trigger.verb == "enter":
            return list(self._entries(trigger.subject))
        logged = list(self._logged(trigger))
        if logged or trigger.verb == "call":
            return logged
        keys = (stroke for stroke in self._strokes if is_input(trigger.subject, stroke.name))
        return [self._of_stroke(stroke, stroke.press, stroke.press.t + TWO_FRAMES_S) for stroke in keys]

    def _logged(self, trigger: TriggerWords) -> Iterator[Firing]:
        for event in self._run.of(Trigger):
            if event.detail != str(trigger):
                continue
            frame, acted_t = event.data.frame, event.t + TWO_FRAMES_S
            if trigger.verb == "call":
                yield Firing(event, event.t, frame, acted_t, self._call_interrupted_t(event))
            elif (stroke := next(reversed(_pressed_by(self._strokes, frame)), None)) is None:
                yield Firing(event, event.t, frame, acted_t, _next_press_t(self._strokes, frame))
            elif trigger.verb == "press":
                yield self._of_stroke(stroke, event, acted_t)._replace(may_be_ignored=event.data.paused)
            elif not stroke.is_a_drag:
                yield self._of_stroke(stroke, event, stroke.released_t + ANSWER_S)

    def _call_interrupted_t(self, call: Event[Trigger]) -> float:
        """One input may have led to the call. Another that was pressed with it may have undone its effect."""
        frame = call.data.frame
        if len(_pressed_by(self._strokes, frame)) > 1 and _pressed_by(self._besides_moves, frame):
            return call.t
        return _next_press_t(self._besides_moves, frame)

    def _clicks(self, wanted: str) -> Iterator[Firing]:
        presses = [stroke for stroke in self._strokes if stroke.name == CLICK]
        last_click_t = -math.inf
        for click in self._run.of(Click):
            stroke, last_click_t = _press_behind(click, presses, last_click_t), click.t
            was_lost = click.data.taken_by or click.data.paused or click.data.behind_dialog
            if was_lost or not answers_to(wanted, click.detail, click.data.path):
                continue
            if not presses:  # Its writer logs no input.
                yield Firing(click, click.t - CLICK_S, None, click.t, math.inf)
            elif stroke and not stroke.is_a_drag:
                yield self._of_stroke(stroke, click, stroke.released_t + ANSWER_S)

    def _entries(self, wanted: str) -> Iterator[Firing]:
        for left, visit in pairwise([Visit("", 0), *self._run.visits]):
            if is_entered(wanted, left, visit):
                later = bisect_right(self._besides_moves, visit.t, key=_pressed_t)
                next_t = (
                    _pressed_t(self._besides_moves[later]) if later < len(self._besides_moves) else math.inf
                )
                yield Firing(event_from(self._run, visit.t), visit.t, None, visit.t + ANSWER_S, next_t)

    def _of_stroke(self, stroke: _Stroke, event: Event[Any], acted_t: float) -> Firing:
        t, frame = stroke.press.t, stroke.press.data.frame
        interrupted_t = _next_press_t(self._strokes, frame) if stroke.is_alone else t
        return Firing(event, t, frame, acted_t, interrupted_t)


def _strokes(run: Run) -> list[_Stroke]:
    """In the order of their presses."""
    strokes: list[_Stroke] = []
    down: dict[str, tuple[int, tuple[float, float] | None]] = {}
    pointer = None
    for event in run.of(Input):
        pointer = event.data.pointer or pointer
        for name in [name for name in down if name not in event.data.hold]:
            index, start = down.pop(name)
            is_a_drag = bool(start and pointer and math.dist(start, pointer) >= DRAGGED_PX)
            strokes[index] = strokes[index]._replace(released_t=event.t, is_a_drag=is_a_drag)
        for name in event.data.hold:
            if name not in down:
                down[name] = len(strokes), pointer
                strokes.append(_Stroke(name, event, run.seconds, len(event.data.hold) == 1, is_a_drag=False))
    return strokes


def _press_behind(click: Event[Click], presses: list[_Stroke], last_click_t: float) -> _Stroke | None:
    """A click is logged CLICK_S after its press, or when the next button is pressed, if that is sooner."""
    earliest_t = max(last_click_t - UNDER_A_FRAME_S, click.t - CLICK_S - LATE_CLICK_S)
    first = bisect_left(presses, earliest_t, key=_pressed_t)
    end = bisect_left(presses, click.t - UNDER_A_FRAME_S, key=_pressed_t)
    if first >= end:
        return None
    is_on_time = click.t - _pressed_t(presses[first]) >= CLICK_S - LATE_CLICK_S
    return presses[first if is_on_time else end - 1]


def _pressed_by(strokes: list[_Stroke], frame: int) -> list[_Stroke]:
    """Those that were pressed in that frame, or in the frame before."""
    first = bisect_left(strokes, frame - 1, key=_pressed_frame)
    return strokes[first : bisect_right(strokes, frame, key=_pressed_frame)]


def _next_press_t(strokes: list[_Stroke], frame: int) -> float:
    index = bisect_right(strokes, frame, key=_pressed_frame)
    return _pressed_t(strokes[index]) if index < len(strokes) else math.inf


def _pressed_t(stroke: _Stroke) -> float:
    return stroke.press.t


def _pressed_frame(stroke: _Stroke) -> int:
    return stroke.press.data.frame
