"""The player could move about, but could not leave a small part of the level."""

from collections.abc import Iterator

from playgoblin.analysis.checks._shared import (
    WEDGED_ROOM_M,
    aim_at_escape,
    escape_detail,
    failed_escapes,
    in_scene,
)
from playgoblin.analysis.checks.base import Check, Need, ReplayPolicy, Sighting
from playgoblin.config import Config
from playgoblin.protocol.events import Escape, Trapped
from playgoblin.protocol.run import Run


def find(run: Run, config: Config) -> Iterator[Sighting]:
    for escape in failed_escapes(run):
        if escape.data.room_m >= WEDGED_ROOM_M:
            yield Sighting(
                severity="high",
                title=f"Trapped with no way out {in_scene(escape.scene)}",
                detail=f"There is about {escape.data.room_m:.0f} m of room. {escape_detail(escape.data)}",
                events=[escape],
                position=escape.pos,
                began=escape.data.since,
                radius_m=escape.data.room_m,
                proven=escape.data.exhausted,
            )
    for event in run.of(Trapped):
        yield Sighting(
            severity="high",
            title=f"Trapped {in_scene(event.scene)}",
            detail=f"{event.detail or 'Most of the level was out of reach'}. No way out was tried.",
            events=[event],
            position=event.pos or run.position_at(event.t),
            proven_by_repeats=config.checks.stuck_min_occurrences if run.start.protocol == 1 else 0,
        )


def _was_tested(run: Run) -> bool:
    return run.records(Trapped) or run.records(Escape) or (run.start.source == "pilot" and len(run.track) > 0)


CHECK = Check(
    "trapped",
    "Traps",
    find,
    (Need("a player steered by the pilot", _was_tested),),
    replay=ReplayPolicy(aim=aim_at_escape),
)
