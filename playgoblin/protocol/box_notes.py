"""What a report must say of a run's box: where it had a gap, and which addresses it refused."""

from collections.abc import Iterable
from typing import Any

from playgoblin.protocol.events import CallBlocked, Event, ProcessExit, Timing

MAX_LISTED = 20
LONGEST_ADDRESS = 200
_TYPES = {kind.TYPE for kind in (ProcessExit, Timing, CallBlocked)}


def box_notes(events: Iterable[Event[Any]]) -> list[str]:
    notes, refused = [], set()
    for event in [event for event in events if event.type in _TYPES]:
        if isinstance(event.data, ProcessExit | Timing) and event.data.box_gap:
            notes.append(event.data.box_gap)
        elif isinstance(event.data, CallBlocked) and event.data.address:
            refused.add(event.data.address[:LONGEST_ADDRESS])
    if refused:
        more = f", and {len(refused) - MAX_LISTED} more" if len(refused) > MAX_LISTED else ""
        notes.append(
            f"The box refused {', '.join(sorted(refused)[:MAX_LISTED])}{more}. "
            "If the game needs files from there, list the host under [web] allow_hosts."
        )
    return notes
