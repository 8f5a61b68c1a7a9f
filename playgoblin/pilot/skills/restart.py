"""Starts the game again once its player has long been out of play, and nothing happens."""

from collections.abc import Iterator, Sequence

from playgoblin.analysis.derived.endings import sounds_like_an_ending
from playgoblin.pilot.skill import Offer, Priority, Skill
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.rescue import Rescue
from playgoblin.pilot.world.sight import has_a_number_changed
from playgoblin.pilot.world.trail import TEXT_LEAD_S

AFTER_AN_ENDING_S = 12.0
"""With nothing new. Until then the game may restart by itself."""
STILL_S = 75.0
"""With no word of an ending. The test for a softlock comes first."""
TRIES = 2


class Restart(Skill):
    rescue: Rescue

    def __post_init__(self) -> None:
        self._news_t = self._numbers_t = self.game.t
        self._novelty = 0.0
        self._numbers: Sequence[str] = []
        self._failures = 0

    def offers(self, seen: Observation) -> Iterator[Offer]:
        progress = seen.progress
        if seen.in_control:
            self._news_t, self._failures = seen.t, 0
            return
        if progress.novelty > self._novelty:
            self._news_t, self._novelty = seen.t, progress.novelty
        if has_a_number_changed(self._numbers, numbers := seen.sight.numbers):
            self._numbers_t = seen.t
        self._numbers, dull_s = numbers, seen.t - self._news_t
        if (
            progress.has_driven
            or not (progress.has_played or progress.saw_a_character)
            or dull_s < AFTER_AN_ENDING_S
        ):
            return
        said = seen.texts_since(seen.t - seen.out_of_control_s - TEXT_LEAD_S)
        if any(map(sounds_like_an_ending, said)) or min(dull_s, seen.t - self._numbers_t) > STILL_S:
            yield Offer("restart", self.run, priority=Priority.SOON)

    def run(self, until: float) -> None:
        self._failures = 0 if self.rescue.restart() else self._failures + 1
        self._news_t = self.game.t
        if self._failures >= TRIES and self.game.t - self._numbers_t > STILL_S:
            self.rescue.give_up()


SKILL = Restart
