"""Leaves for the title and begins again, in a run for the laws. A check then compares the two starts."""

from collections.abc import Iterator
from functools import partial

from playgoblin.analysis.derived.vocabulary import BEGINS, LOADS, RESUMES, words
from playgoblin.pilot import shares
from playgoblin.pilot.laws.game_menu import TRANSITION_S, GameMenu
from playgoblin.pilot.skill import Offer, Priority, Skill
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.pointer import Pointer
from playgoblin.pilot.world.temper import Temper
from playgoblin.protocol.messages import Button

FIRST_GAME_SHARE = 0.8
"""Of the run. The other tests come first, and the first game may end by itself."""


class SecondGame(Skill):
    menu: GameMenu
    pointer: Pointer
    temper: Temper

    def __post_init__(self) -> None:
        self._leave_t = self.game.t + FIRST_GAME_SHARE * (self.game.deadline - self.game.t)
        self._has_left = self._has_begun = not self.temper.tests_laws

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if not self._has_left:
            if seen.is_playing and seen.t >= self._leave_t:
                yield Offer("leave the game", self._leave, shares.OVERRIDING, Priority.SOON)
        elif not self._has_begun:
            for name, button in seen.menu.clickable.items():
                said = set(words(button.label))
                if seen.menu.presses[name] and said & BEGINS and not said & RESUMES:
                    yield Offer("second game", partial(self._begin, button), shares.OVERRIDING, Priority.SOON)

    def _leave(self, until: float) -> None:
        self._has_left = True
        if not self.menu.go_to_title():
            self._has_begun = True
            self.menu.resume()
        elif self.temper.keeps_its_save and self.pointer.click_one_that_says(LOADS):
            self.game.wait(TRANSITION_S)
            self.game.deadline = self.game.t

    def _begin(self, button: Button, until: float) -> None:
        self._has_begun = True
        self.pointer.click(button)
        self.game.wait(TRANSITION_S)


SKILL = SecondGame
