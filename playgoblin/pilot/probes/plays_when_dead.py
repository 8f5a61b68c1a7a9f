"""Tries to walk and to act once the game has announced a defeat, or the player has no health left."""

import math
from collections.abc import Callable
from functools import partial

from playgoblin.analysis.derived.endings import announces_a_defeat, is_on_a_page_of_defeat
from playgoblin.analysis.derived.features import wording
from playgoblin.analysis.derived.laws.readings import PRESSED, RAN_OUT, SETTLED, WAITED
from playgoblin.analysis.derived.words import one_line
from playgoblin.pilot.laws.law_probe import LawProbe
from playgoblin.pilot.laws.player_health import PlayerHealth
from playgoblin.pilot.laws.readings import COAST_S, WAIT_S, Readings
from playgoblin.pilot.safety import Safety
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.sight import said_on
from playgoblin.pilot.world.trail import TEXT_LEAD_S
from playgoblin.protocol.events import CLICK, Data, LawTested
from playgoblin.protocol.messages import Screen
from playgoblin.session.lockstep import TAP_S

MAX_TESTS, MAX_KEYS, PRESSES_OF_A_KEY = 2, 3, 2
LOOK_EVERY_S = 1.0
DYING_S = 3.0
"""The game may play on through a death's animation."""


class DefeatProbe(LawProbe):
    health: PlayerHealth
    keymap: Keymap
    safety: Safety

    def __post_init__(self) -> None:
        self._tests = 0
        self._look_t = 0.0
        self._is_over = True
        """As last seen. Words that were there before play began announce nothing."""

    def due_test(self, seen: Observation) -> Callable[[], object] | None:
        text = _announcement(seen.sight.screen)
        self._is_over &= bool(text) or not seen.in_control
        if not seen.in_play or self._is_over or self._tests >= MAX_TESTS:
            return None
        if not text:
            return self._look_at_health if seen.in_control and seen.t >= self._look_t else None
        # The words may stay up for a player that has been given a new life.
        put_t = seen.footing.stood[0][0] if seen.footing and seen.footing.stood else -math.inf
        is_back = put_t > seen.shown_since.get(wording(text), seen.t) - TEXT_LEAD_S
        return None if is_back else partial(self._test, text)

    def test_again(self, test: Data) -> bool:
        if isinstance(test, LawTested) and RAN_OUT in test.steps:
            if self.game.in_play and self.health.has_run_out(test.label):
                self._test_with_no_health(test.label)
            return True
        text = _announcement(self.game.screen())
        return bool(text) and (self._test(text) or not self.game.in_play)

    def _look_at_health(self) -> None:
        self._look_t = self.game.t + LOOK_EVERY_S
        if name := self.health.name_if_run_out():
            self._test_with_no_health(name)

    def _test_with_no_health(self, name: str) -> None:
        """A game that says something new has noticed the death, and may mean the player to go on."""
        game, displacements, readings = self.game, self.game.displacements, Readings(self.game)
        said = said_on(game.screen())

        def is_unnoticed() -> bool:
            is_silent = said_on(game.screen()) <= said
            return game.plays_on(displacements) and is_silent and self.health.has_run_out(name)

        for _ in range(round(DYING_S / COAST_S)):
            game.wait(COAST_S)
            if not is_unnoticed():
                return
        self._tests += 1
        readings.take(RAN_OUT)
        for pair in self.keymap.actions.pairs[:1]:
            readings.try_to_walk(pair)
        if is_unnoticed():
            readings.log("plays_when_dead", label=name)

    def _test(self, text: str) -> bool:
        game, actions, displacements = self.game, self.keymap.actions, self.game.displacements
        self._tests, self._is_over = self._tests + 1, True
        readings = Readings(game)
        game.wait(COAST_S)
        readings.take(SETTLED)
        for pair in actions.pairs[:1]:
            readings.try_to_walk(pair)
        # Those that accept may begin the next game.
        leaving = {*self.safety.pressing_focus, *(action.input for action in actions.accept)}
        keys = [action.input for action in actions.others if action.declared and action.input not in leaving]
        for key in keys[:MAX_KEYS] * PRESSES_OF_A_KEY:
            if not (key == CLICK and game.hovered):
                game.wait(WAIT_S)
                readings.take(WAITED)
                game.hold([key], TAP_S)
                readings.take(PRESSED)
        is_still_over = _announcement(game.screen()) and game.displacements == displacements
        return bool(is_still_over) and readings.log("plays_when_dead", label=one_line(text))


def _announcement(screen: Screen) -> str:
    labels = (button.label for button in screen.buttons if is_on_a_page_of_defeat(button.path))
    return next(filter(announces_a_defeat, screen.texts), "") or next(labels, "")


PROBE = DefeatProbe
