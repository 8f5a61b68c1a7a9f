"""Clicks a button again, and watches the text that was cut off after it."""

from collections.abc import Iterator

from playgoblin.pilot.errand import Errand
from playgoblin.pilot.probes.button import ButtonProbe
from playgoblin.pilot.probes.cut_text import watch
from playgoblin.pilot.skill import Offer
from playgoblin.pilot.world.observation import Observation


class CutTextAfterClickProbe(ButtonProbe):
    def offers(self, seen: Observation) -> Iterator[Offer]:
        return iter(())

    def linger(self, errand: Errand) -> None:
        watch(self.game)


PROBE = CutTextAfterClickProbe
