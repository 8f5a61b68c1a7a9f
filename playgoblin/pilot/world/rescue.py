"""Brings a lost player back by the game's own means."""

from collections.abc import Callable

from playgoblin.analysis.derived.vocabulary import AGREES, BACK, RESTARTS, TO_TITLE
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.pointer import SETTLE_S, Pointer
from playgoblin.pilot.world.screen_graph import ScreenGraph
from playgoblin.pilot.world.sight import Eyes
from playgoblin.session.session import Session

WORTH_A_LAUNCH_S = 100.0
"""Less game time than this would go mostly on the game's opening."""
AFTER_A_KEY_S, AFTER_A_CLICK_S = 0.5, 1.0
"""The time that a restart is given to show."""


class LostError(Exception):
    """The player cannot be brought back into play. The message is the run's end reason."""


class Rescue:
    def __init__(
        self,
        game: Session,
        avatar: Avatar,
        eyes: Eyes,
        keymap: Keymap,
        pointer: Pointer,
        screens: ScreenGraph,
    ) -> None:
        self.is_allowed = True
        """Whether a player that is lost may be brought back by the game's own restart."""
        self._game = game
        self._avatar = avatar
        self._eyes = eyes
        self._keymap = keymap
        self._pointer = pointer
        self._screens = screens

    def bring_back(self, reason: str) -> None:
        """Gets the player into play again. Raises LostError where the game has no means."""
        game, displacements = self._game, self._game.displacements

        def is_rescued() -> bool:
            return game.displacements != displacements or not game.state.player

        if not self.is_allowed:
            raise LostError(reason)
        if self._restart_from_here(is_rescued):
            return
        if self._click_one_that_says(BACK):  # The body was part of a menu, such as a page of help.
            self._avatar.lose_control()
        elif not self._restart_from_the_pause_menu(is_rescued):
            raise LostError(reason)

    def restart(self) -> bool:
        """Tries a restart key, a button on screen, and the pause menu. Returns whether a scene was loaded."""
        loads = self._game.state.loads

        def has_worked() -> bool:
            return self._game.state.loads != loads

        return self._restart_from_here(has_worked) or self._restart_from_the_pause_menu(has_worked)

    def give_up(self) -> None:
        """Ends the launch, if enough time is left for another."""
        if self.is_allowed and self._game.deadline - self._game.t > WORTH_A_LAUNCH_S:
            raise LostError("stalled")

    def _restart_from_here(self, has_worked: Callable[[], bool]) -> bool:
        for action in self._keymap.actions.rescue:
            self._game.tap(action.input, AFTER_A_KEY_S)
            if has_worked():
                return True
        return self._click_a_restart() and has_worked()

    def _restart_from_the_pause_menu(self, has_worked: Callable[[], bool]) -> bool:
        pause = self._keymap.actions.pause[:1]
        # The engine's own cancel key quits some games, unless it has been seen to open a menu.
        if not pause or not (pause[0].declared or self._screens.pause_menu):
            return False
        self._game.tap(pause[0].input, SETTLE_S)
        self._click_a_restart()
        return has_worked()

    def _click_a_restart(self) -> bool:
        """Clicks one, and then Yes, if the game asks whether that was meant."""
        loads, before = self._game.state.loads, self._eyes.look().buttons.keys()
        is_clicked = self._click_one_that_says(RESTARTS, TO_TITLE)
        if is_clicked and self._game.state.loads == loads and self._eyes.look().buttons.keys() - before:
            self._click_one_that_says(AGREES)
        return is_clicked

    def _click_one_that_says(self, *wanted: frozenset[str]) -> bool:
        if is_clicked := self._pointer.click_one_that_says(*wanted):
            self._game.wait(AFTER_A_CLICK_S)
        return is_clicked
