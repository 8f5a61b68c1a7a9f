"""Presses on through splash screens, dialogue, inventories and pauses."""

from collections.abc import Iterator

from playgoblin.pilot import shares
from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.pointer import PRESS_S
from playgoblin.pilot.world.sight import Eyes
from playgoblin.pilot.world.trail import Trail
from playgoblin.protocol.events import CLICK

MAX_DIALOGUE_S = 120.0
RESCUE_AFTER_S = 5.0
"""A player that has been out of play for so long may be waiting for its restart key."""
PRESSES_A_LINE = 2
"""One press may only finish typing a line."""
AFTER_A_PRESS_S, TO_CLOSE_S, TO_NEXT_LINE_S = 0.2, 0.3, 0.4
"""The time that the game is given to answer."""


class Dialogue(Skill):
    eyes: Eyes
    keymap: Keymap
    trail: Trail

    def __post_init__(self) -> None:
        self._tries = 0

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if seen.in_control:
            self._tries = 0
            return
        yield Offer("dialogue", self.run, weight=shares.SMALL if seen.sight.buttons else shares.USUAL)
        rescue = seen.actions.rescue
        if seen.progress.has_a_walker and rescue and seen.out_of_control_s > RESCUE_AFTER_S:
            yield Offer("dialogue rescue", lambda until: self.game.tap(rescue[0].input), weight=shares.SMALL)

    def run(self, until: float) -> None:
        """Goes on for as long as new lines come, since a trial of the controls between two takes long."""
        game, loads, first = self.game, self.game.state.loads, self.eyes.look()
        self._tries += 1
        said, patience, until = first.wordings, 1, game.t + MAX_DIALOGUE_S
        while patience and game.t < until:
            self.press_on(self._tries - 1)
            if (
                game.in_play
                or game.state.loads != loads
                or self.eyes.look().buttons.keys() - first.buttons.keys()
            ):
                return
            news = self.eyes.look().wordings - said
            patience = PRESSES_A_LINE if news else patience - 1
            said |= news

    def press_on(self, tries_before: int) -> None:
        """Presses the accept keys. By turns, also the key that opened the screen, or a click on it."""
        game, actions = self.game, self.keymap.actions
        is_clicks_turn = tries_before % 2 == 1
        if game.state.paused and not is_clicks_turn and (keys := self.trail.pressed_before(game.t)):
            game.tap(keys[0], TO_CLOSE_S)
            if not game.state.paused:
                self.keymap.retire(keys[0])
                return
        for action in actions.accept:
            game.tap(action.input, AFTER_A_PRESS_S)
        if is_clicks_turn and not (screen := game.screen()).buttons and not game.state.captured:
            game.hold((), PRESS_S, pointer=(screen.size[0] / 2, screen.size[1] / 2))
            game.tap(CLICK)
        if game.state.paused and actions.pause and tries_before:
            game.tap(actions.pause[0].input)
        game.wait(TO_NEXT_LINE_S)


SKILL = Dialogue
