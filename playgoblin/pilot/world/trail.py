"""The player's recent past: where it stood, when it last moved, and what the screen began to say."""

import math
from collections import deque
from collections.abc import Sequence

from playgoblin.analysis.derived.features import wording
from playgoblin.protocol.events import Vec
from playgoblin.protocol.messages import Screen
from playgoblin.session.session import Session

MAX_PLACES = 2000
MAX_PRESSES = 200
TEXT_LEAD_S = 3.0
"""Text that came up this long before the player stopped may be why it stopped."""


def wordings(screen: Screen) -> set[str]:
    return set(map(wording, screen.texts)) - {""}


class Trail:
    def __init__(self, game: Session) -> None:
        self._game = game
        self.places: deque[tuple[float, Vec]] = deque(maxlen=MAX_PLACES)
        """Ground stood on since the player was last put somewhere."""
        self.moved_t = self._t = game.t
        self.pushed_s = 0.0
        """For how long one of `move_keys` has been held since the player last moved."""
        self.move_keys: set[str] = set()
        self._presses: deque[tuple[float, str]] = deque(maxlen=MAX_PRESSES)
        self._held: Sequence[str] = ()
        self._was_in_play = False
        self._last: Vec = game.pos
        self._displacements = game.displacements
        self._shown_since: dict[str, float] = {}

    def observe(self) -> None:
        game = self._game
        self.pushed_s += (game.t - self._t) * (not self.move_keys.isdisjoint(game.held))
        if game.in_play or self._was_in_play:
            self._presses += ((game.t, name) for name in game.held if name not in self._held)
        self._t, self._held, self._was_in_play = game.t, game.held, game.in_play
        if game.displacements != self._displacements:
            self._displacements = game.displacements
            self.places.clear()
        if math.dist(self._last, game.pos) > 0.3 * game.width or not self.places:
            self.note_a_move()
            if game.grounded or not self.places:
                self.places.append((game.t, game.pos))

    def pressed_before(self, t: float) -> list[str]:
        """In play, and the last first. One of them may have opened a screen that it also closes."""
        names = (name for pressed_t, name in reversed(self._presses) if pressed_t <= t)
        return [name for name in dict.fromkeys(names) if name not in self.move_keys]

    def note_a_move(self) -> None:
        self._last, self.moved_t, self.pushed_s = self._game.pos, self._game.t, 0.0

    def look(self, *, max_age_s: float = 0) -> Screen:
        screen = self._game.screen(max_age_s=max_age_s)
        self._shown_since = {words: self._shown_since.get(words, self._game.t) for words in wordings(screen)}
        return screen

    def treat_text_as_scenery(self) -> None:
        """What the screen says now is the level's own lettering, and never news."""
        self.look()
        self._shown_since = dict.fromkeys(self._shown_since, -math.inf)

    def texts_since(self, t: float) -> list[str]:
        texts = self._game.screen().texts
        return [text for text in texts if self._shown_since.get(wording(text), -math.inf) >= t]

    def says_something_since(self, t: float) -> bool:
        """Whether text that appeared after that moment is still up: an ending, a death, a dialogue."""
        self.look()
        return any(since >= t for since in self._shown_since.values())
