"""The game's bindings as they are now, and the actions that the pilot makes of them."""

from playgoblin.pilot.safety import Safety
from playgoblin.pilot.world.actions import Actions
from playgoblin.protocol.messages import GetBindings
from playgoblin.session.session import Session


class Keymap:
    def __init__(self, game: Session, safety: Safety) -> None:
        self._game = game
        self._safety = safety
        self.read()

    def read(self) -> None:
        self.bindings = self._game.ask(GetBindings()).bindings
        self._safety.read(self.bindings)
        self.actions = Actions(self.bindings, self._safety.may_press)

    def retire(self, name: str) -> None:
        """Takes an input out of ordinary play. It opens a screen of its own, which has now been seen."""
        self.actions = self.actions.with_opener(name)
