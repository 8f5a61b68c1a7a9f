"""Presses the actions that do not move the player: each once in a scene, and then now and again."""

from collections.abc import Iterator
from functools import partial

from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.world import World
from playgoblin.protocol.events import CLICK
from playgoblin.session.lockstep import TAP_S

UNTRIED_WEIGHT, USUAL_WEIGHT = 0.3, 0.04


class Act(Skill):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._tried: set[tuple[str, str]] = set()

    def offers(self, seen: Observation) -> Iterator[Offer]:
        others = self.world.actions.others
        own = (action.input for action in others if action.declared and action.input != CLICK)
        untried = next((name for name in own if (seen.scene, name) not in self._tried), None)
        if untried and not seen.paused:
            yield Offer("act", partial(self._press, untried), UNTRIED_WEIGHT)
        elif others and seen.in_control:
            yield Offer("act", lambda until: self._press(self.rng.choice(others).input, until), USUAL_WEIGHT)

    def _press(self, name: str, until: float) -> None:
        self._tried.add((self.game.state.scene, name))
        if self.world.in_control:
            with self.world.walker.stretch():
                self.game.hold([name], TAP_S)
        else:
            self.game.tap(name)


SKILL = Act
