"""Waits out a fall with nothing pressed, to see whether the game itself brings the player back."""

from collections.abc import Iterator

from playgoblin.pilot.errand import Errand
from playgoblin.pilot.navigation.jumping import land
from playgoblin.pilot.probe import Probe
from playgoblin.pilot.probes.button import test_an_untried_button
from playgoblin.pilot.skill import Offer, Priority
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.rescue import rescue
from playgoblin.pilot.world.world import World

VOID_BELOW_M = 3.0
"""Under the lowest ground that is known."""
LONGEST_FLIGHT_S = 5.0
MARGIN_S = 3.0
"""Beyond the time after which the check calls a fall endless."""


class Fall(Probe):
    ON_FOOT = True
    BEYOND_S = 1.5

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._endless_s = world.config.checks.fall_seconds + MARGIN_S
        self._pictured: set[str] = set()

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if not self.game.grounded and self.game.velocity[2] != 0:
            yield Offer("fall", self.run, weight=100, priority=Priority.URGENT)

    def run(self, until: float) -> None:
        game, world, level = self.game, self.world, self.world.walker.level
        began, displacements = game.t, game.displacements
        with game.overtime(self._endless_s + 1):
            while game.plays_on(displacements) and not game.grounded:
                game.wait(0.05 if game.t - began < 1 else 0.25)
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
                if in_the_void and test_an_untried_button(world):
                    return
                if game.t - began > self._endless_s:
                    level.memory.falls_are_endless = True
                    level.beware(world.walker.last_ground)
                    rescue(world, "game_over" if world.trail.says_something_since(began) else "fell")

    def linger(self, errand: Errand) -> None:
        self.game.wait(0.1)
        land(self.game, self._endless_s - 1)


PROBE = Fall
