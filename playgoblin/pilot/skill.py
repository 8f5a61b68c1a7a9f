"""What a skill is: something that offers to play, and plays when its offer is chosen."""

import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from importlib import import_module
from random import Random
from typing import Any, ClassVar, dataclass_transform

from playgoblin.pilot import shares
from playgoblin.pilot.world.observation import Observation
from playgoblin.session.session import Session


class Priority(IntEnum):
    USUAL = 0
    SOON = 1
    """The chance may pass, as with a button that has just appeared."""
    ERRAND = 2
    """The way to the finding that is being replayed."""
    URGENT = 3
    """Something may be wrong with the player."""


@dataclass(frozen=True)
class Offer:
    name: str
    run: Callable[[float], object]
    """Plays, and is told the game time by which it should stop."""
    weight: float = shares.USUAL
    """Its share of time among the offers of its priority, before novelty counts."""
    priority: Priority = Priority.USUAL


@dataclass_transform(kw_only_default=True, eq_default=False)
@dataclass(kw_only=True, eq=False)
class Skill:
    """A subclass is a dataclass. Its fields name the parts that it plays with, as in `pointer: Pointer`.

    It sets up its own notes in `__post_init__`.
    """

    ON_FOOT: ClassVar[bool] = False
    """It is asked for offers only while the pilot steers a body."""

    game: Session
    rng: Random

    def __init_subclass__(cls) -> None:
        dataclass(kw_only=True, eq=False)(cls)

    def offers(self, seen: Observation) -> Iterable[Offer]:
        """Says what it would do now. It reads `seen` and its own notes, and touches none of its parts."""
        return ()


def classes_in(package: str, attribute: str) -> dict[str, Any]:
    """Finds what each module of a package defines under that name, so that nothing needs to list them."""
    names = (module.name for module in pkgutil.iter_modules(import_module(package).__path__))
    modules = {name: import_module(f"{package}.{name}") for name in names}
    return {
        name: getattr(module, attribute) for name, module in modules.items() if hasattr(module, attribute)
    }
