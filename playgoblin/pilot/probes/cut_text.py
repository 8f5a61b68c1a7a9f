"""Waits at text that is cut off, and points at it, so that a ticker or a drawer has time to move."""

from collections.abc import Iterator

from playgoblin.pilot.errand import Errand
from playgoblin.pilot.probe import Probe
from playgoblin.pilot.skill import Offer, Priority
from playgoblin.pilot.world.observation import Observation
from playgoblin.protocol.messages import CUT_WATCH_S
from playgoblin.session.session import Session

MAX_WATCHES = 8
SCAN_S = 0.6
"""Writers measure text a little more often than this."""
HOVER_S, ALL_HOVERS_S = 3.0, 30.0
MAX_HOVERED = 25
MAX_WATCH_S = 35.0


class CutTextProbe(Probe):
    def __post_init__(self) -> None:
        self._watched: set[str] = set()
        self._watches = 0

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if self._watches < MAX_WATCHES and any(
            cut.path not in self._watched for cut in seen.sight.screen.cut
        ):
            yield Offer("cut text", self._watch, priority=Priority.URGENT)

    def _watch(self, until: float) -> None:
        """Watches new cut text. The time comes on top of the run's, which so meets as many screens."""
        game, began, deadline = self.game, self.game.t, self.game.deadline
        with game.overtime(MAX_WATCH_S + 3 * SCAN_S):
            game.wait(SCAN_S)  # Most is only on its way in.
            if paths := {cut.path for cut in game.screen().cut} - self._watched:
                self._watched |= paths
                self._watches += 1
                watch(game)
        if paths:
            game.deadline = deadline + game.t - began

    def linger(self, errand: Errand) -> None:
        watch(self.game)


def watch(game: Session) -> None:
    """Presses nothing, also once the text has gone: that shows that the game took it away itself."""
    earliest, latest = game.t + CUT_WATCH_S + 2 * SCAN_S, game.t + MAX_WATCH_S
    game.wait(2 * SCAN_S)
    points = [cut.point for cut in game.screen().cut if cut.point and not game.state.captured][:MAX_HOVERED]
    for point in points:
        game.hold((), min(HOVER_S, ALL_HOVERS_S / len(points)), pointer=point)
    while game.t < earliest or (game.t < latest and game.screen().cut):
        game.wait(SCAN_S)


PROBE = CutTextProbe
