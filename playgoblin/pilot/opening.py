"""Takes the steps that the settings give, such as "click Start". The user vouches for them."""

from collections import Counter
from collections.abc import Sequence

from playgoblin.pilot.first_clicks import FirstClick
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.safety import Safety
from playgoblin.pilot.world.pointer import Pointer
from playgoblin.pilot.world.world import World
from playgoblin.protocol.events import Input, SetupError
from playgoblin.protocol.messages import Button
from playgoblin.protocol.tape import to_frame
from playgoblin.session.locating import called
from playgoblin.session.session import Session
from playgoblin.steps import parse_step

FIND_BUTTON_S = 20.0
LONGEST_FOR_LABEL_S = 15.0
"""Leaves time to click a button that is known by other means."""
BEFORE_THE_WAY_S = 3.0
"""For which a replay waits for a label, before it takes a button of its own way."""
BETWEEN_KEYS_S, BETWEEN_LOOKS_S = 0.2, 0.25


def take_steps(world: World, steps: Sequence[str], way: Sequence[str] = ()) -> bool:
    """Takes the steps in turn, and returns whether all could be taken.

    The game may be in another language than the steps. Where a label does not come up, a step takes the
    button that it took in an earlier run, or else one of `way`: the paths that a replay's own run clicked.
    """
    game, missed, uses, unclicked = world.get(Session), False, Counter[str](), list(way)
    for step in steps:
        verb, what, seconds = parse_step(step)
        if verb != "click":
            game.repeat(Input(0, [f"key:{key}" for key in what.split("+") if key]), max(1, to_frame(seconds)))
            game.wait(BETWEEN_KEYS_S)
            continue
        label = what.casefold()
        earlier = world.get(Memory).first_clicks.get(label, [])[: uses[label] + 1]
        uses[label] += 1
        if clicked := _click(world, label, earlier[-1] if earlier else None, unclicked):
            unclicked = [path for path in unclicked if path != clicked.path]
        else:
            miss = game.look().miss(what)
            game.log(SetupError(fatal=False), f"The start step “{step}” found no such button: {miss}.")
            missed = True
    return not missed


def _click(world: World, label: str, earlier: FirstClick | None, way: Sequence[str]) -> Button | None:
    game = world.get(Session)
    began = game.t
    for_label_s = min(earlier.waited_s, LONGEST_FOR_LABEL_S) if earlier else BEFORE_THE_WAY_S
    while game.t < began + FIND_BUTTON_S:
        shown = game.screen().buttons
        button = called(label, shown)
        is_sure = button is not None
        if button is None and game.t >= began + for_label_s:
            on_the_way = (button for path in way for button in shown if button.path == path)
            button = earlier.likeliest(shown) if earlier else next(on_the_way, None)
            is_sure = bool(button and earlier and earlier.is_on(button))
        # Nobody vouches for a guess, so it is not clicked if it may do harm.
        may_click = button and (is_sure or world.get(Safety).may_click(button))
        if button and may_click and world.get(Pointer).click(button, is_vouched_for=is_sure):
            return button
        game.wait(BETWEEN_LOOKS_S)
    return None
