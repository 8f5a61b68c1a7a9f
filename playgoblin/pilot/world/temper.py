"""The habits in which one run differs from the next, as players do."""

from dataclasses import dataclass
from typing import Self

HASTY_EVERY, EAGER_EVERY = 2, 4
"""One run in so many has the habit. No run has both."""


@dataclass(frozen=True)
class Temper:
    is_hasty: bool = False
    """Such a run clicks twice on what leads on, as an impatient player does."""
    is_eager: bool = False
    """Such a run heads into play before it tries the rest of a menu, which may have no way back."""
    has_a_save: bool = False
    """Such a run continues its save before it tries the rest of a menu, which may throw the save away."""
    tests_laws: bool = False
    """Such a run stops to put the laws to their tests."""
    keeps_its_save: bool = False
    """Such a run for the laws ends with a load, where a new game might wipe the save."""

    @classmethod
    def of(cls, seed: int, *, has_a_save: bool = False, tests_laws: bool = False) -> Self:
        is_eager = seed % HASTY_EVERY == 0 if tests_laws else seed % EAGER_EVERY == EAGER_EVERY - 1
        is_hasty = seed % HASTY_EVERY == 0 and not tests_laws
        return cls(is_hasty, is_eager, has_a_save, tests_laws, keeps_its_save=seed % HASTY_EVERY != 0)
