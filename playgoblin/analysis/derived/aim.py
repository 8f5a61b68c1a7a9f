"""Where a replay goes to meet a fault again, and what it does there."""

from dataclasses import dataclass

import numpy as np

from playgoblin.protocol.events import Data, Input, Learned, Vec
from playgoblin.protocol.run import Ints, Run

RUN_UP_M = 1.5
RUN_UP_S = 6.0
PRESSES_WITHIN_S = 1.5
BETWEEN_SAMPLES_S = 0.25
"""The player may have set off this long before the sample that shows it."""


@dataclass(frozen=True)
class Approach:
    """The last few metres to a place. Its points are the player's origin, in protocol coordinates."""

    start: Vec
    set_off: float
    """When the player left the start."""
    place: Vec
    onward: Vec
    """Where the player was heading: some point beyond the place."""
    presses: tuple[str, ...]
    """What was pressed on the way, besides moving."""
    airborne: bool


@dataclass(frozen=True, kw_only=True)
class Aim:
    probe: str = "wait"
    """The name of the file in playgoblin/pilot/probes that takes over at the place."""
    t: float
    """When the fault shows in its run."""
    approach: Approach | None
    tape_end: float
    sure_until: float
    """Up to then, a build that has mended the fault must still follow the tape."""
    subject: str = ""
    """The button to click, or the action to try."""
    room_m: float = 0
    """How wide the trap is."""
    is_tested: bool = False
    """The probe puts the fault to a test, where others only wait for it to happen."""
    logs_verdict: bool = False
    """The evidence is that test's result, which holds again if the tape repeats the test exactly."""
    test: Data | None = None
    """What the run logged of a test that the probe is to repeat."""


def approach_to(
    run: Run, t: float, place: Vec | None, *, from_a_rim: bool = False, onward: Vec | None = None
) -> Approach | None:
    track, rows = run.track, _rows(run, t - RUN_UP_S, t, t)
    if place is None or not len(rows):
        return None
    stood = rows[track.grounded[rows]]
    far = stood[np.linalg.norm(track.xyz[stood] - place, axis=1) >= RUN_UP_M]
    rim = far[abs(track.xyz[far, 1] - place[1]) > 1]
    # A pit's own floor is not there in a build that has mended it.
    far = rim if from_a_rim and len(rim) else far
    row = int(far[-1] if len(far) else stood[0] if len(stood) else rows[0])
    start, set_off = track.point(row), float(track.t[row])
    x, y, z = (2 * end - begin for begin, end in zip(start, place, strict=True))
    moves = {name for event in run.of(Learned) for name in event.data.moves.values()}
    inputs = run.between(Input, max(set_off, t - PRESSES_WITHIN_S) - BETWEEN_SAMPLES_S, t)
    presses = tuple(dict.fromkeys(name for event in inputs for name in event.data.hold if name not in moves))
    return Approach(start, set_off, place, onward or (x, y, z), presses, not track.grounded[rows[-1]])


def first_near(
    run: Run, t: float, place: Vec | None, span: tuple[float, float], slack_m: float
) -> tuple[float, Vec | None]:
    """When and where in that span the player first came about as near to a place as it ever did."""
    if place is None or not len(rows := _rows(run, *span, t)):
        return t, place
    distances = np.linalg.norm(run.track.xyz[rows] - place, axis=1)
    row = int(rows[np.argmax(distances <= distances.min() + slack_m)])
    return float(run.track.t[row]), run.track.point(row)


def _rows(run: Run, start: float, end: float, t: float) -> Ints:
    """Returns the track's rows in that span, in the scene as it was loaded at `t`."""
    span = run.track.span(start, end)
    rows: Ints = span.start + np.flatnonzero(run.track.visit[span] == run.visit_at(t))
    return rows
