"""Opens the pause menu until each of its buttons is tried. Presses the other keys that may leave play."""

from collections.abc import Iterator

from playgoblin.pilot import shares
from playgoblin.pilot.skill import Offer, Priority, Skill
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.pointer import SETTLE_S
from playgoblin.pilot.world.screen_graph import ScreenGraph
from playgoblin.pilot.world.senses import Senses

BEFORE_THE_END_S = 60.0
"""In some games the key quits, so the first press is late unless its action is named for pausing."""
LAST_SHARE, NAMED_SHARE = 0.2, 0.25
"""Of a run's end: the most that is left to keys that may quit, and what is left to a named pause key."""
MAX_OPENINGS = 12
DULL_PAGE_S = 15.0
"""A screen with no button is left after so long with nothing new."""


class Pause(Skill):
    avatar: Avatar
    keymap: Keymap
    screens: ScreenGraph
    senses: Senses

    def __post_init__(self) -> None:
        game, is_named = self.game, self.keymap.actions.named_pause is not None
        length = game.deadline - game.t
        self._others_from_t = game.deadline - min(BEFORE_THE_END_S, length * LAST_SHARE)
        self._from_t = game.deadline - length * NAMED_SHARE if is_named else self._others_from_t
        self._openings = 0
        self._pressed: set[str] = set()
        self._paused_scenes: set[str] = set()
        self._pages: set[tuple[int, str]] = set()

    def offers(self, seen: Observation) -> Iterator[Offer]:
        page, actions = (seen.loads, seen.sight.signature), seen.actions
        if seen.is_bare and seen.dull_s > DULL_PAGE_S and actions.pause and page not in self._pages:
            yield Offer("leave page", lambda until: self._leave_page(page), priority=Priority.SOON)
        others = [action.input for action in actions.held_back if action.input not in self._pressed]
        if others and seen.t >= self._others_from_t and not seen.paused:
            yield Offer("held back key", lambda until: self._press(self.rng.choice(others)), shares.SMALL)
        if seen.t < self._from_t or seen.paused or not actions.pause:
            return
        has_more = self._openings < MAX_OPENINGS and seen.progress.has_untried_in_pause_menu
        # With no body, dull menus outweigh it for longer than the run has left.
        is_untried = actions.named_pause and seen.scene not in self._paused_scenes
        if (has_more or not self._openings) if seen.in_control else is_untried:
            yield Offer("pause", self.run, shares.SMALL, Priority.SOON)
        else:
            yield Offer("pause again", self.run, shares.RARE if seen.in_control else shares.SMALL)

    def run(self, until: float) -> None:
        if not self._openings and self.avatar.in_control:
            self.screens.tried.clear()  # A menu that worked at the start may be dead after a return.
        if self.avatar.in_control:
            self._openings += 1
        self._paused_scenes.add(self.game.state.scene)
        self.game.tap(self.keymap.actions.pause[0].input, SETTLE_S)
        self.game.screen()
        self.screens.pause_menu = self.senses.read_screen().signature

    def _leave_page(self, page: tuple[int, str]) -> None:
        """Presses the key that pauses, which may close a page of help or credits that has no button."""
        self._pages.add(page)
        self.game.tap(self.keymap.actions.pause[0].input, SETTLE_S)

    def _press(self, name: str) -> None:
        self._pressed.add(name)
        self.game.tap(name, SETTLE_S)


SKILL = Pause
