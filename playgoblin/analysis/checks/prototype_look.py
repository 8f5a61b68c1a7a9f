"""Something is still drawn with the engine's stand-in shape, material or texture."""

from collections.abc import Iterator

from playgoblin.analysis.checks._shared import in_scene
from playgoblin.analysis.checks.base import TAPE_SLACK_S, Check, ReplayPolicy, Sighting, recorded
from playgoblin.analysis.derived.aim import RUN_UP_M, Aim, approach_to, first_near
from playgoblin.analysis.derived.words import one_line, short_name
from playgoblin.config import Config
from playgoblin.protocol.events import Event, PrototypeLook
from playgoblin.protocol.run import Run

GREY_BOX_SHARE = 0.25
GREY_BOX_COUNT = 25
"""Where the writer does not say how much is drawn in all."""

_REASONS = {
    "basic_shape": "a built-in shape",
    "default_material": "the default material",
    "placeholder_texture": "a placeholder texture",
}


def find(run: Run, config: Config) -> Iterator[Sighting]:
    grey_boxes: dict[str, list[Event[PrototypeLook]]] = {}
    first_seen = {(event.scene, event.detail): event for event in reversed(run.of(PrototypeLook))}
    for event in reversed(first_seen.values()):
        look = event.data
        if look.total > (GREY_BOX_SHARE * look.drawn or GREY_BOX_COUNT):
            grey_boxes.setdefault(event.scene, []).append(event)
            continue
        yield Sighting(
            severity="low",
            title=f"“{one_line(short_name(event.detail), 60)}” still has its prototype look",
            detail=f"{event.detail} is drawn with {_REASONS.get(look.reason, 'a stand-in')}.",
            events=[event],
            position=event.pos,
            key=f"{event.scene}|{event.detail}",
            proven=True,
        )
    for scene, events in grey_boxes.items():
        yield Sighting(
            severity="low",
            title=f"Much has a prototype look {in_scene(scene)}",
            detail=f"{events[0].data.total} things are drawn with stand-ins. "
            "So many may be the game's style.",
            events=events[:10],
            key=scene,
        )


def _aim(run: Run, sighting: Sighting) -> Aim:
    """Aims a replay at where the player first came near the shape, which was logged well before that."""
    t = sighting.events[0].t
    t, place = first_near(run, t, sighting.position, (t, run.seconds), RUN_UP_M)
    return Aim(
        t=t, approach=approach_to(run, t, place), tape_end=t + TAPE_SLACK_S, sure_until=t - TAPE_SLACK_S
    )


CHECK = Check(
    "prototype_look",
    "Prototype look",
    find,
    (recorded("a scan of what is drawn", PrototypeLook),),
    replay=ReplayPolicy(aim=_aim),
)
