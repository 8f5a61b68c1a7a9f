"""Pauses and acts while the game is between two things: after a death, or a click that leads on."""

import math
from collections.abc import Iterator
from functools import partial

from playgoblin.analysis.derived.vocabulary import Leads, leads
from playgoblin.pilot import shares
from playgoblin.pilot.skill import Offer, Priority, Skill
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.pointer import PRESS_S, QUICK_S
from playgoblin.pilot.world.temper import Temper
from playgoblin.protocol.events import CLICK
from playgoblin.protocol.messages import Button
from playgoblin.protocol.run import TAPE_FPS

JUST_LOST_S = 1.0
TRANSITION_S = 2.5
"""Few fades or deaths take longer."""
AFTER_A_LOAD_S = 0.2
REST_S = 30.0
OTHERS_CHANCE = 0.2
"""Of any other key, in place of the one that pauses."""
WHILE_HELD_CHANCE = 0.5
"""Of pausing before the click is released."""


class Interrupt(Skill):
    keymap: Keymap
    temper: Temper

    def __post_init__(self) -> None:
        # The first half of a run is left to orderly play.
        self._next_t = (self.game.t + self.game.deadline) / 2 if self.temper.is_hasty else math.inf

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if seen.in_control or seen.t < self._next_t:
            return
        buttons, presses = seen.menu.clickable, seen.menu.presses
        if seen.progress.has_played and seen.out_of_control_s < JUST_LOST_S and not buttons:
            yield Offer("interrupt", lambda until: self._hammer(), priority=Priority.SOON)
        onward = [
            button for name, button in buttons.items() if leads(button) >= Leads.TO_TITLE and presses[name]
        ]
        if onward:
            yield Offer("interrupt click", partial(self._click, onward), weight=shares.BEFORE_MASHING)

    def _click(self, buttons: list[Button], until: float) -> None:
        button = self.rng.choice(buttons)
        self.game.hold((), QUICK_S, pointer=button.point)
        if self.game.screen().aimed_at == button.path:
            self.game.hold([CLICK], PRESS_S)
            # Hiding a menu lets go of the button that is held, in the middle of the key's own handler.
            if (pause := self.keymap.actions.named_pause) and self.rng.random() < WHILE_HELD_CHANCE:
                self.game.hold([CLICK, pause], PRESS_S)
            self._hammer()

    def _hammer(self) -> None:
        """Presses in every other frame, since a fault of this kind may be one frame wide."""
        game, rng, actions = self.game, self.rng, self.keymap.actions
        others = [name for name in actions.everything if name != CLICK]
        pause = [actions.named_pause] if actions.named_pause else []
        held = [rng.choice(actions.pairs).first.input] if actions.pairs else []
        loads, until = game.state.loads, game.t + TRANSITION_S
        game.hold(held, rng.randint(1, 2) / TAPE_FPS)
        while game.t < until and (keys := pause if pause and rng.random() > OTHERS_CHANCE else others):
            game.hold([*held, rng.choice(keys)], 1 / TAPE_FPS)
            game.hold(held, 1 / TAPE_FPS)
            if game.state.loads != loads:
                until = min(until, game.t + AFTER_A_LOAD_S)
        game.wait(QUICK_S)
        self._next_t = game.t + REST_S


SKILL = Interrupt
