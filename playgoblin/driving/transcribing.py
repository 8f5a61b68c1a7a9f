"""Turns a tape into the steps that a person would write for the same play."""

import math
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from playgoblin.analysis.derived.words import click_after
from playgoblin.errors import StepError
from playgoblin.pilot.verbs.keys import inputs_named
from playgoblin.pilot.verbs.verbs import BEFORE_THE_FIRST_INPUT_S, CLICK_DOWN_S, DRAG_BEGINS_PX, REST_S
from playgoblin.protocol.events import CLICK, Click, Input
from playgoblin.protocol.messages import Binding, Flat
from playgoblin.protocol.run import TAPE_FPS, Run
from playgoblin.steps import CLICKS, PRESS_S, ParsedStep, spelled_thing

LONGEST_PRESS_S = 0.17
"""A key that was down for longer is held for just that long."""
SHORTEST_WAIT_S = 0.05
SHORTEST_WAIT_TO_CLICK_S = 1.0
"""A click waits for its button by itself, so a shorter pause was only the way of the hand."""
_SHIFT = "key:Shift"
_CLICK_VERBS = {f"mouse:{button}": verb for verb, button in reversed(CLICKS.items())}


@dataclass
class _Stretch:
    """Frames in which the same inputs were held."""

    first: int
    end: int
    held: list[str]
    pressed: list[str]
    """Those that were not held before."""
    pointer: Flat | None
    last_pointer: Flat | None
    is_typed: bool = False

    @property
    def seconds(self) -> float:
        return (self.end - self.first) / TAPE_FPS


def steps_of_tape(
    run: Run, frames: int, bindings: Sequence[Binding] = (), typing_frames: Container[int] = ()
) -> list[ParsedStep]:
    """Tells the first frames of a run as steps. Turns of the view and idle moves of the pointer are left out.

    With `bindings`, keys are called by their actions. In `typing_frames`, a text field had the focus.
    """
    stretches = _stretches(run, frames)
    for stretch in stretches:
        has_focus = any(frame in typing_frames for frame in range(stretch.first, stretch.end + 1))
        stretch.is_typed = has_focus and all(name == _SHIFT or _letter(name) for name in stretch.held)
    writer = _StepWriter(run, bindings)
    for is_typed, group in groupby(stretches, lambda stretch: stretch.is_typed):
        if is_typed:
            writer.add_typing(list(group))
        else:
            for stretch in group:
                writer.add(stretch)
    writer.wait_until(frames / TAPE_FPS, SHORTEST_WAIT_S)
    return writer.steps


def _stretches(run: Run, frames: int) -> list[_Stretch]:
    """Those in which something was held."""
    stretches = [_Stretch(0, frames, [], [], None, None)]
    for given in (event.data for event in run.of(Input) if event.data.frame < frames):
        last = stretches[-1]
        last.last_pointer = pointer = given.pointer or last.last_pointer
        if set(given.hold) != set(last.held):
            last.end = given.frame
            pressed = [name for name in given.hold if name not in last.held]
            stretches.append(_Stretch(given.frame, frames, given.hold, pressed, pointer, pointer))
    return [stretch for stretch in stretches if stretch.held and stretch.end > stretch.first]


