"""The one gate that every input passes. It keeps the pilot off what quits, deletes, buys or sends."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from playgoblin.analysis.derived import vocabulary as vocab
from playgoblin.analysis.derived.vocabulary import words
from playgoblin.analysis.derived.words import short_name
from playgoblin.config import PilotSettings
from playgoblin.pilot.memory import Memory
from playgoblin.protocol.events import CLICK
from playgoblin.protocol.messages import Binding, Button
from playgoblin.session.lockstep import Lockstep

_LEAVES_THE_BOX = vocab.QUITS | vocab.SPENDS_MONEY | vocab.LINKS
_HARMS_OUTSIDE_A_BOX = vocab.DESTROYS | vocab.SPENDS
_ONLY_AS_BUTTONS = vocab.EMPTIES | vocab.SENDS | vocab.SIGNS_IN


class Safety:
    def __init__(self, game: Lockstep, settings: PilotSettings, memory: Memory, *, is_boxed: bool) -> None:
        # In a box, Buy, Delete and Reset are features to test.
        harms = _LEAVES_THE_BOX if is_boxed else _LEAVES_THE_BOX | _HARMS_OUTSIDE_A_BOX
        self._harmful_actions = harms | vocab.NO_PART_OF_PLAY
        self._harmful_buttons = harms if is_boxed else harms | _ONLY_AS_BUTTONS
        self._harmless_calls = ("", "deletes") if is_boxed else ("",)
        self._harmful_unspaced = vocab.LEAVES_UNSPACED if is_boxed else vocab.HARMS_UNSPACED
        self.vouched_for = ""
        """The path of a button that the user's own steps name."""
        self._game = game
        self._memory = memory
        self._never_press = {name.casefold() for name in (*settings.never_press, *memory.fatal_inputs)}
        self._never_click = [name.casefold() for name in settings.never_click]
        self._banned: set[str] = set()
        self.pressing_focus = {"key:Enter", "key:Space"}
        self._focus, self._is_focus_safe = (0, ""), True
        self._reads_as_harmless = lru_cache(4096)(self._judge)

    def read(self, bindings: Sequence[Binding]) -> None:
        """Bans the inputs of harmful actions, also those that they share with a harmless one."""
        for binding in bindings:
            action = binding.action
            if action.casefold() in self._never_press or self._harmful_actions.intersection(words(action)):
                self._banned.update(binding.all_inputs)
            if binding.built_in and "accept" in action:
                self.pressing_focus.update(binding.inputs)

    def may_press(self, name: str) -> bool:
        return name not in self._banned and self._never_press.isdisjoint(_spellings(name))

    def may_click(self, button: Button) -> bool:
        if button.path == self.vouched_for:
            return True
        is_fatal = (self._game.state.scene, *button.point) in self._memory.fatal_points
        return not is_fatal and self._reads_as_harmless(button.label, button.path, button.harm)

    def _judge(self, text: str, path: str, call: str) -> bool:
        """Whether a button is harmless by its label, its node, and what its handler calls."""
        label = words(text)
        names = {*label, *words(short_name(path)), *(first + second for first, second in pairwise(label))}
        harms = names & self._harmful_buttons | set(self._harmful_unspaced.findall(text))
        # Back and Quit are often one scene, with one name and one handler.
        says_back = len(label) == 1 and label[0] in vocab.BACK
        is_harmless = not harms or (harms <= vocab.QUITS and bool(says_back or vocab.TO_TITLE & set(label)))
        calls = (*self._harmless_calls, "quits") if says_back else self._harmless_calls
        return is_harmless and call in calls and not self.is_never_clicked(text, path)

    def is_never_clicked(self, label: str, path: str) -> bool:
        """Whether the settings ban that button."""
        return any(name in f"{label}\n{path}".casefold() for name in self._never_click)

    def is_never_pressed(self, name: str, bindings: Sequence[Binding]) -> bool:
        """Whether the settings ban that input, or an action that has it."""
        actions = [binding.action.casefold() for binding in bindings if name in binding.all_inputs]
        return not self._never_press.isdisjoint([*_spellings(name), *actions])

    def allowed(self, inputs: Sequence[str]) -> list[str]:
        allowed = [name for name in inputs if self._is_allowed(name)]
        new = set(allowed).difference(self._game.held)
        # Another key may move the focus first, onto a button that was not judged.
        late = new & self.pressing_focus if self._game.state.focus and new - self.pressing_focus else ()
        return [name for name in allowed if name not in late]

    def _is_allowed(self, name: str) -> bool:
        game = self._game
        if name == CLICK and not game.state.captured and (name in game.held or game.hovered):
            return name in game.held or self._may_click_path(game.hovered)
        if name in self.pressing_focus and game.state.focus:
            if self._focus != (focus := (game.state.loads, game.state.focus)):
                self._focus, self._is_focus_safe = focus, self._may_click_path(game.state.focus)
            return self._is_focus_safe and self.may_press(name)
        return self.may_press(name)

    def _may_click_path(self, path: str) -> bool:
        return all(self.may_click(button) for button in self._game.screen().buttons if button.path == path)


def _spellings(name: str) -> list[str]:
    """Gives the words by which the settings may ban an input. A shortcut goes by each of its keys too."""
    device, _, which = name.casefold().partition(":")
    parts = [which, *which.split("+")] if device == "key" else [which]
    return [*parts, *(f"{device}:{part}" for part in parts)]
