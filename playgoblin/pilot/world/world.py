"""Puts together the parts that the pilot plays with, and hands each skill those that it asks for."""

import inspect
from random import Random
from typing import Any, TypeVar, cast

from playgoblin.config import Config
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.novelty import Novelty
from playgoblin.pilot.safety import Safety
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.temper import Temper
from playgoblin.pilot.world.thing_clicks import ThingClicks
from playgoblin.pilot.world.trail import Trail
from playgoblin.session.session import Session

Part = TypeVar("Part")


class World:
    """Holds one of each part, by its class. A part asks for others by the types of its parameters."""

    def __init__(
        self,
        game: Session,
        config: Config,
        seed: int,
        memory: Memory,
        *,
        is_boxed: bool = False,
        temper: Temper | None = None,
    ) -> None:
        safety = Safety(game, config.pilot, memory, is_boxed=is_boxed)
        self._parts: dict[type, Any] = {
            Session: game,
            Config: config,
            Random: Random(seed),
            Memory: memory,
            Temper: temper or Temper.of(seed),
            Safety: safety,
        }
        self.get(Keymap)  # The gate must know the bindings before the first input.
        game.gate = safety.allowed
        self.get(ThingClicks)
        game.observers += [self.get(Trail).observe, self.get(Novelty).note_blocks, self.get(Avatar).observe]

    def get(self, kind: type[Part]) -> Part:
        """Gives the run's one part of that class, which is made when it is first asked for."""
        if kind not in self._parts:
            self._parts[kind] = self.make(kind)
        return cast(Part, self._parts[kind])

    def make(self, kind: type[Part], **given: object) -> Part:
        """Makes a new one. A parameter with no value and no default gets the part of its type."""
        parts = {
            name: self.get(parameter.annotation)
            for name, parameter in inspect.signature(kind).parameters.items()
            if name not in given and parameter.default is parameter.empty
        }
        return kind(**parts, **given)
