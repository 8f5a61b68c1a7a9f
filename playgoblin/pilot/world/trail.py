"""The player's recent past: where it stood, when it last moved, and what the screen began to say."""

import math
from collections import deque
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from playgoblin.pilot.world.observation import texts_since
from playgoblin.pilot.world.sight import Eyes, Sight
from playgoblin.protocol.events import Vec
from playgoblin.session.session import Session

MAX_PLACES = 2000
MAX_PRESSES = 200
TEXT_LEAD_S = 3.0
"""Text that came up this long before the player stopped may be why it stopped."""
MOVED_WIDTHS = 0.3
"""Of the player. Less is a jitter or a wobble."""


class LastAnswer(NamedTuple):
    """Where the game was seen to answer input."""

    loads: int
    wordings: Set[str] | None = None
    """Those of the screen on which a click was answered. A body's answer holds for its whole scene."""

    def holds_for(self, loads: int, wordings: Set[str]) -> bool:
        """Whether this is still that place. A screen that has replaced all of the last is a new one."""
        return loads == self.loads and (self.wordings is None or not self.wordings.isdisjoint(wordings))


class Trail:
    def __init__(self, game: Session, eyes: Eyes) -> None:
        self._game = game
        self._eyes = eyes
        self.last_answer: LastAnswer | None = None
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
        self.shown_since: Mapping[str, float] = {}
        """When each wording on screen came up."""

    def observe(self) -> None:
        game = self._game
        if not self.move_keys.isdisjoint(game.held):
            self.pushed_s += game.t - self._t
        if game.held != self._held and (game.in_play or self._was_in_play):
            self._presses += ((game.t, name) for name in game.held if name not in self._held)
        self._t, self._held, self._was_in_play = game.t, game.held, game.in_play
        if game.displacements != self._displacements:
            self._displacements = game.displacements
            self.places.clear()
        if math.dist(self._last, game.pos) > MOVED_WIDTHS * game.width or not self.places:
            self.note_a_move()
            if game.grounded or not self.places:
                self.places.append((game.t, game.pos))

    def pressed_before(self, t: float) -> list[str]:
        """Lists the presses in play, the last first. One may have opened a screen that it also closes."""
        names = (name for pressed_t, name in reversed(self._presses) if pressed_t <= t)
        return [name for name in dict.fromkeys(names) if name not in self.move_keys]

    def note_a_move(self) -> None:
        self._last, self.moved_t, self.pushed_s = self._game.pos, self._game.t, 0.0

    def look(self, *, max_age_s: float = 0) -> Sight:
        """Looks at the screen, and notes when its wordings came up."""
        sight, before = self._eyes.look(max_age_s=max_age_s), self.shown_since
        if sight.wordings != before.keys():
            self.shown_since = {words: before.get(words, self._game.t) for words in sight.wordings}
        return sight

    def treat_text_as_scenery(self) -> None:
        """Takes what the screen says now for the level's own lettering, which is never news."""
        self.look()
        self.shown_since = dict.fromkeys(self.shown_since, -math.inf)

    def texts_since(self, t: float) -> list[str]:
        return texts_since(self._eyes.look(), self.shown_since, t)

    def says_something_since(self, t: float) -> bool:
        """Whether text that appeared after that moment is still up: an ending, a death, a dialogue."""
        self.look()
        return any(since >= t for since in self.shown_since.values())
