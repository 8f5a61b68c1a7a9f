"""Presses the key that a text names as it comes up beside the player, such as "E: talk"."""

import math
import re
from collections.abc import Iterator
from functools import partial

from playgoblin.pilot.skill import Offer, Priority, Skill
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.observation import Observation
from playgoblin.protocol.events import Vec
from playgoblin.session.lockstep import TAP_S

MAX_LETTERS = 40
FRESH_S = 1.0
SAME_PLACE_M = 4.0


class Prompts(Skill):
    ON_FOOT = True

    avatar: Avatar

    def __post_init__(self) -> None:
        self._answered: dict[tuple[str, str], list[Vec]] = {}

    def offers(self, seen: Observation) -> Iterator[Offer]:
        keys = {
            action.input.removeprefix("key:"): action.input
            for action in seen.actions.others
            if action.declared
        }
        if seen.footing is None or not keys:
            return
        for text in seen.texts_since(seen.t - FRESH_S):
            named = keys.keys() & re.findall(r"\w+", text) if len(text) <= MAX_LETTERS else set()
            places = self._answered.get((seen.scene, text), ())
            if len(named) == 1 and all(math.dist(place, seen.footing.pos) > SAME_PLACE_M for place in places):
                yield Offer("prompt", partial(self._press, text, keys[named.pop()]), priority=Priority.SOON)

    def _press(self, text: str, key: str, until: float) -> None:
        self._answered.setdefault((self.game.state.scene, text), []).append(self.game.pos)
        with self.avatar.walker.stretch():
            self.game.hold([key], TAP_S)


SKILL = Prompts
