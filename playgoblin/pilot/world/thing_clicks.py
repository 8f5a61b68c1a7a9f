"""Logs the clicks on a card or a unit that a rule waits for, since writers log only those on buttons."""

from collections.abc import Sequence

from playgoblin.config import Config
from playgoblin.pilot.world.presses import NoticingLink
from playgoblin.protocol.events import CLICK, Trigger
from playgoblin.protocol.messages import Flat
from playgoblin.session.locating import find
from playgoblin.session.session import Session


class ThingClicks:
    def __init__(self, game: Session, config: Config) -> None:
        triggers = {rule.trigger for rule in config.variable_rules}
        self._triggers = sorted(trigger for trigger in triggers if trigger and trigger.verb == "click")
        self._game = game
        if self._triggers and game.supports("find"):
            game.link = NoticingLink(game.link, self._before_press)

    def _before_press(self, inputs: Sequence[str], point: Flat | None) -> None:
        game = self._game
        if CLICK not in inputs or point is None or game.state.captured or game.hovered:
            return
        for trigger in self._triggers:
            found = find(game, trigger.subject, lambda match: match.role not in ("button", "text"))
            if found.is_exact and any(match.is_reached and not match.is_disabled for match in found.matches):
                game.log(Trigger(game.state.frame), str(trigger))
