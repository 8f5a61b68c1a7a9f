"""The way to a moment, as a tester would write it. Each step knows its inputs, so that it can be left out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from playgoblin.analysis.derived.places import journey, landmark, scene_title, setting_out_from
from playgoblin.analysis.derived.words import click_after, input_name, one_line, short_name
from playgoblin.protocol.events import SAMPLE_S, Event, Input, Learned
from playgoblin.protocol.run import Run

WAIT_S = 2.0
HELD_S = 0.8
DRAGGED_PX = 12
POINTED_WITHIN_S = 1.0
MAX_STEPS = 24
LOOK, POINT = "look", "point"
"""Stand for moves of the mouse among a step's inputs."""

_LEFT = "mouse:left"
_WHEEL = {"mouse:wheel_up": "Scroll up", "mouse:wheel_down": "Scroll down"}


@dataclass(frozen=True)
class TesterStep:
    text: str
    began: float
    ended: float
    inputs: frozenset[str] = frozenset()
    """Empty for a wait."""
    button: str = ""
    """The path of the one that it clicks, since several may have the same label."""
    kind: Literal["button", "drag", "walk", ""] = ""
    """Empty for any other press."""
    repeated_at: float | None = None
    """When it is done for the second time in a row, if it is."""


def steps_until(run: Run, t: float) -> list[str]:
    origin = run.start.started_from
    first = [f"Start in {scene_title(origin.scene)}"] if origin and origin.scene else []
    steps = first + [step.text for step in steps_of(run, t)] or ["Start the game"]
    if len(steps) > MAX_STEPS:
        steps[6 : -MAX_STEPS + 7] = [f"({len(steps) - MAX_STEPS + 1} more steps, which the replay plays)"]
    return steps


def steps_of(run: Run, t: float) -> list[TesterStep]:
    steps: list[TesterStep] = []
    busy_until = 0.0
    for step in [*_joined(run, _presses(run, t), t), TesterStep("", t, t)]:
        if (idle_s := step.began - busy_until) >= WAIT_S:
            steps.append(TesterStep(f"Wait {idle_s:.0f} s", busy_until, step.began))
        steps.append(step)
        busy_until = max(busy_until, step.ended)
    return [_repeated(list(same)) for _, same in groupby(steps[:-1], lambda step: (step.text, step.button))]


def _repeated(same: list[TesterStep]) -> TesterStep:
    first, *later = same
    return replace(
        first,
        text=f"{first.text}, {len(same)} times" if later else first.text,
        ended=max(step.ended for step in same),
        inputs=frozenset[str]().union(*(step.inputs for step in same)),
        repeated_at=later[0].began if later else None,
    )


def _presses(run: Run, t: float) -> list[TesterStep]:
    """Makes a step of each input, from its press to its release. Moves have no text yet."""
    controls = [event.data for event in run.of(Learned)]
    moves = {name for learned in controls for name in (*learned.moves.values(), learned.jump)}
    inputs, presses = run.between(Input, 0, t), list[TesterStep]()
    down: dict[str, tuple[float, tuple[float, float]]] = {}
    pointer = (0.0, 0.0)
    for event in [*inputs, Event(0, t, Input.TYPE, "", None, Input(0))]:
        pointer = event.data.pointer or pointer
        for name in [name for name in down if name not in event.data.hold]:
            began, place = down.pop(name)
            is_move = name in moves and setting_out_from(run, began) is not None
            step = TesterStep("", began, event.t, frozenset([name]))
            presses.append(step if is_move else _press(run, name, step, place, pointer))
        down |= {name: (event.t, pointer) for name in event.data.hold if name not in down}
        if event.data.look:
            presses.append(TesterStep("", event.t, event.t, frozenset([LOOK])))
    if (
        inputs
        and inputs[-1].data.pointer
        and not inputs[-1].data.hold
        and t - inputs[-1].t < POINTED_WITHIN_S
    ):
        presses.append(TesterStep(f"Point at {_point(pointer)}", inputs[-1].t, t, frozenset([POINT])))
    return sorted(presses, key=lambda step: step.began)


def _press(
    run: Run, name: str, step: TesterStep, start: tuple[float, float], end: tuple[float, float]
) -> TesterStep:
    if name == _LEFT and math.dist(start, end) >= DRAGGED_PX:
        return replace(step, text=f"Drag from {_point(start)} to {_point(end)}", kind="drag")
    if name == _LEFT and (click := click_after(run, step.began)):
        label = one_line(click.detail or short_name(click.data.path), 40)
        return replace(step, text=f"Click “{label}”", button=click.data.path, kind="button")
    if name.startswith("mouse:"):
        verb = _WHEEL.get(name) or ("Click" if name == _LEFT else f"{name[6:].capitalize()}-click")
        return replace(step, text=f"{verb} at {_point(start)}" if any(start) else verb)
    thing, seconds = landmark(run, step.began), step.ended - step.began
    pressed = (
        f"Hold {input_name(name)} for {seconds:.1f} s" if seconds >= HELD_S else f"Press {input_name(name)}"
    )
    return replace(step, text=f"{pressed} next to the {thing}" if thing else pressed)


def _point(place: tuple[float, float]) -> str:
    return f"({place[0]:.0f}, {place[1]:.0f})"


def _joined(run: Run, presses: list[TesterStep], t: float) -> Iterator[TesterStep]:
    """Joins the moves between two other presses into one walk, unless it pauses or leaves the scene."""
    walk: TesterStep | None = None
    for step in presses:
        is_same_visit = walk and run.visit_at(walk.began) == run.visit_at(step.began)
        if walk and is_same_visit and not step.text and step.began - walk.ended < WAIT_S:
            walk = TesterStep("", walk.began, max(walk.ended, step.ended), walk.inputs | step.inputs)
            continue
        if walk:
            yield _told(run, walk, min(t, step.began if is_same_visit else walk.ended + WAIT_S))
        walk = None if step.text else step
        if step.text:
            yield step
    if walk:
        yield _told(run, walk, t)


def _told(run: Run, walk: TesterStep, until: float) -> TesterStep:
    # A fall or a door's fade goes on after the keys are let go.
    went = journey(run, walk.began, min(max(until, walk.ended + SAMPLE_S), walk.ended + WAIT_S))
    keys = sorted(input_name(name) for name in walk.inputs - {LOOK})
    if went:
        has_jumped = any(event.data.jump in walk.inputs for event in run.of(Learned))
        return replace(walk, text=f"{went}, jumping on the way" if has_jumped else went, kind="walk")
    return replace(walk, text=f"Press {' and '.join(keys)}" if keys else "Look around")
