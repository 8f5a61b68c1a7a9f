"""The game logged an exception or an error."""

import re
from collections.abc import Iterator

from playgoblin.analysis.checks.base import Check, ReplayPolicy, Sighting, recorded
from playgoblin.analysis.derived.blocked_calls import follows_a_blocked_call
from playgoblin.analysis.derived.errors import (
    errors_from,
    games_own_frames,
    missing_file,
    normalise,
    scene_being_loaded,
    without_echoes,
)
from playgoblin.analysis.derived.words import one_line
from playgoblin.config import Config
from playgoblin.protocol.events import Error, Event, ProcessExit
from playgoblin.protocol.excerpts import read_excerpts
from playgoblin.protocol.run import Run

_QUOTED = re.compile(r"'[^']*'")
_NODE_PATH = re.compile(r"""/root/[^\s"')]*""")
_BLOCKED = "It follows a network call that the bot blocked. `[run] network = true` lets the game out."


def find(run: Run, config: Config) -> Iterator[Sighting]:
    same: dict[tuple[str, str, str, int], list[Event[Error]]] = {}
    crashed = any(end.data.cause == "crash" for end in run.of(ProcessExit))
    for event in without_echoes(errors_from(run, "game", config.ignore.messages)):
        if crashed and event.detail.startswith("FATAL: "):
            continue  # The crash's own last words, which are its evidence.
        error = event.data
        same.setdefault((normalise(event.detail), error.file, error.function, error.line), []).append(event)
    excerpts = read_excerpts(run.folder) if same else {}
    # The engine often logs why a value is null, just before the statement that uses it throws.
    thrown = {
        (event.t, file, line): _statement(event, message)
        for (message, file, _, line), events in same.items()
        for event in events
        if event.data.kind == "exception" and file.startswith("res://")
    }
    for (message, file, function, line), events in same.items():
        first = events[0]
        led_to = thrown.get((first.t, file, line), "") * (first.data.kind == "error")
        place = ", in ".join(filter(None, [f"{file}:{line}" if file else "", function]))
        title = one_line(first.detail.partition("\n")[0]) or "An error with no message"
        detail = [first.detail] if first.detail != title else []
        if place:
            detail.append(f"At {place}.")
        loading = scene_being_loaded(run, first)
        # Once without a blocked call shows that the fault is the game's own.
        is_proven = not all(follows_a_blocked_call(run, event) for event in events)
        detail += [] if is_proven else [_BLOCKED]
        yield Sighting(
            severity="critical" if first.data.kind == "exception" else "high",
            title=title,
            detail="\n".join(detail) or "The log does not say where in the code.",
            events=events[:3],
            position=None if loading else first.pos,
            scene=loading,
            cause=missing_file(first) or _statement(first, message),
            follows_from=[f"{file}:{line}", led_to],
            key=f"{message}|{file}|{function}",
            variant=str(line),
            proven=is_proven,
            count=sum(event.data.count for event in events),
            stack=games_own_frames(first.data.stack),
            source=excerpts.get(f"{file}:{line}"),
        )


def _statement(event: Event[Error], message: str) -> str:
    """One statement that fails for several keys or nodes is one fault. A logger's line reports many."""
    error = event.data
    if error.kind == "exception" and error.file.startswith("res://"):
        return f"{error.file}:{error.line}|{_QUOTED.sub('', message)}"
    without_nodes = _NODE_PATH.sub("", message)
    return f"{error.file}:{error.line}|{without_nodes}" * bool(error.file and without_nodes != message)


REPLAY = ReplayPolicy(stands_on_its_log=True)
CHECK = Check(
    "exception", "Exceptions and errors", find, (recorded("the game's error log", Error),), replay=REPLAY
)
