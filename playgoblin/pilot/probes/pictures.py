"""Takes pictures at the place, for a fault that only pictures show."""

from playgoblin.config import Config
from playgoblin.pilot.errand import Errand
from playgoblin.pilot.probe import Probe

PICTURES, MARGIN_S = 4, 0.05
"""They span a little more than the time for which a screen must stay blank."""


class PicturesProbe(Probe):
    config: Config

    def linger(self, errand: Errand) -> None:
        for _ in range(PICTURES):
            self.game.wait(self.config.checks.blank_seconds / (PICTURES - 1) + MARGIN_S)
            self.game.picture()


PROBE = PicturesProbe
