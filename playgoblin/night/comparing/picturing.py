"""Looks for the differences that only pictures show, such as a shader's, where an edit has shown no other."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from playgoblin.errors import GoblinError, StoppedError
from playgoblin.night.comparing.blame import Blame
from playgoblin.night.comparing.builds import Builds
from playgoblin.night.comparing.confirming import LINGER_FRAMES, PLAYS_OTHERWISE
from playgoblin.night.comparing.edits import Edit
from playgoblin.night.comparing.mismatch import Mismatch, Subject
from playgoblin.night.comparing.pair import opened_pair
from playgoblin.night.comparing.route import Route
from playgoblin.night.comparing.scanning import Parting
from playgoblin.night.comparing.shots import (
    PictureParting,
    Shots,
    box_of,
    draw_at,
    joined,
    regions_of,
    shots_of,
    widened,
)
from playgoblin.night.comparing.sittings import Sitting, Sittings, Suspect, may_come
from playgoblin.protocol.messages import Find, LinkClosedError
from playgoblin.protocol.run import Flags
from playgoblin.session.session import Session

MAX_ROUTES = 3
MAX_SOUGHT_NAMES = 24
LASTING_NOISE_SHARE = 0.25
"""Noise on less of the screen is left out of its scene's other frames too. On more, it may be a fade."""
ALL_OVER_SHARE = 0.6
"""Of the screen's width and of its height."""
PLACES = (
    ("top left", "top", "top right"),
    ("left", "middle", "right"),
    ("bottom left", "bottom", "bottom right"),
)

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the screen."""


@dataclass
class _Drawn:
    """A frame in which the builds have looked different in each play so far."""

    sitting: Sitting
    shots: Shots
    pixels: Flags
    boxes: dict[str, Box] = field(default_factory=dict)
    """Where the suspects' things are, by their paths."""


def picture_partings(
    builds: Builds,
    routes: Sequence[Route],
    explained: Collection[Hashable],
    noise: Collection[Subject],
    is_time_up: Callable[[], bool],
) -> dict[Hashable, Parting]:
    """Gives partings by their causes, of which none is `explained`."""
    found: dict[Hashable, Parting] = {}
    waiting: set[Edit | None] = {
        edit for edit in builds.edits.listed if not (edit.is_only_renamed or edit.place in explained)
    }
    sittings = Sittings(builds.edits, noise, waiting if builds.edits.are_known else {None})
    with suppress(GoblinError, StoppedError):
        for route in _best_routes(routes, sittings) if builds.display != "none" else ():
            if is_time_up():
                break
            for parting in _along(builds, route, sittings, is_time_up):
                if parting.cause not in explained:
                    found.setdefault(parting.cause, parting)
            sittings.waiting = {edit for edit in sittings.waiting if not (edit and edit.place in found)}
    return found


def _best_routes(routes: Sequence[Route], sittings: Sittings) -> Iterator[Route]:
    """Each is the soonest to the most edits that are still waiting, or else comes to the most new scenes."""
    left = list(routes)
    for turn in range(MAX_ROUTES):
        left = [route for route in left if any(may_come(edit, route) for edit in sittings.waiting)]
        if not left:
            return
        left.sort(key=lambda route: _promise(route, sittings))
        if turn and not any(_promise(left[-1], sittings)[:2]):
            return
        yield left.pop()


def _promise(route: Route, sittings: Sittings) -> tuple[int, int, int, int]:
    scenes = {scene for scene, _ in route.tape.path.values()}
    arrivals = [frame for frame in map(route.arrival_at, filter(None, sittings.waiting)) if frame is not None]
    is_any_unplaced = any(edit is None or not edit.new_blocks for edit in sittings.waiting)
    new_scenes = len(scenes - sittings.scenes) if is_any_unplaced else 0
    if len(arrivals) == len(sittings.waiting):
        new_scenes = 0
    return len(arrivals), new_scenes, -max(arrivals, default=0), len(route.first_ran)


def _along(
    builds: Builds, route: Route, planner: Sittings, is_time_up: Callable[[], bool]
) -> Iterator[PictureParting]:
    with opened_pair(builds, route, display=builds.display) as pair:
        sittings = planner.along(pair, route, is_time_up)
    first = shots_of(pair)
    drawn = [_Drawn(one, shots, shots.differing) for one in sittings if (shots := first.get(one.frame))]
    folder = pair.new.plan.folder
    for _ in range(PLAYS_OTHERWISE - 1):
        if drawn := [one for one in drawn if regions_of(one.pixels)]:
            again, folder = _draw_again(builds, route, sittings, drawn)
            drawn = _without_noise(drawn, sittings, first, again)
    has_parted = False
    for one in drawn:
        for suspect, thing, pixels in _causes(one, is_alone=one.sitting.is_clean and not has_parted):
            has_parted = True
            yield _parting(route, one, suspect, thing, pixels, folder)


