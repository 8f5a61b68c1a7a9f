"""The skill of an errand: takes the way that the finding's run took. Where that fails, the others play."""

from collections.abc import Iterator
from functools import partial

from playgoblin.analysis.derived.aim import Approach
from playgoblin.pilot.skill import Offer, Priority, Skill
from playgoblin.pilot.skills.dialogue import Dialogue
from playgoblin.pilot.trip import Trip
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.pointer import SETTLE_S, Pointer
from playgoblin.protocol.messages import Button

WAITING_TURNS, PATIENT_TURNS = 2, 6
"""Out of play, it waits and then presses on. After that the known way in is given up for a search."""
WAIT_S = 0.4
SEARCH_EVERY_S = 8.0
"""While no route is found, so that the other skills may open one."""
THROUGH_A_DOOR_S, PAST_A_PLACE_S = 1.5, 0.5


class Seek(Skill):
    avatar: Avatar
    dialogue: Dialogue
    pointer: Pointer
    trip: Trip
    seeks_a_place: bool

    def __post_init__(self) -> None:
        self._errand = self.trip.errand
        self._unclicked = list(self._errand.buttons)
        self._turns, self._next_search_t, self._has_paused = 0, 0.0, False

    def offers(self, seen: Observation) -> Iterator[Offer]:
        offer, errand = partial(Offer, priority=Priority.ERRAND), self._errand
        is_in_scene = seen.scene == errand.scene
        door = None if is_in_scene else errand.doors.get(seen.scene)
        way = errand.aim.approach if is_in_scene else door
        # Of the buttons in sight, the one that was clicked last leads furthest.
        shown = {button.path: button for button in seen.menu.clickable.values()}
        button = next((shown[path] for path in self._unclicked if path in shown), None)
        if button and (not seen.in_play or (is_in_scene and not self.seeks_a_place)):
            yield offer("seek button", partial(self._click, button))
        elif not seen.in_control:
            if self._turns < (WAITING_TURNS if seen.in_play else PATIENT_TURNS):
                yield offer("seek play", self._get_into_play)
        elif not (self.seeks_a_place or self._has_paused or door) and seen.actions.pause:
            yield offer("seek pause", partial(self._pause, seen.actions.pause[0].input))
        elif way and seen.t >= self._next_search_t:
            yield offer("seek place", partial(self._walk, way, way is door))

    def _click(self, button: Button, until: float) -> None:
        if self.pointer.click(button):
            self._unclicked.remove(button.path)
            self._turns = 0

    def _get_into_play(self, until: float) -> None:
        self._turns += 1
        if self._turns <= WAITING_TURNS and not self.game.state.paused:
            self.game.wait(WAIT_S)
        else:
            self.dialogue.press_on(self._turns)

    def _pause(self, key: str, until: float) -> None:
        self._has_paused = True
        self.game.tap(key, SETTLE_S)

    def _walk(self, way: Approach, is_door: bool, until: float) -> None:
        walker, start = self.avatar.walker, self.game.feet_of(way.start)
        self._turns = 0
        if not self.trip.is_at(way.start):
            if (route := walker.route_to(start)) is None:
                self._next_search_t = self.game.t + SEARCH_EVERY_S
                return
            if not walker.head_for(start, route):
                return
        if is_door or not self.seeks_a_place:
            self.trip.cross(way, THROUGH_A_DOOR_S if is_door else PAST_A_PLACE_S)
