"""Turns a tape into the steps that a person would write for the same play."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby

from playgoblin.errors import StepError
from playgoblin.pilot.verbs.keys import inputs_named
from playgoblin.pilot.verbs.verbs import BEFORE_THE_FIRST_INPUT_S, CLICK_DOWN_S, DRAG_BEGINS_PX, REST_S
from playgoblin.protocol.events import CLICK, Input
from playgoblin.protocol.messages import Binding, Find, Flat, Screen
from playgoblin.protocol.run import TAPE_FPS, Run
from playgoblin.session.session import Session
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
    was_aimed_before: bool = False
    """The pointer did not move in the frame of the press."""
    is_typed: bool = False

    @property
    def frames_after_the_press(self) -> range:
        return range(self.first + 1, self.end + 1)

    @property
    def seconds(self) -> float:
        return (self.end - self.first) / TAPE_FPS


@dataclass
class TapeNotes:
    """What a tape does not say, and shows only while it is played."""

    bindings: Sequence[Binding] = ()
    typing_frames: set[int] = field(default_factory=set)
    """Those in which a text field had the focus."""
    aimed_at: dict[int, str] = field(default_factory=dict)
    """By frame, the words for the button or the card under the pointer."""

    def take(self, game: Session) -> None:
        """Looks at the game after a step of the tape."""
        if game.held and game.ask(Find("")).field:
            self.typing_frames.add(game.state.frame)
        if game.hovered and (words := _words_for_aimed(game.screen())):
            self.aimed_at[game.state.frame] = words


def _words_for_aimed(screen: Screen) -> str:
    """Its label, unless another has that too, and else the end of its path."""
    things = {thing.path: thing.label.strip() for thing in (*screen.buttons, *screen.cards)}
    if screen.aimed_at not in things:
        return ""
    label = things[screen.aimed_at]
    if label and list(things.values()).count(label) == 1:
        return spelled_thing(label)
    path = "/".join(screen.aimed_at.split("/")[-2:])
    is_unique = len([other for other in things if other.endswith(path)]) == 1
    # The engine numbers the nodes that have no name, and differently after any edit.
    return spelled_thing(path) if is_unique and "@" not in path else ""


def steps_of_tape(run: Run, frames: int, notes: TapeNotes, *, first: int = 0) -> list[ParsedStep]:
    """Tells a run from frame `first` to `frames` as steps, without turns of the view and idle pointing."""
    stretches = [stretch for stretch in _stretches(run, frames) if stretch.first >= first]
    for stretch in stretches:
        has_focus = not notes.typing_frames.isdisjoint(stretch.frames_after_the_press)
        stretch.is_typed = has_focus and all(name == _SHIFT or _letter(name) for name in stretch.held)
    writer = _StepWriter(notes, first / TAPE_FPS or BEFORE_THE_FIRST_INPUT_S)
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
        is_still = given.pointer in (None, last.last_pointer)
        last.last_pointer = pointer = given.pointer or last.last_pointer
        if set(given.hold) != set(last.held):
            last.end = given.frame
            pressed = [name for name in given.hold if name not in last.held]
            stretches.append(_Stretch(given.frame, frames, given.hold, pressed, pointer, pointer, is_still))
    return [stretch for stretch in stretches if stretch.held and stretch.end > stretch.first]


class _StepWriter:
    def __init__(self, notes: TapeNotes, t: float) -> None:
        self.steps: list[ParsedStep] = []
        self._aimed_at = notes.aimed_at
        self._actions = [
            binding for binding in notes.bindings if not binding.built_in and binding.action.isidentifier()
        ]
        self._t = t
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
            # A button that acts when it is pressed may be gone a frame later.
            before = [stretch.first] if stretch.was_aimed_before else []
            noted = map(self._aimed_at.get, [*before, *stretch.frames_after_the_press])
            button = next(filter(None, noted), "")
            self.steps.append(ParsedStep(_CLICK_VERBS[stretch.held[0]], button or _spelled_point(pointer)))
        self._pointer = end
        self._t = max(stretch.end / TAPE_FPS, stretch.first / TAPE_FPS + CLICK_DOWN_S) + REST_S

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