class _StepWriter:
    def __init__(self, run: Run, bindings: Sequence[Binding]) -> None:
        self.steps: list[ParsedStep] = []
        self._run = run
        self._actions = [
            binding for binding in bindings if not binding.built_in and binding.action.isidentifier()
        ]
        self._t = BEFORE_THE_FIRST_INPUT_S
        """The moment of the tape that the steps so far have come to."""
        self._pointer: Flat | None = None

    def add(self, stretch: _Stretch) -> None:
        is_click = stretch.held == stretch.pressed[:1] and stretch.held[0] in _CLICK_VERBS
        if is_click and stretch.pointer:
            self._add_click(stretch, stretch.pointer)
            return
        self.wait_until(stretch.first / TAPE_FPS, SHORTEST_WAIT_S)
        uses_mouse = any(name.startswith("mouse:") for name in stretch.pressed)
        if uses_mouse and stretch.pointer and stretch.pointer != self._pointer:
            self.steps.append(ParsedStep("hover", _spelled_point(stretch.pointer)))
            self._pointer = stretch.pointer
        chord = "+".join(map(self._name_of, stretch.held))
        if stretch.seconds <= LONGEST_PRESS_S and stretch.pressed == stretch.held:
            step, seconds = ParsedStep("press", chord), PRESS_S
        else:
            seconds = round(stretch.seconds, 2)
            step = ParsedStep("hold", chord, amount=seconds)
        self.steps.append(step)
        self._t += seconds + REST_S

    def add_typing(self, stretches: Sequence[_Stretch]) -> None:
        if text := "".join(_typed_letters(stretches)):
            self.wait_until(stretches[0].first / TAPE_FPS, SHORTEST_WAIT_TO_CLICK_S)
            self.steps.append(ParsedStep("type", f'"{text}"'))
            self._t = stretches[-1].end / TAPE_FPS + REST_S

    def wait_until(self, t: float, shortest_s: float) -> None:
        """Adds a wait, or cuts the rest after the last key, so that the next step comes at that time."""
        seconds = t - self._t
        if seconds >= shortest_s:
            self.steps.append(ParsedStep("wait", amount=round(seconds, 1)))
            self._t += round(seconds, 1)
        elif seconds <= -SHORTEST_WAIT_S and self.steps and self.steps[-1].verb in ("press", "hold"):
            last, rest = self.steps[-1], round(REST_S + seconds, 2)
            if rest < SHORTEST_WAIT_S / 2:  # The keys stayed down, which a press cannot say.
                last, rest = last._replace(verb="hold", amount=last.amount or PRESS_S), 0
            self.steps[-1] = last._replace(rest=rest)
            self._t += rest - REST_S

    def _add_click(self, stretch: _Stretch, pointer: Flat) -> None:
        self.wait_until(stretch.first / TAPE_FPS, SHORTEST_WAIT_TO_CLICK_S)
        end, is_left = stretch.last_pointer or pointer, stretch.held == [CLICK]
        if is_left and math.dist(pointer, end) >= DRAG_BEGINS_PX:
            self.steps.append(ParsedStep("drag", _spelled_point(pointer), _spelled_point(end)))
        else:
            button = self._button_clicked(stretch) if is_left else ""
            self.steps.append(ParsedStep(_CLICK_VERBS[stretch.held[0]], button or _spelled_point(pointer)))
        self._pointer = end
        self._t = max(stretch.end / TAPE_FPS, stretch.first / TAPE_FPS + CLICK_DOWN_S) + REST_S

    def _button_clicked(self, stretch: _Stretch) -> str:
        """Its label, unless another button of the scene has that too, and else the end of its path."""
        click = click_after(self._run, stretch.first / TAPE_FPS)
        # One that is logged only after the next click has begun is that one's.
        later = self._run.between(Input, stretch.end / TAPE_FPS, click.t - SHORTEST_WAIT_S) if click else []
        if click is None or any(CLICK in event.data.hold for event in later):
            return ""
        alike = (c for c in self._run.of(Click) if (c.scene, c.detail) == (click.scene, click.detail))
        if click.detail.strip() and all(other.data.path == click.data.path for other in alike):
            return spelled_thing(click.detail)
        path = "/".join(click.data.path.split("/")[-2:])
        return "" if "@" in path else spelled_thing(path)  # The engine numbers nodes that have no name.

    def _name_of(self, name: str) -> str:
        actions = [binding.action for binding in self._actions if name in binding.inputs]
        if len(actions) == 1:
            return actions[0]
        with suppress(StepError):
            if inputs_named(key := name.removeprefix("key:"), self._actions) == [name]:
                return key
        return name


def _typed_letters(stretches: Sequence[_Stretch]) -> Iterator[str]:
    for stretch in stretches:
        for name in stretch.pressed:
            yield _letter(name).upper() if _SHIFT in stretch.held else _letter(name)


def _letter(name: str) -> str:
    """What an input types. Empty for one that types nothing."""
    device, _, key = name.partition(":")
    if device == "char":
        return key
    return " " if name == "key:Space" else key.lower() if device == "key" and len(key) == 1 else ""


def _spelled_point(point: Flat) -> str:
    return spelled_thing([round(part) for part in point])
