"""Decodes each picture of a run once, and keeps the few numbers that the checks need."""

import re
import stat
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np
from PIL import Image

from playgoblin.protocol.files import PICTURES
from playgoblin.protocol.problems import Problems
from playgoblin.protocol.timeline import LEVEL_CHANGE_STEP_S

MAX_PICTURE_BYTES = 32 << 20
MAX_PICTURE_PIXELS = 36_000_000
THUMBNAIL_WIDTH = 80
MAGENTA_LEAST, MAGENTA_MOST_GREEN = 215, 50
"""Engines draw a missing material in pure magenta; pinks and purples have more green or less blue."""

PICTURE_NAME = re.compile(r"(?:f(\d{1,9}))?.*_t(-?\d{1,9}(?:[.,]\d+)?)\.(?:png|jpe?g)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Screenshot:
    name: str
    t: float
    magenta_percent: float
    spread: int
    """The widest range of a colour channel, from 0 for one flat colour to 255."""
    brightness: int
    purple_percent: float = 0.0
    """Other shades of magenta's hue. Only measured beside magenta."""


class PictureError(Exception):
    pass


def read_pictures(folder: Path, clock_offsets: Sequence[float], problems: Problems) -> list[Screenshot]:
    """Reads and measures a run's pictures.

    `clock_offsets` has the seconds to add before the clock's first step back, and after each.
    """
    pictures: list[Screenshot] = []
    stretch, previous = 0, -np.inf
    for name, t in list_pictures(folder, problems):
        if t < previous - LEVEL_CHANGE_STEP_S:
            stretch = min(stretch + 1, len(clock_offsets) - 1)
        previous = t
        try:
            pictures.append(measure(folder / PICTURES, name, t + clock_offsets[stretch]))
        except PictureError as error:
            problems.add(f"skipped a picture that {error}", name)
    return sorted(pictures, key=lambda picture: picture.t)


def list_pictures(folder: Path, problems: Problems) -> list[tuple[str, float]]:
    """Lists the pictures' names and times, in the order of taking."""
    frames = folder / PICTURES
    if frames.is_symlink():
        problems.add("skipped a link", PICTURES)
        return []
    named = []
    for path in sorted(frames.iterdir()) if frames.is_dir() else []:
        if path.name.startswith("."):
            continue
        if path.name.isprintable() and (match := PICTURE_NAME.fullmatch(path.name)):
            named.append((int(match[1] or 0), float(match[2].replace(",", ".")), path.name))
        elif path.suffix.lower() in (".png", ".jpg", ".jpeg"):
            problems.add("skipped a picture with no time in its name", ascii(path.name))
    return [(name, t) for _, t, name in sorted(named)]


def open_picture(path: Path, width: int | None = None) -> Image.Image:
    """Opens a picture, reduced to about `width` if that is given."""
    try:
        return _decode(path, width)
    except Image.DecompressionBombError:
        raise PictureError("has more than 36 million pixels") from None
    except (OSError, SyntaxError, ValueError):
        raise PictureError("is half-written or damaged") from None


def measure(frames: Path, name: str, t: float) -> Screenshot:
    thumbnail = open_picture(frames / name, THUMBNAIL_WIDTH)
    extremes = cast(Sequence[tuple[int, int]], thumbnail.getextrema())
    (_, most_red), (least_green, _), (_, most_blue) = extremes
    magenta = tinted = 0
    if min(most_red, most_blue) >= MAGENTA_LEAST and least_green <= MAGENTA_MOST_GREEN:
        red, green, blue = np.frombuffer(thumbnail.tobytes(), np.uint8).reshape(-1, 3).T.copy()
        purple = np.minimum(red, blue)
        magenta = int(np.count_nonzero((purple >= MAGENTA_LEAST) & (green <= MAGENTA_MOST_GREEN)))
        tinted = int(np.count_nonzero(purple >= green.astype(int) + 25)) if magenta else 0
    pixels = thumbnail.width * thumbnail.height
    return Screenshot(
        name,
        t,
        magenta_percent=100 * magenta / pixels,
        spread=max(most - least for least, most in extremes),
        brightness=max(most for _, most in extremes),
        purple_percent=100 * (tinted - magenta) / pixels,
    )


def _size_of(path: Path) -> int:
    with suppress(OSError):
        if stat.S_ISREG((found := path.lstat()).st_mode):
            return found.st_size
    raise PictureError("is a link or no ordinary file")


def _decode(path: Path, width: int | None) -> Image.Image:
    if _size_of(path) > MAX_PICTURE_BYTES:
        raise PictureError("is larger than 32 MiB")
    with (
        warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
        Image.open(path, formats=("JPEG", "PNG")) as image,
    ):
        if image.width * image.height > MAX_PICTURE_PIXELS:
            raise Image.DecompressionBombError
        if width is None:
            return image.convert("RGB")
        image.draft("RGB", (width, 1))
        coloured = image.convert("RGB")
        return coloured.reduce(image.width // width) if image.width >= 2 * width else coloured
