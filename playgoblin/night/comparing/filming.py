"""Films both builds side by side around a parting, and marks in one picture what differs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from playgoblin.analysis.derived.screens import marked
from playgoblin.analysis.derived.words import one_line
from playgoblin.errors import GoblinError, StoppedError
from playgoblin.night.comparing.builds import Builds
from playgoblin.night.comparing.mismatch import Mismatch
from playgoblin.night.comparing.pair import Pair, Side, opened_pair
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
from playgoblin.proof.film import (
    ALARM,
    BACKGROUND,
    LEAST_FRAMES,
    OLD_COLOUR,
    STILL_AFTER_S,
    annotated,
    filmed,
    framed,
    save_clip,
    side_by_side,
)
from playgoblin.proof.pacing import FILM_STRIDE
from playgoblin.protocol.files import STILL
from playgoblin.protocol.messages import Fact
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import TAPE_FPS, Flags
from playgoblin.protocol.tape import to_frame

SHOTS_BEFORE, SHOTS_AFTER = 15, 20
"""A second and a half before the moment, and two seconds after it."""
MAX_BOXES, BOX_MARGIN_PX = 8, 5
MAX_CAPTION = 64
STILL_QUALITY = 90


def film(builds: Builds, parting: Parting, into: Path, is_time_up: Callable[[], bool]) -> None:
    """Leaves a clip and a picture in the folder, if there is a display and the builds part on film too."""
    if builds.display == "none" or is_time_up():
        return
    with suppress(GoblinError, StoppedError):
        with opened_pair(builds, parting.route, display=builds.display) as pair:
            is_shown = _roll(pair, parting, is_time_up)
        if is_shown and (shots := shots_of(pair)):
            into.mkdir(parents=True, exist_ok=True)
            _still(parting, shots).save(into / STILL, quality=STILL_QUALITY)
            if len(frames := _clip(pair, parting)) >= LEAST_FRAMES:
                save_clip(frames, into)


def _roll(pair: Pair, parting: Parting, is_time_up: Callable[[], bool]) -> bool:
    """Draws the frames around the moment, and says whether the builds parted. Drawing can change a play."""
    moment, sort = parting.frame, parting.mismatch.subject.sort
    drawn = range(moment - SHOTS_BEFORE * FILM_STRIDE, moment + SHOTS_AFTER * FILM_STRIDE + 1, FILM_STRIDE)
    is_shown = isinstance(parting, PictureParting)
    for frame in sorted(frame for frame in {*drawn, parting.last_frame} if frame > 0):
        if not is_shown and frame in (parting.last_frame, moment):
            is_shown = any(mismatch.subject.sort == sort for mismatch in pair.read_at(frame))
        if frame > moment and (not is_shown or is_time_up()):
            break
        if frame in drawn:
            draw_at(pair, frame)
    return is_shown


def _clip(pair: Pair, parting: Parting) -> list[Image.Image]:
    frames = sorted({*filmed(pair.old.plan.folder), *filmed(pair.new.plan.folder)})
    old_caption, new_caption = _captions(parting.mismatch)
    old = _panels(pair.old, frames, parting.frame, "Old", old_caption, OLD_COLOUR)
    new = _panels(pair.new, frames, parting.frame, "New", new_caption, ALARM)
    return [side_by_side(panels) for panels in zip(old, new, strict=True)]


def _panels(
    side: Side, frames: Sequence[int], moment: int, label: str, caption: str, colour: str
) -> Iterator[Image.Image]:
    """A build that has ended stays at its last picture."""
    run, paths = read_run(side.plan.folder), filmed(side.plan.folder)
    for frame in frames:
        shown = max((at for at in paths if at <= frame), default=min(paths))
        bar = (caption, colour) if frame >= moment else (label, BACKGROUND)
        yield annotated(run, shown / TAPE_FPS, paths[shown], *bar)


def _still(parting: Parting, by_frame: Mapping[int, Shots]) -> Image.Image:
    if isinstance(parting, PictureParting):
        shots, regions = parting.shots, regions_of(parting.pixels)
    else:
        shots, regions = _most_telling(by_frame, parting.frame)
    old_caption, new_caption = _captions(parting.mismatch)
    pixels = joined(regions) if regions else np.zeros_like(shots.differing)
    verdict = "What differs" if regions else "Nothing on screen shows it"
    return side_by_side(
        [
            framed(_boxed(shots.old, regions), old_caption, OLD_COLOUR),
            framed(_boxed(shots.new, regions), new_caption, ALARM),
            framed(marked(shots.new, pixels), verdict, BACKGROUND),
        ]
    )


def _most_telling(by_frame: Mapping[int, Shots], moment: int) -> tuple[Shots, list[Flags]]:
    """The frame nearest to just after the moment in which something differs that did not before it."""
    best = moment + to_frame(STILL_AFTER_S)
    nearest_first = sorted(by_frame, key=lambda frame: abs(frame - best))
    size = by_frame[nearest_first[0]].new.size
    differing = {frame: shots.differing for frame, shots in by_frame.items() if shots.new.size == size}
    # The builds may part anywhere between the last frame that was drawn and the moment.
    earlier = [pixels for frame, pixels in differing.items() if frame < moment - FILM_STRIDE]
    noise = widened(joined([np.zeros(size[::-1], bool), *earlier]))
    for frame in nearest_first:
        if frame >= moment and frame in differing and (regions := regions_of(differing[frame] & ~noise)):
            return by_frame[frame], regions
    return by_frame[nearest_first[0]], []


def _boxed(shot: Image.Image, regions: Sequence[Flags]) -> Image.Image:
    boxed, margin = shot.copy(), BOX_MARGIN_PX
    for left, top, right, bottom in map(box_of, regions[:MAX_BOXES]):
        box = (left - margin, top - margin, right + margin, bottom + margin)
        ImageDraw.Draw(boxed).rectangle(box, outline="#ff2a2a", width=2)
    return boxed


def _captions(mismatch: Mismatch) -> tuple[str, str]:
    return _caption("Old", mismatch, mismatch.old), _caption("New", mismatch, mismatch.new)


def _caption(label: str, mismatch: Mismatch, value: Fact) -> str:
    """Adds what no picture shows. A variable's text stays out, since no secret can be taken out of a clip."""
    kind, owner, aspect = mismatch.subject
    said = ""
    if kind == "ending" and value:
        said = "the game has ended"
    elif kind == "variable" and isinstance(value, int | float):
        said = f"{owner}.{aspect} = {str(value).lower() if isinstance(value, int) else format(value, 'g')}"
    elif kind == "sound" and isinstance(value, int | float):
        said = f"{owner.rpartition('/')[2]}, {aspect.replace('_', ' ')}: {value:g}"
    # The built-in font has little but ASCII.
    return (
        f"{label}:  {one_line(said, MAX_CAPTION).replace('…', '...')}" if said and said.isascii() else label
    )
