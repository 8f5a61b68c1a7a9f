"""Notes where play has led, and tells whether other play has led to the same place."""

import math
from collections import Counter

from playgoblin.analysis.derived.features import wording
from playgoblin.analysis.derived.words import short_name
from playgoblin.protocol.events import Input, Variables
from playgoblin.protocol.run import Run
from playgoblin.protocol.saved_start import ChangedVariable, Destination
from playgoblin.protocol.secret_names import HIDDEN
from playgoblin.protocol.secrets import Scrubber
from playgoblin.session.session import Session
from playgoblin.session.tape import DRIFT_M
from playgoblin.variables.names import SCREEN, joined, keys_of, root_of
from playgoblin.variables.scalars import Scalar, decoded
from playgoblin.variables.values import Values

MAX_VARIABLES, MAX_SHOWN, MAX_LETTERS = 12, 12, 80
"""They keep the note short enough to be read in a commit."""
SAME_PLACE_M = 4.0
"""Steps that walk to a thing may come up to it from another side."""


def destination_of(game: Session, run: Run) -> Destination:
    """Notes where the game is now. `run` is its log so far."""
    scrubber, screen = Scrubber(), game.screen()

    def is_fit(text: str) -> bool:
        return len(text) <= MAX_LETTERS and scrubber.text(text) == text

    # The engine numbers the nodes that have no name, and differently after any edit.
    buttons = [
        button for button in screen.buttons if is_fit(button.label) and not button.label.startswith("@")
    ]
    position = game.player_position()
    return Destination(
        scene=scrubber.text(game.state.scene),
        player=position and (round(position[0], 2), round(position[1], 2), round(position[2], 2)),
        buttons={scrubber.text(button.path): button.label for button in buttons[:MAX_SHOWN]},
        texts=[text for text in dict.fromkeys(screen.texts) if is_fit(text) and wording(text)][:MAX_SHOWN],
        variables=telling_variables(run, game.values()),
    )


def telling_variables(run: Run, values: Values) -> dict[str, ChangedVariable]:
    """Chooses the variables that say most about what was achieved. The most telling comes first.

    Those are the ones that changed seldom, and late. One that changes more often than anything is pressed
    is a clock or the like, and a holder of which there are several cannot be named.
    """
    first: dict[str, Scalar] = {}
    changes: Counter[str] = Counter()
    changed_t: dict[str, float] = {}
    last: dict[str, Scalar] = {}
    went_back: set[str] = set()
    for event in run.of(Variables):
        for name, value in Values(event.data).items():
            if name in last and last[name] != value:
                changes[name] += 1
                changed_t[name] = event.t
                if value == first[name]:
                    went_back.add(name)
            first.setdefault(name, value)
            last[name] = value
    found, presses = {}, len([event for event in run.of(Input) if event.data.hold])
    for holder, held in values.held.items():
        if holder == SCREEN or values.holders(root_of(holder)) != [root_of(holder)]:
            continue
        for path, value in held.items():
            name = joined(holder, path)
            is_earned = first.get(name, value) != value and changes[name] <= max(1, presses)
            if is_earned and _is_worth_noting(name, value, run):
                found[name] = ChangedVariable(first[name], value, lasting=name not in went_back)

    def rank(name: str) -> tuple[bool, int, int, float, str]:
        is_private, depth = "._" in name, len(keys_of(name))
        return is_private, max(1, changes[name]), depth, -changed_t.get(name, math.inf), name

    ranked = sorted(found, key=rank)
    return {name: found[name] for name in ranked[:MAX_VARIABLES]}


def _is_worth_noting(name: str, value: Scalar, run: Run) -> bool:
    if decoded(value) != value or (isinstance(value, float) and not value.is_integer()):
        return False
    if isinstance(value, str) and (len(value) > MAX_LETTERS or HIDDEN in value):
        return False
    return run.variables.shown(name, value) == (name, value)


def is_exactly_at(game: Session, wanted: Destination) -> bool:
    """Whether all that was noted holds again, as it does after a tape that still fits."""
    screen, values = game.screen(), dict(game.values().items())
    labels = {button.label for button in screen.buttons}
    return (
        not _elsewhere(game, wanted, DRIFT_M)
        and labels.issuperset(wanted.buttons.values())
        and set(map(wording, screen.texts)).issuperset(map(wording, wanted.texts))
        and all(values.get(name, noted.now) == noted.now for name, noted in wanted.variables.items())
    )


def what_is_amiss(game: Session, wanted: Destination) -> str:
    """Says why the game is not at the destination, if it is not. Prices and wording may differ."""
    if elsewhere := _elsewhere(game, wanted, SAME_PLACE_M):
        return elsewhere
    values = dict(game.values().items())
    for name, noted in wanted.variables.items():
        if noted.lasting and name in values and values[name] == noted.was:
            return f"{name} is still {noted.was!r}, and not {noted.now!r}"
    screen = game.screen()
    shown = {word for button in screen.buttons for word in (button.path, button.label) if word}
    gone = [label or short_name(path) for path, label in wanted.buttons.items() if not {path, label} & shown]
    if len(gone) > len(wanted.buttons) / 2:
        return f"the button “{gone[0]}” is not shown"
    has_only_texts = wanted.texts and not (wanted.buttons or wanted.variables or wanted.player)
    if has_only_texts and set(map(wording, screen.texts)).isdisjoint(map(wording, wanted.texts)):
        return f"the text “{wanted.texts[0]}” is not shown"
    return ""


def _elsewhere(game: Session, wanted: Destination, within_m: float) -> str:
    if game.state.scene != wanted.scene:
        return f"the game is in {short_name(game.state.scene)}, and not in {short_name(wanted.scene)}"
    position = game.player_position()
    if wanted.player and position and (distance := math.dist(position, wanted.player)) > within_m:
        return f"the player is {distance:.0f} m from the place"
    return ""
