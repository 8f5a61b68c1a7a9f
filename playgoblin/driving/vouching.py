"""Puts the steps that nobody vouches for, such as an agent's, through the pilot's safety gate."""

from collections.abc import Sequence
from itertools import chain

from playgoblin.config import Config
from playgoblin.errors import StepError
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.safety import Safety
from playgoblin.protocol.events import CLICK
from playgoblin.protocol.messages import Button, GetBindings
from playgoblin.session.launching import LaunchedSession
from playgoblin.session.locating import called
from playgoblin.steps import CLICKS, parse_step


class Gatekeeper:
    """In a box, it refuses only what the settings ban. A button that the settings' steps name is allowed."""

    def __init__(self, game: LaunchedSession, config: Config) -> None:
        self._game = game
        self._safety = Safety(game, config.pilot, Memory(), is_boxed=game.is_boxed)
        lists = [start.steps for start in config.start] + [screen.steps for screen in config.screen]
        steps = map(parse_step, chain(config.pilot.start_steps, *lists))
        self._named = [step.what for step in steps if step.verb in CLICKS]

    def check(self, inputs: Sequence[str]) -> None:
        """Raises StepError if they may do harm, where the pointer and the focus are now."""
        game, safety = self._game, self._safety
        bindings = game.ask(GetBindings()).bindings
        safety.read(bindings)
        for name in inputs:
            path = ""
            if name.startswith("mouse:") and not game.state.captured:
                path = game.hovered
            elif name in safety.pressing_focus or name == "char: ":
                path = game.state.focus
            for button in game.screen().buttons:
                if button.path == path and not self._may_click(button):
                    raise self._refusal(
                        button.label, is_banned=safety.is_never_clicked(button.label, button.path)
                    )
            is_banned = safety.is_never_pressed(name, bindings)
            if is_banned or not (game.is_boxed or safety.may_press(name) or (name == CLICK and path)):
                raise self._refusal(name, is_banned=is_banned)

    def _may_click(self, button: Button) -> bool:
        if any(called(words, [button]) for words in self._named):
            return True
        if self._game.is_boxed:
            return not self._safety.is_never_clicked(button.label, button.path)
        return self._safety.may_click(button)

    def _refusal(self, name: str, *, is_banned: bool) -> StepError:
        if is_banned:
            return StepError(f"the settings' never_click or never_press keeps the bot off “{name}”")
        return StepError(
            f"“{name}” may quit, delete, buy or send something, and this launch is not boxed. "
            "Only the user's own settings or test may name it"
        )
