"""Says where the player is and went, as a tester would."""

import math
import re

from playgoblin.analysis.derived.space import Axes
from playgoblin.analysis.derived.words import coordinates, one_line, short_name, without_instance_ids
from playgoblin.protocol.events import Contact, Vec
from playgoblin.protocol.run import UNDER_A_FRAME_S, Run

MOVED_M = 0.5
BESIDE_M = 1.5
FIRST_SAMPLE_S = 0.3
CONTACTS_LOOKED_AT = 8

_COMPASS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")
_WORD = re.compile(r"[^\W\d_][^\W\dA-Z_]+|[A-Z]+(?![a-z])|\d+")
# What every level is made of names no place in it.
_SCENERY = re.compile(
    r"static|rigid|character|collision|tile|grid ?map|floor|ground|terrain|csg|mesh|layer|[23] d\b"
)


def scene_title(scene: str) -> str:
    """Names a scene in words: Dungeon 2, for res://levels/dungeon_2.tscn."""
    return one_line(" ".join(_WORD.findall(short_name(scene).partition(".")[0])).title() or scene, 40)


def setting_out_from(run: Run, t: float) -> Vec | None:
    """Returns where a walk began. A player's first position is logged a frame after its first step."""
    is_same_visit = run.visit_at(t + FIRST_SAMPLE_S) == run.visit_at(t)
    return run.position_at(t) or (run.position_at(t + FIRST_SAMPLE_S) if is_same_visit else None)


def landmark(run: Run, t: float) -> str:
    """What the player last touched, if it is still beside that."""
    here = run.position_at(t)
    for contact in reversed(run.latest(Contact, t, CONTACTS_LOOKED_AT)):
        name = " ".join(_WORD.findall(without_instance_ids(short_name(contact.detail)))).lower()
        is_beside = here and contact.pos and math.dist(here, contact.pos) <= BESIDE_M
        if is_beside and run.visit_at(contact.t) == run.visit_at(t) and not _SCENERY.search(name):
            return one_line(name.rstrip("0123456789 "), 40)
    return ""


def journey(run: Run, began: float, ended: float) -> str:
    """Tells in words where the player went. Empty if it got nowhere."""
    visit = run.visit_at(began)
    scene, following = run.visits[visit].scene, run.visits[visit + 1 : run.visit_at(ended) + 1]
    last = following[0].t - UNDER_A_FRAME_S if following else ended
    start, end = setting_out_from(run, began), run.position_at(last)
    if not (start and end) or (math.dist(start, end) < MOVED_M and not following):
        return ""
    axes, thing = Axes.of(run, scene), landmark(run, last)
    way = f"Go {_direction(axes, start, end)}"
    if following and following[0].scene != scene:
        by = f", by the {thing}," if thing else ""
        return f"{way}{by} to {scene_title(following[0].scene)}"
    place = coordinates(axes.to_engine(end))
    if thing:
        place = f"the {thing} at {place}"
    reload = ", until the level starts again" if following else ""
    return f"{way} to {place}{reload}"


def _direction(axes: Axes, start: Vec, end: Vec) -> str:
    """Names the direction from one point to another. North is up on the report's map."""
    right, up, back = (after - before for before, after in zip(start, end, strict=True))
    if axes.view == "side":
        along = "right" if right > 0 else "left"
        return along if abs(right) >= abs(up) else "up" if up > 0 else "down"
    north = up if axes.view == "top" else -back if axes.z_towards_viewer or axes.z_up else back
    return _COMPASS[round(math.atan2(north, right) / (math.pi / 4)) % 8]