def _draw_again(
    builds: Builds, route: Route, sittings: Sequence[Sitting], drawn: Sequence[_Drawn]
) -> tuple[dict[int, Shots], Path]:
    """Draws the frames between too, since drawing can change a play, and noise may show only in those."""
    by_frame = {one.sitting.frame: one for one in drawn}
    with opened_pair(builds, route, display=builds.display) as pair, suppress(LinkClosedError):
        for frame in (sitting.frame for sitting in sittings if sitting.frame <= max(by_frame)):
            draw_at(pair, frame)
            if (one := by_frame.get(frame)) and not one.boxes:
                one.boxes = _boxes(pair.new.game, one.sitting.suspects)
        pair.new.play_to(max(by_frame) + LINGER_FRAMES)
    return shots_of(pair), pair.new.plan.folder


def _without_noise(
    drawn: Sequence[_Drawn],
    sittings: Sequence[Sitting],
    first: Mapping[int, Shots],
    again: Mapping[int, Shots],
) -> list[_Drawn]:
    noise = {frame: widened(shots.unlike(again[frame])) for frame, shots in first.items() if frame in again}
    lasting = [
        (sitting.scene, pixels)
        for sitting in sittings
        if (pixels := noise.get(sitting.frame)) is not None and pixels.mean() < LASTING_NOISE_SHARE
    ]
    kept = [one for one in drawn if one.sitting.frame in noise]
    for one in kept:
        here = [pixels for scene, pixels in lasting if scene == one.sitting.scene]
        alike = [pixels for pixels in here if pixels.shape == one.pixels.shape]
        one.pixels &= ~joined([noise[one.sitting.frame], *alike])
    return kept


def _boxes(game: Session, suspects: Sequence[Suspect]) -> dict[str, Box]:
    width, height = game.screen().size
    painted_first = sorted(suspects, key=lambda suspect: not suspect.paints)
    names = dict.fromkeys(path.rpartition("/")[2] for suspect in painted_first for path in suspect.things)
    boxes = {}
    for name in list(names)[:MAX_SOUGHT_NAMES] if width and height else ():
        for match in game.ask(Find("".join(name.lower().replace("_", "").split()))).matches:
            if match.rect:
                x, y, across, down = match.rect
                boxes[match.path] = (x / width, y / height, (x + across) / width, (y + down) / height)
    return boxes


def _causes(drawn: _Drawn, *, is_alone: bool) -> Iterator[tuple[Suspect | None, str, Flags]]:
    """Gives each cause, with the thing that it shows on, if that is known, and its pixels.

    Unless nothing else has differed, only a changed image or material counts, on a thing that has it.
    """
    regions, suspects = regions_of(drawn.pixels), drawn.sitting.suspects
    has_paint_differed = False
    for suspect in suspects:
        on_things = [region for region in regions if suspect.paints and _thing_at(drawn, suspect, region)]
        if on_things:
            has_paint_differed = True
            yield suspect, _thing_at(drawn, suspect, on_things[0]), joined(on_things)
    if regions and is_alone and not has_paint_differed:

        def likelihood(suspect: Suspect) -> tuple[bool, bool, bool, int]:
            is_there = bool(_thing_at(drawn, suspect, regions[0]))
            return is_there, suspect.paints, bool(suspect.things), suspect.since

        best = max(suspects, key=likelihood, default=None)
        yield best, _thing_at(drawn, best, regions[0]) if best else "", joined(regions)


def _thing_at(drawn: _Drawn, suspect: Suspect, region: Flags) -> str:
    """Of the suspect's things, the one whose box is most like the region's, if any touches it."""
    height, width = region.shape
    left, top, right, bottom = np.divide(box_of(region), (width, height, width, height))

    def overlap(path: str) -> float:
        x, y, end_x, end_y = drawn.boxes.get(path, (0, 0, 0, 0))
        shared = max(0, min(right, end_x) - max(left, x)) * max(0, min(bottom, end_y) - max(top, y))
        return float(shared / ((right - left) * (bottom - top) + (end_x - x) * (end_y - y) - shared))

    return max((path for path in suspect.things if overlap(path) > 0), key=overlap, default="")


def _parting(
    route: Route, drawn: _Drawn, suspect: Suspect | None, thing: str, pixels: Flags, folder: Path
) -> PictureParting:
    sitting, shots, edit = drawn.sitting, drawn.shots, suspect.edit if suspect else None
    mismatch = Mismatch(
        Subject("picture", thing or (edit.file if edit else sitting.scene), _place_of(pixels)),
        _colour_of(shots.old, pixels),
        _colour_of(shots.new, pixels),
        text=f"{pixels.mean():.0%}" if pixels.mean() >= 0.01 else "under 1%",
    )
    blames = [Blame(mismatch, edit, is_tied=bool(thing))]
    frame = sitting.frame
    return PictureParting(
        route, frame - 1, frame, blames, sitting.scene, folder=folder, shots=shots, pixels=pixels
    )


def _place_of(pixels: Flags) -> str:
    (height, width), (left, top, right, bottom) = pixels.shape, box_of(pixels)
    if min((right - left) / width, (bottom - top) / height) >= ALL_OVER_SHARE:
        return "all over"
    return PLACES[3 * (top + bottom) // (2 * height)][3 * (left + right) // (2 * width)]


def _colour_of(shot: Image.Image, pixels: Flags) -> str:
    return "#" + bytes(np.asarray(shot)[pixels].mean(axis=0).round().astype(np.uint8)).hex()
