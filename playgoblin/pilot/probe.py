"""What a probe is: a skill whose test can be repeated at a finding, to replay and to verify it."""

from typing import ClassVar

from playgoblin.pilot.errand import Errand
from playgoblin.pilot.skill import Skill
from playgoblin.pilot.trip import Trip

HAND_OVER_S = 0.25
"""At the place, before a person takes over."""


class Probe(Skill):
    """Repeats a test at a finding. The plainest, which is this one, goes over the place and waits."""

    AT_A_PLACE: ClassVar[bool] = True
    BEYOND_S: ClassVar[float] = 0.3
    """For how long the player is steered on past the place."""

    def prepare(self) -> None:
        """Gets ready, before the tape is played."""

    def is_ready(self, trip: Trip) -> bool:
        approach = trip.errand.aim.approach
        return self.game.state.scene == trip.errand.scene and (not approach or trip.is_at(approach.start))

    def repeat(self, trip: Trip) -> bool:
        """Repeats the test, and returns whether the fault had its chance to happen."""
        approach = trip.errand.aim.approach
        if approach and trip.is_steered:
            if not trip.recall_player():
                return False
            trip.cross(approach, self.BEYOND_S)
        return trip.has_been and self.finish(trip)

    def finish(self, trip: Trip) -> bool:
        if trip.tests:
            self.linger(trip.errand)
        else:
            self.game.wait(HAND_OVER_S)
        return True

    def linger(self, errand: Errand) -> None:
        self.game.wait(errand.linger_s)
