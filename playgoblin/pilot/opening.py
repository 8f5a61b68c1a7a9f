"""Takes the steps that the settings give, such as "click Start". The user vouches for them."""

from collections import Counter
from collections.abc import Sequence

from playgoblin.errors import GoblinError
from playgoblin.pilot.first_clicks import FirstClick
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.safety import Safety
from playgoblin.pilot.verbs.verbs import REST_S, Verbs
from playgoblin.pilot.world.pointer import Pointer
from playgoblin.pilot.world.world import World
from playgoblin.protocol.events import SetupError
from playgoblin.protocol.messages import Button
from playgoblin.session.locating import called, find
from playgoblin.session.looking import NotThereError, look
from playgoblin.session.session import Session
from playgoblin.steps import ParsedStep, ordinal_in, parse_step, point_in, unquoted

FIND_BUTTON_S = 20.0
LONGEST_FOR_LABEL_S = 15.0
"""Leaves time to click a button that is known by other means."""
BEFORE_THE_WAY_S = 3.0
"""For which a replay waits for a label, before it takes a button of its own way."""
BETWEEN_LOOKS_S = 0.25
FOR_ANOTHER_THING_S = 3.0
"""To click a card, a text or a thing in the world, where no button has the label."""


def take_steps(world: World, steps: Sequence[str], way: Sequence[str] = ()) -> bool:
    """Takes the steps in turn, and returns whether all could be taken.

    The game may be in another language than the steps. Where a label does not come up, a step takes the
    button that it took in an earlier run, or else one of `way`: the paths that a replay's own run clicked.
    """
    game, missed, uses, unclicked = world.get(Session), False, Counter[str](), list(way)
    verbs = Verbs(game, lambda: world, knows_all_keys=False)
    for step in steps:
        parsed = parse_step(step)
        try:
            if parsed.verb != "click" or _is_no_label(game, parsed):
                verbs.do(parsed)
                if parsed.verb == "wait":
                    game.wait(REST_S)
                continue
            label = parsed.what.casefold()
            earlier = world.get(Memory).first_clicks.get(label, [])[: uses[label] + 1]
            uses[label] += 1
            if clicked := _click(world, label, earlier[-1] if earlier else None, unclicked):
                unclicked = [path for path in unclicked if path != clicked.path]
            elif find(game, parsed.what).matches:
                verbs.do(parsed._replace(within=FOR_ANOTHER_THING_S))
            else:
                raise look(game).miss(parsed.what)
        except GoblinError as error:
            is_miss = parsed.verb == "click" and isinstance(error, NotThereError)
            outcome = "found no such button" if is_miss else "failed"
            game.log(SetupError(fatal=False), f"The start step “{step}” {outcome}: {error}.")
            missed = True
    return not missed


def _is_no_label(game: Session, step: ParsedStep) -> bool:
    """Whether a click says more than a label does, such as a point, or which of several is meant."""
    says_more = point_in(step.what) or ordinal_in(step.what) or unquoted(step.what) != step.what
    return step.within is not None or bool(says_more and not called(step.what, game.screen().buttons))


def _shows_another_thing(game: Session, label: str) -> bool:
    """Whether something that is no button has that very name, and takes clicks."""
    found = find(game, label, lambda match: match.rect and match.role in ("card", "field"))
    return found.is_exact


def _click(world: World, label: str, earlier: FirstClick | None, way: Sequence[str]) -> Button | None:
    game = world.get(Session)
    began = game.t
    for_label_s = min(earlier.waited_s, LONGEST_FOR_LABEL_S) if earlier else BEFORE_THE_WAY_S
    while game.t < began + FIND_BUTTON_S:
        shown = game.screen().buttons
        button = called(label, shown)
        is_sure = button is not None
        if not (is_sure or earlier) and _shows_another_thing(game, label):
            return None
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
