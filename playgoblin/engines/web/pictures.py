"""Decides when to take a picture of the page, and takes it."""

import base64
import io
import math
from pathlib import Path

from playgoblin.engines.web.options import Options
from playgoblin.engines.web.patience import slow_by_right
from playgoblin.engines.web.tab import Tab
from playgoblin.protocol.files import PICTURES
from playgoblin.protocol.pictures import measure

WIDTH = 640
QUALITY = 80
MAX_PICTURES = 600
FLAT_FOLLOW_UPS = 4
FIRST_S = 3.0
FOLLOW_UP_S = 1.5
"""The time to the next picture after a flat one: longer than most fades."""


class Photographer:
    def __init__(self, tab: Tab, folder: Path, options: Options) -> None:
        self.automatic = True
        """A tape turns this off and names the frames itself."""
        self._tab, self._folder = tab, folder
        self._every_s = float(options.flags.get("picture-seconds", 30))
        self.is_possible = options.text("draw") != "none" and not options.is_timed
        self._due, self._last = min(FIRST_S, self._every_s), -math.inf
        self._count = self._flat_in_a_row = 0

    def is_due(self, t: float) -> bool:
        return self.automatic and self._every_s > 0 and t >= self._due

    def want(self, t: float, unless_within_s: float) -> None:
        self._due = t if t - self._last >= unless_within_s else self._due

    def take(self, t: float) -> str:
        """Returns the file's name, or nothing."""
        self._due = t + self._every_s
        if not self.is_possible or self._count >= MAX_PICTURES or t == self._last:
            return ""
        from playgoblin.analysis.checks.blank_frame import FLAT_SPREAD  # Slow, and a headless run has no use.

        name = f"f{self._count:05d}_t{t:.2f}.jpg"
        self._count, self._last = self._count + 1, t
        self._save(self._folder / PICTURES / name, only_the_middle=self._tab.ask("hasFlatCanvas"))
        # One flat picture may be a fade; the checks need to know how long it lasted.
        is_flat = measure(self._folder / PICTURES, name, t).spread <= FLAT_SPREAD
        self._flat_in_a_row = self._flat_in_a_row + 1 if is_flat else 0
        if 0 < self._flat_in_a_row <= FLAT_FOLLOW_UPS:
            self._due = t + FOLLOW_UP_S
        return name

    def film(self, frame: int) -> None:
        if self.is_possible:
            self._save(self._folder / "film" / f"{frame}.jpg", only_the_middle=False)

    def _save(self, path: Path, *, only_the_middle: bool) -> None:
        from PIL import Image, ImageOps

        with slow_by_right(self._folder):
            shot = self._tab.devtools.send("Page.captureScreenshot", {"format": "jpeg", "quality": 95})
        picture = Image.open(io.BytesIO(base64.b64decode(shot["data"]))).convert("RGB")
        if only_the_middle:  # A score in a corner would hide that the canvas is blank.
            picture = ImageOps.crop(picture, (picture.width // 3, picture.height // 3))
        picture.thumbnail((WIDTH, 2 * WIDTH))
        path.parent.mkdir(exist_ok=True)
        picture.save(path, quality=QUALITY)
