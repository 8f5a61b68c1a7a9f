"""Tells which errors follow from a network call that the bot really blocked."""

import re

from playgoblin.analysis.derived.causes import Thrown
from playgoblin.analysis.derived.errors import ONE_FRAME_S
from playgoblin.protocol.events import CallBlocked, Error, Event, ProcessExit
from playgoblin.protocol.run import Run

FOLLOWS_WITHIN_S = 0.055
"""Three frames."""
NOWHERE = "blocked..invalid"
"""The writers send a call there to cut it, so only a blocked call can bring this name into a message."""
_NETWORK_LIBRARY = re.compile(r"(at )?(System\.Net|UnityEngine\.Networking)\.")


def following_blocked_calls(run: Run, errors: list[Thrown]) -> set[Thrown]:
    """Returns the errors that always follow a blocked call. One that came without is the game's fault."""
    following: set[Thrown] = set()
    for thrown in errors:
        if thrown.cause in following or all(_follows(run, thrown, event) for event in thrown.events):
            following.add(thrown)
    return following


def _follows(run: Run, thrown: Thrown, error: Event[Error]) -> bool:
    if NOWHERE in error.detail or _is_raised_by_the_call(run, error):
        return True
    # The game may hear of the failure just before the writer does.
    if not run.latest(CallBlocked, error.t + ONE_FRAME_S, 1):
        return False
    if thrown.trace:
        return thrown.trace.on_network
    calls = run.between(CallBlocked, error.t - FOLLOWS_WITHIN_S, error.t)
    return any(call.seq < error.seq for call in calls) or _is_in_net_code(run, error)


def _is_raised_by_the_call(run: Run, error: Event[Error]) -> bool:
    """Whether the engine's network client raised the error.

    Where the system keeps a game in, its writer may not see the call.
    """
    is_the_clients = any(map(_NETWORK_LIBRARY.match, error.data.stack[:1])) or (
        run.start.engine == "unreal" and error.detail.startswith("LogHttp:")
    )
    return is_the_clients and any(end.data.offline for end in run.of(ProcessExit))


def _is_in_net_code(run: Run, error: Event[Error]) -> bool:
    """Whether a function that looks at a socket logged the error on purpose."""
    place = (error.data.file, error.data.function)
    return error.data.kind == "error" and any(
        (function.script, function.name) == place and "network" in function.uses
        for function in (run.code.functions if run.code else ())
    )
