"""Named screens, and how a picture of one differs from the approved picture."""

import io
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

import numpy as np
from PIL import Image

from playgoblin.config import Config
from playgoblin.errors import GoblinError
from playgoblin.protocol.events import Event, Picture
from playgoblin.protocol.files import APPROVED, PICTURES, is_own_file, write_whole
from playgoblin.protocol.pictures import open_picture
from playgoblin.protocol.run import Flags, Run

TOLERANCE = 24
"""Of 255, in any channel. Less than that is the noise of JPEG and of drivers."""


def named_screens(run: Run) -> dict[str, Event[Picture]]:
    """Returns the first readable picture of each named screen."""
    readable = {picture.name for picture in run.pictures}
    return {e.data.screen: e for e in reversed(run.of(Picture)) if e.data.screen and e.detail in readable}


def approved_path(name: str, config: Config) -> Path:
    return Path(config.checks.approved_screens, quote(name[:80], safe=" ") + ".png")


def approved_for(folder: Path, name: str, config: Config) -> Path:
    """Returns a screen's approved picture. Away from the game's folder, that is the copy in the run."""
    path = approved_path(name, config)
    return folder / APPROVED if not path.parent.is_dir() and is_own_file(folder, APPROVED) else path


def approve(runs: Iterable[Run], config: Config) -> list[Path]:
    """Keeps the named screens' pictures as the right ones.

    The last run's picture counts, since a night's folders are named by its date.
    """
    pictures: dict[Path, Path] = {}
    for run in runs:
        for name, event in named_screens(run).items():
            pictures[approved_path(name, config)] = run.folder / PICTURES / event.detail
    try:
        for path, picture in pictures.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.with_name(".gdignore").touch()
            open_picture(picture).save(encoded := io.BytesIO(), "PNG")
            write_whole(path, encoded.getvalue())
    except OSError as error:
        raise GoblinError(f"cannot approve a screen: {error}") from None
    return list(pictures)


def changed(approved: Image.Image, taken: Image.Image, tolerance: int = TOLERANCE) -> Flags:
    """Flags each changed pixel of the new picture: all of them, where the size is another."""
    if approved.size != taken.size:
        return np.ones((taken.height, taken.width), bool)
    differs: Flags = abs(np.asarray(approved, np.int16) - np.asarray(taken, np.int16)).max(axis=2) > tolerance
    return differs


def difference(approved: Image.Image, taken: Image.Image) -> Image.Image:
    """The new picture, faded, with what changed in red."""
    return marked(taken, changed(approved, taken))


def marked(taken: Image.Image, pixels: Flags) -> Image.Image:
    faded = np.asarray(taken.convert("L").convert("RGB")) // 3 + 160
    faded[pixels] = (220, 20, 20)
    return Image.fromarray(faded)
