"""Brings the pointer onto a thing, once that is there, enabled, at rest and not covered."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from playgoblin.errors import StepError
from playgoblin.pilot.verbs.giving import FRAME_S, give
from playgoblin.protocol.messages import Flat, Match
from playgoblin.session.beside import the_one_beside
from playgoblin.session.locating import TAKES_CLICKS, Found, caption_of, find
from playgoblin.session.looking import listed, look, quoted
from playgoblin.session.session import Session
from playgoblin.steps import beside_in, ordinal_in, unquoted

BEAT_S = 0.05
"""Between two looks at a thing that is there."""
LOOK_AGAIN_S = 0.1
"""While waiting for a thing to come."""
FOR_A_BETTER_MATCH_S = 1.0
"""A part of a text, or a text that may take no clicks, is passed over for so long. The button may be late."""
NEVER_RESTS_S = 1.5
"""What has moved for so long is clicked as it moves."""
AIMS = ((0.5, 0.5), (0.2, 0.2), (0.8, 0.2), (0.2, 0.8), (0.8, 0.8))
"""Shares of a thing's width and height. Where its middle is covered, a corner may be free."""


@dataclass(frozen=True)
class Wanted:
    """A thing, as a step or a test names it."""

    words: str

    def find(self, game: Session, suits: Callable[[Match], object]) -> Found:
        """ "2nd Strike" and "Buy beside Sword" choose among several, unless something has that very text."""
        found, nth = find(game, self.words, suits), None
        if not found.is_exact and (ordinal := ordinal_in(self.words)):
            found, nth = find(game, ordinal[0], suits), ordinal[1]
        elif not found.is_exact and unquoted(self.words) != self.words:
            found = find(game, unquoted(self.words), suits)
        if not found.matches and (beside := beside_in(self.words)):
            return _find_beside(game, *beside, suits)
        if nth is None:
            return found
        is_there = -len(found.matches) <= nth < len(found.matches)
        return found._replace(matches=[found.matches[nth]] if is_there else [])

    def is_shown(self, game: Session) -> bool:
        """Whether it is on screen or in the world. A writer that only lists texts does not say where."""
        found = self.find(game, lambda match: match.rect or match.pos or not match.path)
        return found.shows((ordinal_in(self.words) or beside_in(self.words) or [unquoted(self.words)])[0])

    def miss(self, game: Session, suits: Callable[[Match], object], unsuitable: str) -> StepError:
        """Says why nothing was found. `unsuitable` is what is wrong with a thing that does not suit."""
        words, nth = ordinal_in(self.words) or (unquoted(self.words), None)
        found = find(game, words, suits)
        if not found.matches and (beside := beside_in(self.words)):
            for part, part_suits in zip(beside, (suits, is_on_screen), strict=True):
                if not (found := find(game, part, part_suits)).matches or found.is_ambiguous:
                    return Wanted(part).miss(game, part_suits, unsuitable)
            return StepError("there is no “{}” beside “{}”".format(*beside))
        if found.matches and nth is not None:
            return StepError(f"there are only {len(found.matches)} of “{words}”")
        if found.is_ambiguous:
            captions = listed(quoted(caption_of(match)) for match in found.matches)
            return StepError(f"“{words}” is a part of {captions}. Write more of it, or say which")
        if (found := find(game, words)).is_exact:
            return StepError(f"“{words}” {unsuitable}")
        return look(game).miss(words)


def _find_beside(game: Session, words: str, beside: str, suits: Callable[[Match], object]) -> Found:
    found, anchors = find(game, words, suits), find(game, beside, is_on_screen)
    if found.is_ambiguous or anchors.is_ambiguous:
        return Found()
    if chosen := the_one_beside(found.matches, anchors.matches):
        return found._replace(matches=[chosen])
    # Nothing out of view is clicked, so this only scrolls to the row.
    to_scroll_to = [anchor for anchor in anchors.matches if not anchor.rect and suits(anchor)]
    return found._replace(matches=to_scroll_to[:1] if found.matches else [])


def is_on_screen(match: Match) -> bool:
    return bool(match.rect or match.scroll)


def point_on(match: Match, aim: Flat = AIMS[0]) -> Flat:
    assert match.rect
    x, y, width, height = match.rect
    return round(x + aim[0] * width), round(y + aim[1] * height)


