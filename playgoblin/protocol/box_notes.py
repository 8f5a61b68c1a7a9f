"""What a report must say of a run's box: where it had a gap, and which addresses it refused."""

from collections.abc import Iterable
from typing import Any

from playgoblin.protocol.events import CallBlocked, Event, ProcessExit

MAX_LISTED = 20
LONGEST_ADDRESS = 200


def box_notes(events: Iterable[Event[Any]]) -> list[str]:
    notes, refused = [], set()
    for event in events:
        if type(event.data) is ProcessExit and event.data.box_gap:
            notes.append(event.data.box_gap)
        elif type(event.data) is CallBlocked and event.data.address:
            refused.add(event.data.address[:LONGEST_ADDRESS])
    if refused:
        more = f", and {len(refused) - MAX_LISTED} more" if len(refused) > MAX_LISTED else ""
        notes.append(
            f"The box refused {', '.join(sorted(refused)[:MAX_LISTED])}{more}. "
            "If the game needs files from there, list the host under [web] allow_hosts."
        )
    return notes
