"""The bodies and areas of a level, each with its own variables."""

from collections.abc import Mapping
from typing import NamedTuple

from playgoblin.analysis.derived.laws.courses import is_number
from playgoblin.analysis.derived.laws.readings import is_health
from playgoblin.protocol.events import Vec
from playgoblin.protocol.messages import GetTargets, Target
from playgoblin.session.session import Session
from playgoblin.variables.names import joined, root_of
from playgoblin.variables.scalars import Scalar


class Thing(NamedTuple):
    target: Target
    pos: Vec
    values: Mapping[str, Scalar]
    """By the names that a rule would give them."""

    @property
    def healths(self) -> dict[str, float]:
        return {name: value for name, value in self.values.items() if is_number(value) and is_health(name)}

    @property
    def is_beaten(self) -> bool:
        return bool(self.healths) and max(self.healths.values()) <= 0


def things_of(game: Session) -> list[Thing]:
    held = game.values().held
    return [
        Thing(
            target,
            target.pos,
            {
                joined(root_of(holder), path): value
                for holder in target.holders
                for path, value in held.get(holder, {}).items()
                if path.isidentifier()
            },
        )
        for target in game.ask(GetTargets(holders=True)).targets
        if target.pos
    ]
