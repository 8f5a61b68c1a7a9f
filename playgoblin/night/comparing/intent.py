"""Signs that an input which does nothing any more is meant to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from playgoblin.engines.playable import Playable
from playgoblin.night.comparing.edits import Edit, Edits
from playgoblin.night.comparing.mismatch import Mismatch, unnumbered
from playgoblin.protocol.events import CLICK
from playgoblin.protocol.messages import Binding, Button, GetBindings
from playgoblin.session.session import Session
from playgoblin.variables.names import joined

_CONDITION = re.compile(r"\b(?:if|elif|and|or|match|case)\b|&&|\|\|")
_NUMBER = re.compile(r"(?<![\w.])\d*\.?\d+")


@dataclass(frozen=True)
class Control:
    """What one input stands for in one build, at the moment of its press."""

    input: str
    bindings: Sequence[Binding]
    actions_read: frozenset[str]
    """All those that the build's code asks for."""
    button: Button | None
    """The enabled one under the pointer, for a click."""

    @classmethod
    def of(cls, game: Session, build: Playable, name: str) -> "Control":
        screen = game.screen()
        aimed = (button for button in screen.buttons if name == CLICK and button.path == screen.aimed_at)
        functions = build.code.functions if build.code else ()
        read = frozenset(action for function in functions for action, _ in function.actions)
        return cls(name, game.ask(GetBindings()).bindings, read, next(aimed, None))

    @property
    def bound(self) -> list[Binding]:
        return [binding for binding in self.bindings if self.input in binding.all_inputs]

    @property
    def own_actions(self) -> list[str]:
        return [binding.action for binding in self.bound if not binding.built_in]


def is_taken_away(old: Control, new: Control, edits: Edits) -> bool:
    """Whether the button was removed, moved or disabled, or the action removed or given another key."""
    if old.button and new.button:
        is_same_node = unnumbered(edits.renamed(old.button.path)) == unnumbered(new.button.path)
        return not (is_same_node or (old.button.label and old.button.label == new.button.label))
    if old.button or new.button:
        return True
    # An action that has lost all its keys was not given another.
    kept = [*new.bound, *(binding for binding in new.bindings if not binding.all_inputs)]
    now = {(binding.action, binding.built_in) for binding in kept}
    if any((edits.renamed(binding.action), binding.built_in) not in now for binding in old.bound):
        return True
    read = {edits.renamed(binding.action) for binding in old.bound if binding.action in old.actions_read}
    return not read <= new.actions_read


def sign_of_intent(
    old: Control, new: Control, cause: Edit | None, ran: Sequence[Edit], earlier: Sequence[Mismatch]
) -> str:
    """Takes the edits that ran after the press, and what differed between the builds before it."""
    if earlier:
        kind, owner, aspect = earlier[0].subject
        name = joined(owner, aspect) if kind == "variable" else owner.rpartition("/")[2]
        return f"The builds already differed in {name}, which may be the reason."
    if any(_names_another_input(edit, old, new) for edit in ran):
        return "The code that read it now reads another input, which may be meant."
    if sum(_conditions(edit.new_text) - _conditions(edit.old_text) for edit in ran) > 0:
        return "The code that it runs has a new condition, which may be meant."
    if cause and _is_tuning(cause):
        return "Only a number has changed, which may be meant."
    return ""


def _conditions(text: str) -> int:
    return len(_CONDITION.findall(text))


def _is_tuning(edit: Edit) -> bool:
    """A higher price or a longer cooldown rightly makes a press do nothing."""
    return edit.old_text != edit.new_text and _NUMBER.sub("0", edit.old_text) == _NUMBER.sub(
        "0", edit.new_text
    )


def _names_another_input(edit: Edit, old: Control, new: Control) -> bool:
    def is_in(text: str, word: str) -> bool:
        """In quotes, or as in KEY_X and KeyX."""
        return bool(re.search(rf"""(?:["']|\bkey_?|\barrow){re.escape(word)}\b""", text, re.IGNORECASE))

    def is_dropped(word: str) -> bool:
        return is_in(edit.old_text, word) and not is_in(edit.new_text, word)

    device, _, key = old.input.partition(":")
    if device == "key" and is_dropped(key):
        return bool(edit.new_text.strip())
    others = (one.action for one in new.bindings if not is_in(edit.old_text, one.action))
    return any(is_dropped(one.action) for one in old.bound) and any(
        is_in(edit.new_text, one) for one in others
    )
