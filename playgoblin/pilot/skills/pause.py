"""Opens the pause menu until each of its buttons is tried. Presses the other keys that may leave play."""

from collections.abc import Iterator

from playgoblin.pilot.skill import Offer, Priority, Skill
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.pointer import SETTLE_S
from playgoblin.pilot.world.world import World

BEFORE_THE_END_S = 60.0
"""In some games the key quits, so the first press is late unless its action is named for pausing."""
MAX_OPENINGS = 12
DULL_PAGE_S = 15.0


class Pause(Skill):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        game, is_named = self.game, world.actions.named_pause is not None
        length = game.deadline - game.t
        self._others_from_t = game.deadline - min(BEFORE_THE_END_S, length / 5)
        self._from_t = game.deadline - length * 0.25 if is_named else self._others_from_t
        self._openings = 0
        self._pressed: set[str] = set()
        self._pages: set[tuple[int, str]] = set()

    def offers(self, seen: Observation) -> Iterator[Offer]:
        screens = self.world.screens
        place, is_bare = (self.game.state.loads, seen.signature), not (seen.in_control or seen.screen.buttons)
        is_dull = screens.dull_s.get(seen.signature, 0) > DULL_PAGE_S
        if is_bare and is_dull and self.world.actions.pause and place not in self._pages:
            yield Offer("leave page", lambda until: self._leave_page(place), priority=Priority.SOON)
        others = [own.input for own in self.world.actions.held_back if own.input not in self._pressed]
        if others and seen.t >= self._others_from_t and not seen.paused:
            yield Offer("held back key", lambda until: self._press(self.rng.choice(others)), weight=0.15)
        if seen.t < self._from_t or seen.paused or not self.world.actions.pause:
            return
        has_more = not self._openings or (
            self._openings < MAX_OPENINGS and screens.untried(screens.pause_menu)
        )
        if has_more and seen.in_control:
            yield Offer("pause", self.run, weight=0.1, priority=Priority.SOON)
        else:
            yield Offer("pause again", self.run, weight=0.02 if seen.in_control else 0.2)

    def run(self, until: float) -> None:
        if not self._openings and self.world.in_control:
            self.world.screens.tried.clear()  # A menu that worked at the start may be dead after a return.
        self._openings += self.world.in_control
        self.game.tap(self.world.actions.pause[0].input, SETTLE_S)
        self.game.screen()
        self.world.screens.pause_menu = self.world.observe().signature

    def _leave_page(self, place: tuple[int, str]) -> None:
        """A page of help or credits may have no button, and close with the key that pauses."""
        self._pages.add(place)
        self.game.tap(self.world.actions.pause[0].input, SETTLE_S)

    def _press(self, name: str) -> None:
        self._pressed.add(name)
        self.game.tap(name, SETTLE_S)


SKILL = Pause
