"""Saves, plays on and loads, in a run for the laws. A check then compares the two moments."""

from collections.abc import Iterator
from functools import partial

from playgoblin.analysis.derived.vocabulary import LOADS, RESUMES, SAVES
from playgoblin.pilot import shares
from playgoblin.pilot.laws.game_menu import TRANSITION_S, GameMenu
from playgoblin.pilot.laws.play_time import PlayTime
from playgoblin.pilot.probe import Probe
from playgoblin.pilot.probes.taken_things import TakenProbe
from playgoblin.pilot.skill import Offer, Priority
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.pointer import Pointer
from playgoblin.pilot.world.temper import Temper

BEFORE_A_SAVE_S, BEFORE_A_LOAD_S = 18.0, 10.0
"""Of play, so that there is something to keep and something to undo."""
MAX_SAVES = 2


class SaveAndLoad(Probe):
    menu: GameMenu
    play_time: PlayTime
    pointer: Pointer
    taken: TakenProbe
    temper: Temper

    def __post_init__(self) -> None:
        self._next_s = BEFORE_A_SAVE_S
        self._saves_left = MAX_SAVES if self.temper.tests_laws else 0
        self._has_saved = False

    def offers(self, seen: Observation) -> Iterator[Offer]:
        is_wanted = seen.is_playing and (self._saves_left or self._has_saved)
        if is_wanted and (played_s := self.play_time.seconds(seen)) >= self._next_s:
            yield Offer("save", partial(self._take_turn, played_s), shares.OVERRIDING, Priority.SOON)

    def _take_turn(self, played_s: float, until: float) -> None:
        with self.play_time.testing():
            (self._load if self._has_saved else self._save)()
            self.menu.resume()
        self._next_s = played_s + (BEFORE_A_LOAD_S if self._has_saved else BEFORE_A_SAVE_S)

    def _save(self) -> None:
        self.taken.note_a_save()
        self._has_saved = self.menu.open_and_click(SAVES)
        self._saves_left -= 1

    def _load(self) -> None:
        # In a pause menu, Continue only resumes.
        if self.menu.open_and_click(LOADS - RESUMES) or (
            self.menu.go_to_title() and self.pointer.click_one_that_says(LOADS)
        ):
            self.game.wait(TRANSITION_S)
            self.taken.judge_a_load()
        self._has_saved = False


PROBE = SaveAndLoad
