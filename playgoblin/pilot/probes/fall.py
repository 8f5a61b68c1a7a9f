"""Waits out a fall with nothing pressed, to see whether the game itself brings the player back."""

from collections.abc import Iterator

from playgoblin.config import Config
from playgoblin.pilot import shares
from playgoblin.pilot.errand import Errand
from playgoblin.pilot.navigation.jumping import land
from playgoblin.pilot.probe import Probe
from playgoblin.pilot.probes.button import ButtonProbe
from playgoblin.pilot.skill import Offer, Priority
from playgoblin.pilot.trip import TAKE_OFF_S
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.rescue import Rescue
from playgoblin.pilot.world.trail import Trail
from playgoblin.protocol.events import SAMPLE_S

VOID_BELOW_M = 3.0
"""Under the lowest ground that is known."""
LONGEST_FLIGHT_S = 5.0
"""Above the void, a body that is in the air for longer is flying."""
HOP_S, HOP_LOOK_S = 1.0, 0.05
"""Most falls end so soon, and until then the landing is looked for this often."""
MARGIN_S = 3.0
"""Beyond the time after which the check calls a fall endless."""


class FallProbe(Probe):
    ON_FOOT = True
    BEYOND_S = 1.5

    avatar: Avatar
    buttons: ButtonProbe
    config: Config
    rescue: Rescue
    trail: Trail

    def __post_init__(self) -> None:
        self._endless_s = self.config.checks.fall_seconds + MARGIN_S
        self._pictured: set[str] = set()

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if seen.footing and seen.footing.is_in_flight:
            yield Offer("fall", self.run, weight=shares.OVERRIDING, priority=Priority.URGENT)

    def run(self, until: float) -> None:
        game, level = self.game, self.avatar.walker.level
        began, displacements = game.t, game.displacements
        with game.overtime(self._endless_s + 1):
            while game.plays_on(displacements) and not game.grounded:
                game.wait(HOP_LOOK_S if game.t - began < HOP_S else SAMPLE_S)
                in_the_void = game.pos[2] < level.terrain.lowest - VOID_BELOW_M
                if game.velocity[2] == 0 or (not in_the_void and game.t - began > LONGEST_FLIGHT_S):
                    return
                if (
                    in_the_void
                    and game.t - began < LONGEST_FLIGHT_S
                    and game.state.scene not in self._pictured
                ):
                    self._pictured.add(game.state.scene)
                    game.picture()
                if in_the_void and self.buttons.test_an_untried():
                    return
                if game.t - began > self._endless_s:
                    level.memory.falls_are_endless = True
                    level.beware(self.avatar.walker.last_ground)
                    self.rescue.bring_back("game_over" if self.trail.says_something_since(began) else "fell")

    def linger(self, errand: Errand) -> None:
        self.game.wait(TAKE_OFF_S)
        land(self.game, self._endless_s - 1)


PROBE = FallProbe
