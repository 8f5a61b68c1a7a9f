"""Begins again after a defeat or from the title, in a run for the laws. A check compares the two starts."""

from collections.abc import Iterator
from functools import partial

from playgoblin.analysis.derived.laws.new_games import MAX_NEW_GAMES
from playgoblin.analysis.derived.vocabulary import BEGINS, LOADS, RESUMES, STARTS_OVER, words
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
        self._has_left = not self.temper.tests_laws
        self._games_left = MAX_NEW_GAMES if self.temper.tests_laws else 0
        self._beginner = ""
        """The button that led into play."""
        self._has_played = False
        """Since a game was last begun."""

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if seen.in_control and not self._has_played:
            self._has_played, self._beginner = True, self._beginner or seen.menu.last_pressed
        if not self._has_left and seen.is_playing and seen.t >= self._leave_t:
            yield Offer("leave the game", self._leave, shares.OVERRIDING, Priority.SOON)
        elif self._has_played and self._games_left and not seen.in_control:
            for name, button in seen.menu.clickable.items():
                said = set(words(button.label))
                is_after_a_defeat = said & STARTS_OVER and not seen.sight.says_paused
                has_begun = name == self._beginner or (self._has_left and seen.menu.presses[name])
                if (is_after_a_defeat or (has_begun and said & BEGINS)) and not said & RESUMES:
                    # The tests of the page and of the defeat come first.
                    yield Offer("second game", partial(self._begin, button), shares.FOREMOST, Priority.SOON)

    def _leave(self, until: float) -> None:
        self._has_left = True
        self._has_played = self.menu.go_to_title()
        self._games_left = max(1, self._games_left)
        if not self._has_played:
            self.menu.resume()
        elif self.temper.keeps_its_save and self.pointer.click_one_that_says(LOADS):
            self.game.wait(TRANSITION_S)
            self.game.deadline = self.game.t

    def _begin(self, button: Button, until: float) -> None:
        self._has_played = False
        self._games_left -= 1
        self.pointer.click(button)
        self.game.wait(TRANSITION_S)


SKILL = SecondGame
