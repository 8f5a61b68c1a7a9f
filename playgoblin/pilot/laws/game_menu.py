"""Works the buttons that save, load and leave a game: those on screen, or else those behind the pause key."""

from playgoblin.analysis.derived.vocabulary import AGREES, RESUMES, TO_TITLE
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.pointer import SETTLE_S, Pointer
from playgoblin.session.session import Session

TRANSITION_S = 2.5


class GameMenu:
    def __init__(self, game: Session, keymap: Keymap, pointer: Pointer) -> None:
        self._game = game
        self._keymap = keymap
        self._pointer = pointer

    def open_and_click(self, wanted: frozenset[str]) -> bool:
        if self._pointer.click_one_that_says(wanted):
            return True
        for action in self._keymap.actions.pause[:1] if not self._game.state.paused else ():
            self._game.tap(action.input, SETTLE_S)
        return self._pointer.click_one_that_says(wanted)

    def resume(self) -> None:
        if not self._pointer.click_one_that_says(RESUMES) and self._game.state.paused:
            for action in self._keymap.actions.pause[:1]:
                self._game.tap(action.input, SETTLE_S)

    def go_to_title(self) -> bool:
        """Says Yes, if the game asks whether that was meant."""
        if is_clicked := self.open_and_click(TO_TITLE):
            self._pointer.click_one_that_says(AGREES)
            self._game.wait(TRANSITION_S)
        return is_clicked
