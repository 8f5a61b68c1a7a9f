"""Finds the variable that is the player's health, and reads it."""

import re

from playgoblin.analysis.derived.laws.courses import is_number
from playgoblin.analysis.derived.laws.readings import is_health, thing_name
from playgoblin.analysis.derived.vocabulary import words
from playgoblin.protocol.messages import GetTargets
from playgoblin.session.session import Session
from playgoblin.variables.names import SCREEN, joined, root_of, split_name

_GOES_ON_IN_DEATH = re.compile(r"ghost|spectat", re.IGNORECASE)


class PlayerHealth:
    def __init__(self, game: Session) -> None:
        self._game = game
        self._names: dict[str, str] = {}
        """By the player's path."""

    def name_if_run_out(self) -> str:
        player = self._game.path
        if player not in self._names:
            self._names[player] = self._find(player)
        return name if (name := self._names[player]) and self.has_run_out(name) else ""

    def has_run_out(self, name: str) -> bool:
        held = self._game.values([split_name(name)]).held
        values = [value for paths in held.values() for value in paths.values()]
        return bool(values) and all(is_number(value) and value <= 0 for value in values)

    def _find(self, player: str) -> str:
        """Takes the player's own, or else the only one that no other thing has. The last life may be 0."""
        held = self._game.values().held
        if any(_GOES_ON_IN_DEATH.search(path) for values in held.values() for path in values):
            return ""
        others = {
            one for target in self._game.ask(GetTargets(holders=True)).targets for one in target.holders
        }
        roots = [root_of(holder) for holder in held]
        names = [
            joined(root, path)
            for root, (holder, values) in zip(roots, held.items(), strict=True)
            if holder not in others and holder != SCREEN
            for path, value in values.items()
            if path.isidentifier() and is_number(value) and value > 0 and is_health(path)
            if "lives" not in words(path) and roots.count(root) == 1
        ]
        own = [name for name in names if name.partition(".")[0] == thing_name(player)] or names
        return own[0] if len(own) == 1 else ""
