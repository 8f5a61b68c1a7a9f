"""The date at which a run that starts from a save is launched. It is later than any in the save."""

import math
from pathlib import Path

from playgoblin.protocol.files import SAVE, read_own_json

CLOCK_NOTE = ".playgoblin-clock.json"
FIRST_LAUNCH_S = 1_800_000_000
"""The unix time of a launch with no save, as in the Godot writer's `calendar.gd`."""
DAY_S = 86_400
_FURTHEST_TIME_ZONE_S = 14 * 3600


def date_save(save: Path, original: Path) -> None:
    """Notes the date in a run's copy of a save, so that its replays have the same."""
    if read_own_json(save, CLOCK_NOTE, int) is None:
        written = max((path.stat().st_mtime for path in original.rglob("*") if path.is_file()), default=0)
        days = math.ceil((written + _FURTHEST_TIME_ZONE_S - FIRST_LAUNCH_S) / DAY_S)
        (save / CLOCK_NOTE).write_text(str(FIRST_LAUNCH_S + max(days, 1) * DAY_S), encoding="utf-8")


def date_next_launch(left: Path, run: Path) -> None:
    """Notes the next day in the saves that a run has left."""
    launched = read_own_json(run / SAVE, CLOCK_NOTE, int) or FIRST_LAUNCH_S
    (left / CLOCK_NOTE).write_text(str(launched + DAY_S), encoding="utf-8")
