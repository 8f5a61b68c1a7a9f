"""Finds the player and its controls by trying them, which also shows a dead one."""

from collections import Counter
from collections.abc import Iterator

from playgoblin.pilot.probe import Probe
from playgoblin.pilot.probes.controls.calibration import calibrate
from playgoblin.pilot.skill import Offer
from playgoblin.pilot.skills.dialogue import press_on
from playgoblin.pilot.visit import Visit
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.screen_graph import name_of
from playgoblin.pilot.world.world import World
from playgoblin.protocol.messages import Body, Follow

RESPAWN_S = 3.5
"""After a death the same player is usually back this soon, and a trial takes many seconds."""
FAILURES_TO_GUESS = 3
REPEAT_FOR_S = 25.0


class ControlsProbe(Probe):
    AT_A_PLACE = False

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._failures: Counter[str] = Counter()
        self._next_t: dict[str, float] = {}
        """By the likeliest body. Each failure makes the wait longer, since many games have none to steer."""

    def offers(self, seen: Observation) -> Iterator[Offer]:
        is_gone = not self.world.known_walker or seen.out_of_control_s > RESPAWN_S
        bodies = self.game.bodies() if is_gone and not seen.paused else []
        if bodies and seen.t >= self._next_t.get(_name(bodies[0]), 0):
            # By the body, so that a long trial of a crowd does not put off that of a player who comes later.
            yield Offer(
                f"controls {_name(bodies[0])}", self.run, weight=8 if "solid" in bodies[0].hints else 2
            )

    def run(self, until: float) -> None:
        game, world, likeliest = self.game, self.world, self.game.bodies()[0]
        began, name = game.t, _name(likeliest)
        if resting := world.known_walker:
            resting.resting = True
        world.read_bindings()  # A menu may have changed them.
        if controls := calibrate(game, world.actions, world.config.pilot.player):
            world.take_control(controls)
            world.scenes_without_walker.discard(game.state.scene)
            game.log(controls.describe(game), game.path)
        else:
            is_a_character = "solid" in likeliest.hints and len(likeliest.hints) > 2
            world.saw_a_character |= is_a_character
            self._failures[name] += 1
            world.scenes_without_walker.add(game.state.scene)
            self._next_t[name] = game.t + (game.t - began) * (
                (2 if is_a_character else 4) ** (self._failures[name] - 2 * is_a_character) - 1
            )
            # So that the checks can see that it never moves.
            if is_a_character and self._failures[name] >= FAILURES_TO_GUESS:
                game.follow(Follow(likeliest.path, likeliest.space == "3d", guessed=True))
        if resting:
            resting.resting = False

    def is_ready(self, visit: Visit) -> bool:
        return self.game.state.scene == visit.errand.scene and self.game.in_play

    def repeat(self, visit: Visit) -> bool:
        game, world, until = self.game, self.world, self.game.t + REPEAT_FOR_S
        while visit.tests and game.t < until:
            if controls := calibrate(game, world.actions, world.config.pilot.player):
                tried = [*controls.moves, *controls.turns, *controls.dead, controls.jump_action]
                return visit.errand.aim.subject in ("", *(action.name for action in tried if action))
            press_on(world, 1)
        return not visit.tests


def _name(body: Body) -> str:
    """Those that are not solid are seldom the player, and share one name."""
    return name_of(body.path, "") if "solid" in body.hints or "named" in body.hints else ""


PROBE = ControlsProbe
