"""Works out what has changed for a writer that can only give all its variables and its screen."""

from collections import Counter

from playgoblin.protocol.events import Variables
from playgoblin.protocol.messages import Changes, Scenery, Thing
from playgoblin.session.session import Session
from playgoblin.variables.values import Values

WORK_A_VALUE = 5


class PlainReadings:
    def __init__(self) -> None:
        self._values = Values()
        self._numbers: dict[tuple[str, int], int] = {}
        """Of each text, and which of its copies on screen it is."""
        self._shown: set[int] = set()

    def read(self, game: Session) -> Changes:
        variables = self._variables(game)
        work = WORK_A_VALUE * sum(map(len, self._values.held.values()))
        return Changes(variables, self._texts(game), work=work)

    def _variables(self, game: Session) -> Variables:
        was, self._values = self._values.held, game.values()
        change = Variables(game.state.frame, gone=[name for name in was if name not in self._values.held])
        for holder, values in self._values.held.items():
            if holder not in was:
                change.came[holder] = list(self._values.roots_of(holder))
            old = was.get(holder, {})
            change.unset[holder] = [path for path in old if path not in values]
            change.set[holder] = {path: value for path, value in values.items() if old.get(path, ()) != value}
        return change

    def _texts(self, game: Session) -> Scenery:
        screen, scenery, shown = game.screen(), Scenery(), set[int]()
        for text, times in Counter([*screen.texts, *screen.painted]).items():
            for copy in range(times):
                shown.add(number := self._numbers.setdefault((text, copy), len(self._numbers)))
                if number not in self._shown:
                    scenery.came[number], scenery.set[number] = Thing("", "text"), {"text": text}
        scenery.gone, self._shown = sorted(self._shown - shown), shown
        return scenery
