"""A probe that tests a law, in the runs that are for that, and again at a finding."""

from collections.abc import Callable, Iterable

from playgoblin.pilot import shares
from playgoblin.pilot.laws.play_time import PlayTime
from playgoblin.pilot.probe import Probe
from playgoblin.pilot.skill import Offer, Priority
from playgoblin.pilot.trip import Trip
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.temper import Temper
from playgoblin.protocol.events import Data


class LawProbe(Probe):
    AT_A_PLACE = False

    play_time: PlayTime
    temper: Temper

    def offers(self, seen: Observation) -> Iterable[Offer]:
        if self.temper.tests_laws and (test := self.due_test(seen)):
            yield Offer(
                type(self).__name__, lambda until: self._see_through(test), shares.OVERRIDING, Priority.SOON
            )

    def due_test(self, seen: Observation) -> Callable[[], object] | None:
        """Gives the test, if this is a moment for it. It reads only `seen` and its own notes."""
        raise NotImplementedError

    def test_again(self, test: Data) -> bool:
        """Repeats what a run has logged, and returns whether the test could be made."""
        raise NotImplementedError

    def repeat(self, trip: Trip) -> bool:
        test = trip.errand.aim.test
        return test is not None and (not trip.tests or self.test_again(test))

    def _see_through(self, test: Callable[[], object]) -> None:
        with self.play_time.testing():
            test()
