"""Starts the game again once its player has long been out of play, and nothing happens."""

from collections.abc import Iterator

from playgoblin.analysis.derived.endings import sounds_like_an_ending
from playgoblin.pilot.skill import Offer, Priority, Skill
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.rescue import restart
from playgoblin.pilot.world.screen_graph import has_a_number_changed, numbers_on
from playgoblin.pilot.world.world import LostError, World

AFTER_AN_ENDING_S = 12.0
STILL_S = 75.0
"""With no word of an ending. The test for a softlock comes first."""
TEXT_LEAD_S = 3.0
TRIES = 2
WORTH_A_LAUNCH_S = 100.0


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
        game, loads = self.game, self.game.state.loads
        has_restarted = restart(self.world, lambda: game.state.loads != loads)
        self._news_t, self._failures = game.t, 0 if has_restarted else self._failures + 1
        is_hopeless = self._failures >= TRIES and game.t - self._numbers_t > STILL_S
        if is_hopeless and self.world.may_rescue and game.deadline - game.t > WORTH_A_LAUNCH_S:
            raise LostError("stalled")


SKILL = Restart