class Aiming:
    """One search for a thing with the pointer. `held` stays down meanwhile, as in a drag."""

    def __init__(self, game: Session, wanted: Wanted, held: Sequence[str] = ()) -> None:
        self._game = game
        self._wanted = wanted
        self._held = held
        self._began = game.t
        self._obstacle = ""
        """Why the thing that was found could not be clicked, when it was last tried."""
        self._aimed_at: Match | None = None
        self._moving_since: float | None = None
        self._misses = 0
        self._has_begun_again = False

    def reach(self, within_s: float) -> Match:
        """Returns the thing once the pointer is on it. Raises StepError with what was in the way."""
        game, deadline = self._game, self._began + within_s
        while True:
            is_late = game.t >= deadline
            was_aimed = self._aimed_at is not None
            if match := self._try(self._wanted.find(game, is_on_screen), is_late=is_late):
                return match
            # A thing that has only just been pointed at gets its look.
            if is_late and (was_aimed or self._aimed_at is None):
                if self._obstacle:
                    raise StepError(f"“{unquoted(self._wanted.words)}” {self._obstacle}\n{look(game)}")
                raise self._wanted.miss(game, is_on_screen, "is not in sight")

    def _try(self, found: Found, *, is_late: bool) -> Match | None:
        """Returns the thing if it can be clicked now. Otherwise it works towards that, and time passes."""
        usable = [match for match in found.matches if not match.is_disabled]
        if not found.matches or found.is_ambiguous:
            self._wait("")
        elif not usable:
            self._wait("is disabled")
        elif self._game.state.captured:
            self._wait("cannot be pointed at while the game holds the mouse. Face it, and press mouse:left")
        else:
            match = usable[self._misses // len(AIMS) % len(usable)]
            if match.scroll:
                self._scroll(*match.scroll)
            elif self._close_in(match, found, is_late=is_late):
                return match
        return None

    def _close_in(self, match: Match, found: Found, *, is_late: bool) -> bool:
        """Returns whether the pointer is on it. If not, it moves there, or to another part."""
        game, before = self._game, self._aimed_at
        self._aimed_at = match
        if before is None or before.path != match.path:
            self._moving_since = None
            self._point_at(match, BEAT_S)
            return False
        is_moving = match.rect != before.rect
        if not is_moving:
            self._moving_since = None
        elif self._moving_since is None:
            self._moving_since = game.t
        never_rests = self._moving_since is not None and game.t - self._moving_since >= NEVER_RESTS_S
        if not match.is_reached and is_moving:
            self._obstacle = "moves away from under the pointer"
            self._point_at(match, FRAME_S if never_rests else BEAT_S)
        elif not match.is_reached:
            self._obstacle = f"is covered by {found.under}" if found.under else "does not get the pointer"
            if game.state.focus == match.path:
                self._obstacle += ". It has the focus, so Enter may press it"
            self._misses += 1
            self._aim_anew(match)
        elif is_late:
            return True
        elif (is_moving and not never_rests) or self._may_be_another(match, found):
            give(game, self._held, BEAT_S)
        elif self._misses >= len(AIMS) and not self._has_begun_again:
            # What covered the first may have been a transition, which is over now.
            self._misses, self._has_begun_again, self._aimed_at = 0, True, None
        else:
            return True
        return False

    def _may_be_another(self, match: Match, found: Found) -> bool:
        takes_clicks = match.role in TAKES_CLICKS or match.pos or self._game.state.hovered
        return not (found.is_exact and takes_clicks) and self._game.t < self._began + FOR_A_BETTER_MATCH_S

    def _aim_anew(self, match: Match) -> None:
        if self._misses % len(AIMS):
            self._point_at(match, BEAT_S)
        else:
            self._aimed_at = None

    def _point_at(self, match: Match, seconds: float) -> None:
        give(self._game, self._held, seconds, pointer=point_on(match, AIMS[self._misses % len(AIMS)]))

    def _scroll(self, x: float, y: float, wheel: str) -> None:
        self._obstacle, self._aimed_at = "could not be scrolled into view", None
        give(self._game, [*self._held, f"mouse:{wheel}"], FRAME_S, pointer=(x, y))
        give(self._game, self._held, FRAME_S)

    def _wait(self, obstacle: str) -> None:
        self._obstacle, self._aimed_at = obstacle, None
        give(self._game, self._held, LOOK_AGAIN_S)
