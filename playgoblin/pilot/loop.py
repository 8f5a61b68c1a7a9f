"""The pilot's one loop: observe, gather offers, choose one, run it, and reward it."""

from collections.abc import Sequence

from playgoblin.pilot.novelty import Novelty
from playgoblin.pilot.scheduler import TURN_S, Scheduler
from playgoblin.pilot.skill import Skill, classes_in
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.screen_graph import ScreenGraph
from playgoblin.pilot.world.senses import Senses
from playgoblin.pilot.world.world import World
from playgoblin.session.session import Session

MAX_IDLE_TURNS = 6
"""After so many in which no game time passed, the loop lets some pass itself."""
FIDGET_S = 0.02


def all_skills(world: World) -> dict[str, Skill]:
    """Gives every skill, and every probe, since those offer their tests in the same way."""
    kinds = classes_in("playgoblin.pilot.skills", "SKILL") | classes_in("playgoblin.pilot.probes", "PROBE")
    return {name: world.get(kind) for name, kind in kinds.items()}


class Loop:
    def __init__(self, world: World, skills: Sequence[Skill]) -> None:
        self._game = world.get(Session)
        self._senses = world.get(Senses)
        self._novelty = world.get(Novelty)
        self._screens = world.get(ScreenGraph)
        self._avatar = world.get(Avatar)
        self._skills = skills
        self._scheduler = Scheduler()
        self._idle_turns = 0

    def take_turn(self) -> None:
        game, seen = self._game, self._senses.observe()
        asked = (skill for skill in self._skills if seen.in_control or not skill.ON_FOOT)
        if offers := [offer for skill in asked for offer in skill.offers(seen)]:
            offer = self._scheduler.choose(seen.place, offers)
            offer.run(seen.t + TURN_S)
            after = self._senses.read_screen()
            seconds, novelty = game.t - seen.t, self._novelty.total - seen.progress.novelty
            self._scheduler.reward(seen.place, offer, seconds, novelty)
            self._screens.spend(after, seconds, novelty)
        self._idle_turns = self._idle_turns + 1 if game.t == seen.t else 0
        if self._idle_turns > MAX_IDLE_TURNS:
            if self._avatar.in_control:
                self._avatar.walker.stumble()
            game.wait(FIDGET_S)
