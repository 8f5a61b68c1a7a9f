"""Pictures of both builds at one frame, and where they differ."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from playgoblin.analysis.derived.screens import changed
from playgoblin.night.comparing.pair import Pair, Side
from playgoblin.night.comparing.scanning import Parting
from playgoblin.proof.film import filmed
from playgoblin.protocol.messages import FilmFrame, LinkClosedError
from playgoblin.protocol.pictures import PictureError, open_picture
from playgoblin.protocol.run import Flags

TOLERANCE = 10
"""Of 255, in any channel. Both builds are drawn by one driver, so it is less than for an approved screen."""
LEAST_PIXELS = 6
NOISE_MARGIN_PX = 16
"""JPEG spreads a change over a block of that size."""
JOINED_WITHIN_PX = 6
LEAST_LIKENESS = 0.8
"""The share of a difference's pixels that must look the same again, in each build."""


class Shots(NamedTuple):
    old: Image.Image
    """Scaled to the other's size."""
    new: Image.Image

    @property
    def differing(self) -> Flags:
        return changed(self.old, self.new, TOLERANCE)

    def unlike(self, other: "Shots") -> Flags:
        """Flags the pixels in which either build looks otherwise than in another play."""
        return changed(other.old, self.old, TOLERANCE) | changed(other.new, self.new, TOLERANCE)


@dataclass(kw_only=True, eq=False)
class PictureParting(Parting):
    shots: Shots
    pixels: Flags
    """Those that its cause makes differ."""

    def is_shown_by(self, shots: Shots) -> bool:
        if shots.new.size != self.shots.new.size:
            return False
        alike = shots.differing & ~self.shots.unlike(shots)
        return bool(alike[self.pixels].mean() >= LEAST_LIKENESS)


def draw_at(pair: Pair, frame: int) -> None:
    """Plays on to that frame, and has each build that is still running draw it."""

    def draw(side: Side) -> None:
        with suppress(LinkClosedError):
            side.play_to(frame)
            side.game.ask(FilmFrame())

    pair.both(draw)


def shots_of(pair: Pair) -> dict[int, Shots]:
    """Gives the frames that both have drawn, once the pair has been closed."""
    old, new = filmed(pair.old.plan.folder), filmed(pair.new.plan.folder)
    opened = {frame: open_shots(old[frame], new[frame]) for frame in new if frame in old}
    return {frame: shots for frame, shots in opened.items() if shots}


def open_shots(old: Path, new: Path) -> Shots | None:
    try:
        picture = open_picture(new)
        return Shots(open_picture(old).resize(picture.size), picture)
    except PictureError:
        return None


def widened(pixels: Flags, margin_px: int = NOISE_MARGIN_PX) -> Flags:
    from scipy import ndimage

    wider: Flags = ndimage.maximum_filter(pixels, size=2 * margin_px + 1)
    return wider


def regions_of(pixels: Flags) -> list[Flags]:
    """Splits flagged pixels into groups that lie apart, the largest first. Specks are left out."""
    from scipy import ndimage

    labels, _ = ndimage.label(widened(pixels, JOINED_WITHIN_PX))
    sizes = np.bincount(labels[pixels])
    return [pixels & (labels == label) for label in np.argsort(-sizes) if sizes[label] >= LEAST_PIXELS]


def joined(regions: Sequence[Flags]) -> Flags:
    pixels: Flags = np.logical_or.reduce(regions)
    return pixels


def box_of(pixels: Flags) -> tuple[int, int, int, int]:
    """Left, top, right and bottom. The last two lie just outside."""
    rows, columns = np.flatnonzero(pixels.any(axis=1)), np.flatnonzero(pixels.any(axis=0))
    return int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1
