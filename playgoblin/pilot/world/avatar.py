"""The body that the pilot plays as: whether it has one, and the walker that steers it."""

import math
from random import Random

from playgoblin.config import Config
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.navigation.controls import Controls
from playgoblin.pilot.navigation.steering import Steering
from playgoblin.pilot.navigation.walker import Walker
from playgoblin.pilot.novelty import Novelty
from playgoblin.pilot.world.observation import Footing
from playgoblin.pilot.world.trail import LastAnswer, Trail
from playgoblin.session.session import Session


class Avatar:
    def __init__(
        self, game: Session, config: Config, rng: Random, memory: Memory, novelty: Novelty, trail: Trail
    ) -> None:
        self.known_walker: Walker | None = None
        self.has_played = False
        self.has_driven = False
        self.saw_a_character = False
        self.scenes_without_walker: set[str] = set()
        """Where a body that may be the player did not walk when it was tried."""
        self._game = game
        self._rng = rng
        self._memory = memory
        self._novelty = novelty
        self._trail = trail
        self._reaction_s = config.pilot.reaction_ms / 1000
        self._in_control_t = game.t

    @property
    def in_control(self) -> bool:
        return self.known_walker is not None and self._game.in_play

    @property
    def out_of_control_s(self) -> float:
        return self._game.t - self._in_control_t

    @property
    def walker(self) -> Walker:
        assert self.known_walker, "only a skill that is ON_FOOT has a walker"
        return self.known_walker

    def take_control(self, controls: Controls) -> None:
        self.lose_control()
        steering = Steering(self._game, controls, self._rng)
        self.known_walker = Walker(steering, self._memory, self._novelty, self._reaction_s)
        self.has_played, self._in_control_t = True, self._game.t
        self._trail.move_keys = {action.input for action in (*controls.moves, *controls.turns)}
        self._trail.note_a_move()

    def lose_control(self) -> None:
        """Gives up the walker: a menu holds the player, or the controls are not what they were."""
        if self.known_walker:
            self.known_walker.hand_over()
        self.known_walker = None

    def observe(self) -> None:
        """Follows one step of the game."""
        if self.in_control:
            self._in_control_t = self._game.t
            self._trail.last_answer = LastAnswer(self._game.state.loads)
            self.walker.observe()

    def to_a_hazard_m(self) -> float:
        """Measures how far it is, along the ground, to the nearest place that has cost a run its player."""
        hazards = self.walker.level.memory.hazards if self.in_control else ()
        return min((math.dist(place[:2], self._game.pos[:2]) for place in hazards), default=math.inf)

    def footing(self) -> Footing | None:
        if not self.in_control:
            return None
        game, walker, level = self._game, self.walker, self.walker.level
        return Footing(
            pos=game.pos,
            width=game.width,
            height=game.height,
            is_in_flight=not game.grounded and game.velocity[2] != 0,
            is_out_of_bounds=level.terrain.beyond_bounds(game.pos) > 0,
            to_a_hazard_m=self.to_a_hazard_m(),
            pushed_s=self._trail.pushed_s,
            progress_t=walker.progress_t,
            stood=tuple(self._trail.places),
            region=walker.region,
            cell_m=level.terrain.cell,
            is_level_known=level.is_known,
            has_ground_left=level.lap.goal is not None,
            rubbing_s=level.lap.rubbing_s,
            overhangs=len(level.terrain.overhangs),
            has_untried_holes=bool(level.terrain.holes.untried()),
        )
