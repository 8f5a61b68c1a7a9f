"""Starts the game again once its player has long been out of play, and nothing happens."""

from collections.abc import Iterator

from playgoblin.analysis.derived.endings import sounds_like_an_ending
from playgoblin.pilot.skill import Offer, Priority, Skill
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.rescue import give_up, restart
from playgoblin.pilot.world.screen_graph import has_a_number_changed, numbers_on
from playgoblin.pilot.world.trail import TEXT_LEAD_S
from playgoblin.pilot.world.world import World

AFTER_AN_ENDING_S = 12.0
STILL_S = 75.0
"""With no word of an ending. The test for a softlock comes first."""
TRIES = 2


class Restart(Skill):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._news_t = self._numbers_t = self.game.t
        self._novelty = 0.0
        self._numbers: list[str] = []
        self._failures = 0

    def offers(self, seen: Observation) -> Iterator[Offer]:
        world = self.world
        if seen.in_control:
            self._news_t, self._failures = seen.t, 0
            return
        if world.novelty.total > self._novelty:
            self._news_t, self._novelty = seen.t, world.novelty.total
        if has_a_number_changed(self._numbers, numbers := numbers_on(seen.screen)):
            self._numbers_t = seen.t
        self._numbers, dull_s = numbers, seen.t - self._news_t
        if world.has_driven or not (world.has_played or world.saw_a_character) or dull_s < AFTER_AN_ENDING_S:
            return
        said = world.trail.texts_since(seen.t - seen.out_of_control_s - TEXT_LEAD_S)
        if any(map(sounds_like_an_ending, said)) or min(dull_s, seen.t - self._numbers_t) > STILL_S:
            yield Offer("restart", self.run, priority=Priority.SOON)

    def run(self, until: float) -> None:
        self._failures = 0 if restart(self.world) else self._failures + 1
        self._news_t = self.game.t
        if self._failures >= TRIES and self.game.t - self._numbers_t > STILL_S:
            give_up(self.world)


SKILL = Restart
