"""Presses on through splash screens, dialogue, inventories and pauses."""

from collections.abc import Iterator

from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.screen_graph import buttons_of
from playgoblin.pilot.world.trail import wordings
from playgoblin.pilot.world.world import World
from playgoblin.protocol.events import CLICK

MAX_DIALOGUE_S = 120.0
RESCUE_AFTER_S = 5.0


class Dialogue(Skill):
    _tries = 0

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if seen.in_control:
            self._tries = 0
            return
        yield Offer("dialogue", self.run, weight=0.15 if seen.screen.buttons else 1)
        rescue = self.world.actions.rescue
        if self.world.known_walker and rescue and seen.out_of_control_s > RESCUE_AFTER_S:
            yield Offer("dialogue rescue", lambda until: self.game.tap(rescue[0].input), weight=0.2)

    def run(self, until: float) -> None:
        """For as long as new lines come, since a trial of the controls between two takes many seconds."""
        game, loads, self._tries = self.game, self.game.state.loads, self._tries + 1
        said, buttons = wordings(game.screen()), set(buttons_of(game.screen()))
        patience, until = 1, game.t + MAX_DIALOGUE_S
        while patience and game.t < until:
            press_on(self.world, self._tries - 1)
            if game.in_play or game.state.loads != loads or set(buttons_of(game.screen())) - buttons:
                return
            news = wordings(game.screen()) - said
            patience = 2 if news else patience - 1  # One press may only finish typing a line.
            said |= news


def press_on(world: World, tries_before: int) -> None:
    """The accept keys. By turns, also the key that opened the screen, or a click on it."""
    game, actions, was_paused = world.game, world.actions, world.game.state.paused
    is_clicks_turn = tries_before % 2 == 1
    if was_paused and not is_clicks_turn and (keys := world.trail.pressed_before(game.t)):
        game.tap(keys[0], 0.3)
        if not game.state.paused:
            actions.retire(keys[0])
            return
    for action in actions.accept:
        game.tap(action.input, 0.2)
    if is_clicks_turn and not (screen := game.screen()).buttons and not game.state.captured:
        game.hold((), 0.05, pointer=(screen.size[0] / 2, screen.size[1] / 2))
        game.tap(CLICK)
    if game.state.paused and actions.pause and tries_before:
        game.tap(actions.pause[0].input)
    game.wait(0.4)


SKILL = Dialogue
