"""Tries to walk and to act once the game has announced a defeat."""

import math
from collections.abc import Callable
from functools import partial

from playgoblin.analysis.derived.endings import announces_a_defeat
from playgoblin.analysis.derived.features import wording
from playgoblin.analysis.derived.laws.readings import PRESSED, WAITED
from playgoblin.analysis.derived.words import one_line
from playgoblin.pilot.laws.law_probe import LawProbe
from playgoblin.pilot.laws.readings import COAST_S, WAIT_S, Readings
from playgoblin.pilot.safety import Safety
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.trail import TEXT_LEAD_S
from playgoblin.protocol.events import CLICK, Data, LawTested
from playgoblin.session.lockstep import TAP_S

MAX_TESTS, MAX_KEYS, PRESSES_OF_A_KEY = 2, 3, 2


class DefeatProbe(LawProbe):
    keymap: Keymap
    safety: Safety

    def __post_init__(self) -> None:
        self._tests = 0
        self._is_over = True
        """As last seen. Words that were there before play began announce nothing."""

    def due_test(self, seen: Observation) -> Callable[[], object] | None:
        text = next(filter(announces_a_defeat, seen.sight.screen.texts), "")
        self._is_over &= bool(text) or not seen.in_control
        if not text or not seen.in_play or self._is_over or self._tests >= MAX_TESTS:
            return None
        # The words may stay up for a player that has been given a new life.
        put_t = seen.footing.stood[0][0] if seen.footing and seen.footing.stood else -math.inf
        is_back = put_t > seen.shown_since.get(wording(text), seen.t) - TEXT_LEAD_S
        return None if is_back else partial(self._test, text)

    def test_again(self, test: Data) -> bool:
        text = self._announcement()
        return isinstance(test, LawTested) and bool(text) and (self._test(text) or not self.game.in_play)

    def _announcement(self) -> str:
        return next(filter(announces_a_defeat, self.game.screen().texts), "")

    def _test(self, text: str) -> bool:
        game, actions, displacements = self.game, self.keymap.actions, self.game.displacements
        self._tests, self._is_over = self._tests + 1, True
        readings = Readings(game)
        game.wait(COAST_S)
        readings.take("settled")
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
        is_still_over = self._announcement() and game.displacements == displacements
        return bool(is_still_over) and readings.log("plays_when_dead", label=one_line(text))


PROBE = DefeatProbe
