"""Presses the actions that do not move the player: each once in a scene, and then now and again."""

from collections.abc import Iterator
from functools import partial

from playgoblin.pilot import shares
from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.observation import Observation
from playgoblin.protocol.events import CLICK
from playgoblin.session.lockstep import TAP_S


class Act(Skill):
    avatar: Avatar

    def __post_init__(self) -> None:
        self._tried: set[tuple[str, str]] = set()

    def offers(self, seen: Observation) -> Iterator[Offer]:
        others = seen.actions.others
        declared = (action.input for action in others if action.declared and action.input != CLICK)
        untried = next((name for name in declared if (seen.scene, name) not in self._tried), None)
        if untried and not seen.paused:
            yield Offer("act", partial(self._press, untried), shares.HALF)
        elif others and seen.in_control:
            yield Offer("act", lambda until: self._press(self.rng.choice(others).input, until), shares.RARE)

    def _press(self, name: str, until: float) -> None:
        self._tried.add((self.game.state.scene, name))
        if self.avatar.in_control:
            with self.avatar.walker.stretch():
                self.game.hold([name], TAP_S)
        else:
            self.game.tap(name)


SKILL = Act
