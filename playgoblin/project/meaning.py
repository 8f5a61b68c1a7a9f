"""What the statements of a game's outline do, in words that hold for any language."""

from collections.abc import Callable, Collection, Hashable, Iterator, Set
from typing import Protocol

from playgoblin.protocol.code import OutlinedStatement


class Meaning(Protocol):
    """One statement of a build whose source is at hand. An older build is known only by its keys."""

    @property
    def is_test(self) -> bool:
        """It opens a branch or a loop."""

    @property
    def is_wait(self) -> bool: ...

    @property
    def is_report(self) -> bool:
        """It only tells of a failure, which a test before it has found."""

    @property
    def tests_presence(self) -> bool:
        """It asks whether something is there, as a guard does."""

    @property
    def may_be_a_switch(self) -> bool:
        """Some part of its test depends on neither time, chance, input nor an amount."""

    @property
    def names(self) -> Set[str]:
        """The variables, members and functions that it names."""

    @property
    def names_behind(self) -> Set[str]:
        """Its names, and those of the statements that made its variables."""

    @property
    def words(self) -> Set[str]:
        """What its names and texts speak of, such as "foe" and "health" for `get_foes().health`."""

    @property
    def words_behind(self) -> Set[str]:
        """Its words, and those of the statements that made its variables."""

    @property
    def reads(self) -> Set[Hashable]:
        """The variables, results and arguments that have a say in it."""

    @property
    def gives(self) -> Set[Hashable]:
        """What it assigns, returns or passes on, as `reads` names that."""

    def turns_off(self, guarded: "Meaning", old_keys: Collection[str]) -> bool:
        """Whether a part of its test comes out the same whatever the game does, and so guards nothing.

        A part that was the whole test of one of the old statements does not count.
        """

    def keys_with_a_wrong_operator(self) -> Iterator[str]:
        """Those that it may have had with a sign or a comparison the wrong way round, or without a bound."""

    def keys_with_a_wrong_operand(self) -> Iterator[str]:
        """Those that it may have had with a number off by one, or with another name of its script."""


Meanings = Callable[[str, OutlinedStatement], Meaning]
"""Given a script's address and a statement of its outline."""
