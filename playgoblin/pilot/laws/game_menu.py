"""Works the buttons that save, load and leave a game: those on screen, or else those behind the pause key."""

from playgoblin.analysis.derived.vocabulary import AGREES, RESUMES, TO_TITLE, words
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.pointer import SETTLE_S, Pointer
from playgoblin.pilot.world.sight import Eyes
from playgoblin.session.session import Session

TRANSITION_S = 2.5


class GameMenu:
    def __init__(self, game: Session, eyes: Eyes, keymap: Keymap, pointer: Pointer) -> None:
        self._game = game
        self._eyes = eyes
        self._keymap = keymap
        self._pointer = pointer

    def click(self, wanted: frozenset[str]) -> bool:
        """Clicks a button on screen that has one of these words, and returns whether there was one."""
        buttons = self._pointer.clickable(self._eyes.look()).values()
        return any(
            map(self._pointer.click, (button for button in buttons if wanted & set(words(button.label))))
        )

    def open_and_click(self, wanted: frozenset[str]) -> bool:
        if self.click(wanted):
            return True
        for action in self._keymap.actions.pause[:1] if not self._game.state.paused else ():
            self._game.tap(action.input, SETTLE_S)
        return self.click(wanted)

    def resume(self) -> None:
        if not self.click(RESUMES) and self._game.state.paused:
            for action in self._keymap.actions.pause[:1]:
                self._game.tap(action.input, SETTLE_S)

    def go_to_title(self) -> bool:
        """Says Yes, if the game asks whether that was meant."""
        if is_clicked := self.open_and_click(TO_TITLE):
            self.click(AGREES)
            self._game.wait(TRANSITION_S)
        return is_clicked
