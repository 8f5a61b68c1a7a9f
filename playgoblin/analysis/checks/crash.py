"""The game's process died, or its log just stops."""

import re
from collections.abc import Iterator
from functools import partial

from playgoblin.analysis.checks._shared import (
    in_scene,
)
from playgoblin.analysis.checks.base import Check, ReplayPolicy, Sighting, where_it_showed
from playgoblin.analysis.derived.errors import games_own_frames
from playgoblin.config import Config
from playgoblin.protocol.events import Error, ProcessExit, RunEnd, SetupError
from playgoblin.protocol.run import Run

SIGNALS_FROM_OUTSIDE = (-9, -15)
"""SIGKILL and SIGTERM."""
AFTERMATH_S = 1.2
_SCRIPT_FRAME = re.compile(r"\s+\[\d+\] (\S+ \(res://.+:\d+\))")
_DOUBT = "Unless replays repeat that, something else may have ended it, such as a lack of memory."


def find(run: Run, config: Config) -> Iterator[Sighting]:
    last_errors = run.between(Error, run.seconds - 2, run.seconds)[-3:]
    position = run.position_at(run.seconds)
    faults = run.between(SetupError, run.seconds - AFTERMATH_S, run.seconds)
    risks = [event.detail for event in faults if event.data.may_crash]
    for event in run.of(ProcessExit):
        if event.data.cause == "crash":
            doubt = _DOUBT if event.data.code in (0, *SIGNALS_FROM_OUTSIDE) else ""
            if risks:
                doubt = f"That may follow from the bot's set-up: {risks[-1]}"
            stack = _script_stack(event.data.log)
            place = f"It was running {stack[0]}." if stack else ""
            # One line crashes wherever the player stands, and not every crash lives to print its stack.
            ending = f"crash with code {event.data.code} in {event.scene}"
            yield Sighting(
                severity="critical",
                title=f"The game crashed {in_scene(event.scene)}",
                detail=" ".join(
                    filter(None, (f"Its process ended with code {event.data.code}.", place, doubt))
                ),
                stack=stack,
                events=[event, *last_errors],
                position=position,
                radius_m=6,
                proven=not doubt,
                proven_by_replays=event.data.code in SIGNALS_FROM_OUTSIDE and not risks,
                log=event.data.log,
                cause=f"crash in {stack[0]}" if stack else "",
                other_causes=[ending] if stack else [],
                follows_from=[] if stack or position else [ending],
            )
    if not run.of(ProcessExit) and not run.of(RunEnd):
        yield Sighting(
            severity="critical",
            title=f"The run ended abruptly {in_scene(run.last_event.scene)}",
            detail="The log just stops. A crash does that, but so do Ctrl-C and a cancelled job.",
            events=[run.last_event, *(error for error in last_errors if error.seq != run.last_event.seq)],
            position=position,
            key=f"abrupt end|{run.last_event.scene}",
        )


def _script_stack(log: list[str]) -> list[str]:
    """Returns the log's last GDScript stack, which is the crash handler's.

    An earlier error's is of no use.
    """
    last = max(
        (number for number, line in enumerate(log) if line.startswith("GDScript backtrace")), default=None
    )
    frames = map(_SCRIPT_FRAME.fullmatch, [] if last is None else log[last + 1 :])
    return games_own_frames([frame[1] for frame in frames if frame])


REPLAY = ReplayPolicy(aim=partial(where_it_showed, run_on_s=2), linger_s=2, stands_on_its_log=True)
CHECK = Check("crash", "Crashes", find, replay=REPLAY)
