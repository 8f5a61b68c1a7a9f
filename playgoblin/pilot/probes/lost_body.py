"""Watches a body that had stood in the level, and is now far below it."""

from collections.abc import Callable
from functools import partial

from playgoblin.analysis.derived.laws.readings import FELL, STILL_M
from playgoblin.analysis.derived.vocabulary import words
from playgoblin.analysis.derived.words import one_line
from playgoblin.pilot.laws.law_probe import LawProbe
from playgoblin.pilot.laws.readings import Readings, kind_of
from playgoblin.pilot.laws.things import things_of
from playgoblin.pilot.world.observation import Observation
from playgoblin.protocol.events import Data, LawTested, Vec
from playgoblin.protocol.messages import Find, Target

FAR_BELOW_M = 40.0
"""Where it last stood, and the player."""
WATCH_S, WATCHES = 4.0, 2
STOOD_FOR_S = 1.0
STEM_LETTERS = 4
"""So that "Enemies" names an enemy."""


class LostBodyProbe(LawProbe):
    def __post_init__(self) -> None:
        self._level_since: dict[str, tuple[float, float]] = {}
        """By path, when each body came to its present height, and that height."""
        self._stood: dict[str, Vec] = {}
        self._tested: set[str] = set()

    def due_test(self, seen: Observation) -> Callable[[], object] | None:
        player = self.game.player_position()
        if not (seen.in_control and player) or self.game.view == "top":
            return None
        bodies = {one.path: (one, one.pos) for one in seen.targets if one.role == "body" and one.pos}
        self._stood = {path: place for path, place in self._stood.items() if path in bodies}
        earlier, self._level_since = self._level_since, {}
        for path, (body, place) in bodies.items():
            since, height = earlier.get(path, (seen.t, place[1]))
            self._level_since[path] = (
                (since, height) if abs(height - place[1]) < STILL_M else (seen.t, place[1])
            )
            if seen.t - self._level_since[path][0] > STOOD_FOR_S:
                self._stood[path] = place
            stood = self._stood.get(path)
            if stood and place[1] < min(stood[1], player[1]) - FAR_BELOW_M and body.kind not in self._tested:
                return partial(self._test, body, stood)
        return None

    def test_again(self, test: Data) -> bool:
        if not isinstance(test, LawTested):
            return False
        body = next((one for one in self.game.targets() if one.path == test.subject), None)
        return body is None or self._test(body, None)

    def _test(self, body: Target, stood: Vec | None) -> bool:
        game = self.game
        self._tested.add(body.kind)
        own = (thing for thing in things_of(game) if thing.target.path == body.path)
        if any(thing.is_beaten for thing in own):
            return True  # The beaten may tumble off.
        readings = Readings(game)
        for _ in range(WATCHES):
            game.wait(WATCH_S)
            readings.take(FELL)
        return readings.log("not_solid", body.path, self._text_that_counts(body), stood)

    def _text_that_counts(self, body: Target) -> str:
        """Finds a text that names its kind, with the number that there are of those, this one too."""
        count = sum(one.kind == body.kind for one in self.game.targets())
        stems = {word[:STEM_LETTERS] for word in words(f"{kind_of(body)} {body.path.rpartition('/')[2]}")}
        for text in self.game.screen().texts:
            said = (word for word in words(text) if word.isalpha() and str(count) in words(text))
            if any(word[:STEM_LETTERS] in stems or self._answers_to(body, word) for word in said):
                return one_line(text)
        return ""

    def _answers_to(self, body: Target, word: str) -> bool:
        """As by its group or its class."""
        return any(match.path == body.path for match in self.game.ask(Find(word)).matches)


PROBE = LostBodyProbe
