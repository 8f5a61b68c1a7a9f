"""Turns a run's facts into a player's words."""

import re
from collections.abc import Iterable

from playgoblin.protocol.events import CLICK_S, Click, Event, Input
from playgoblin.protocol.run import UNDER_A_FRAME_S, Run

STEPS_WINDOW_S = 10.0
LATE_CLICK_S = 0.05
"""A click may be logged a few frames late."""
EARLIEST_CLICK_S = 0.1
"""A click that is logged sooner belongs to an earlier press."""
LONGEST_TAP_S = 0.15
"""A longer press is told as a hold."""


def short_name(path: str) -> str:
    """The last part of a scene's or a node's path."""
    return re.split(r"[/\\]", path.rstrip("/"))[-1] or path


def one_line(text: str, limit: int = 120) -> str:
    line = " ".join(text[: limit * 8].split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def without_instance_ids(text: str) -> str:
    """Drops the numbers of @Node2D@47, <Node2D#3019> and RID(12), which differ in every launch."""
    return re.sub(r"@(\w+)@\d+|(?<=\w)#-?\d{4,}(?=>)|(?<=RID)\(\d+\)", lambda found: found[1] or "", text)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def duration(seconds: float) -> str:
    """Spells a time to a tenth of its unit, or to an exact quarter, since people ask for such lengths."""
    if seconds < 90:
        return f"{round(seconds, 1 if seconds < 10 else 0):g} s"
    amount, unit = (seconds / 60, "min") if seconds < 5400 else (seconds / 3600, "h")
    return f"{round(amount, 2 if amount * 4 % 1 == 0 else 1):,g} {unit}"


def input_name(name: str) -> str:
    device, _, which = name.partition(":")
    return {"key": which, "mouse": f"{which} mouse button", "pad": f"pad button {which}"}.get(
        device, f"stick {which}"
    )


def coordinates(parts: Iterable[float]) -> str:
    return f"({', '.join(f'{part:.10g}' for part in parts)})"


def click_after(run: Run, pressed: float) -> Event[Click] | None:
    """Returns the click that a press made.

    A click is logged once it has had time to work, or at the next press if that comes sooner.
    """
    return next(iter(run.between(Click, pressed + UNDER_A_FRAME_S, pressed + CLICK_S + LATE_CLICK_S)), None)


def inputs_before(run: Run, t: float, count: int = 6) -> list[str]:
    """What was pressed in the last seconds before a moment."""
    recent = [event for event in run.latest(Input, t, count * 3) if event.t >= t - STEPS_WINDOW_S]
    ends = [event.t for event in recent[1:]] + [t]
    steps = [_step(run, event, end) for event, end in zip(recent, ends, strict=False) if event.data.hold]
    return steps[-count:]


def _step(run: Run, event: Event[Input], end: float) -> str:
    if event.data.hold == ["mouse:left"] and (
        clicks := run.between(Click, event.t + EARLIEST_CLICK_S, event.t + 1)
    ):
        return f"Click “{one_line(clicks[0].detail, 40)}”"
    names = " + ".join(map(input_name, event.data.hold))
    return f"Hold {names} for {end - event.t:.1f} s" if end - event.t >= LONGEST_TAP_S else f"Tap {names}"


def printable(text: str) -> str:
    """Blanks the control characters with which game text could steer a terminal or start a line."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
