"""All that the skills share: the game, the means to play it, and what is known of it."""

import random
from collections.abc import Set
from typing import NamedTuple

from playgoblin.config import Config
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.navigation.controls import Controls
from playgoblin.pilot.navigation.steering import Steering
from playgoblin.pilot.navigation.walker import Walker
from playgoblin.pilot.novelty import Novelty
from playgoblin.pilot.safety import Safety
from playgoblin.pilot.world.actions import Actions
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.pointer import Pointer
from playgoblin.pilot.world.screen_graph import ScreenGraph, signature_of
from playgoblin.pilot.world.trail import Trail
from playgoblin.protocol.messages import GetBindings
from playgoblin.session.session import Session

SCREEN_EVERY_S = 1.0
"""While a body is being steered."""
EAGER_EVERY = 4
CLICKS_A_NIGHT = 4
"""A button that earlier runs have clicked this often counts as tried."""


class LostError(Exception):
    """The player cannot be brought back into play. The message is the run's end reason."""


class Answer(NamedTuple):
    """Where the game was seen to answer input."""

    loads: int
    wordings: Set[str] | None = None
    """Those of the screen on which a click was answered. A body's answer holds for its whole scene."""

    def holds_for(self, loads: int, wordings: Set[str]) -> bool:
        """A screen that has replaced all of the last is a new scene in all but name."""
        return loads == self.loads and (self.wordings is None or not self.wordings.isdisjoint(wordings))


class World:
    def __init__(
        self, game: Session, config: Config, seed: int, memory: Memory, *, is_boxed: bool = False
    ) -> None:
        self.game = game
        self.config = config
        self.rng = random.Random(seed)
        self.is_hasty = seed % 2 == 0
        """Such a run clicks twice on what leads on, as an impatient player does."""
        self.is_eager = seed % EAGER_EVERY == 3
        """Such a run heads into play before it tries the rest of a menu, which may have no way back."""
        self.memory = memory
        self.novelty = Novelty(game, memory)
        self.safety = Safety(game, config.pilot, memory, is_boxed=is_boxed)
        self.screens = ScreenGraph({name for name, count in memory.clicks.items() if count >= CLICKS_A_NIGHT})
        self.pointer = Pointer(game, self.safety, self.screens)
        self.trail = Trail(game)
        self.read_bindings()
        self.has_played = self.has_driven = self.saw_a_character = False
        self.scenes_without_walker: set[str] = set()
        """Where a body that may be the player did not walk when it was tried."""
        self.last_answer: Answer | None = None
        self.may_rescue = True
        """Whether a player that is lost may be brought back by the game's own restart."""
        self.known_walker: Walker | None = None
        self._in_control_t = game.t
        game.gate = self.safety.allowed
        game.observers.append(self._follow_step)

    @property
    def in_control(self) -> bool:
        return self.known_walker is not None and self.game.in_play

    @property
    def walker(self) -> Walker:
        assert self.known_walker, "only a skill that is ON_FOOT has a walker"
        return self.known_walker

    def read_bindings(self) -> None:
        self.bindings = self.game.ask(GetBindings()).bindings
        self.safety.read(self.bindings)
        self.actions = Actions(self.bindings, self.safety.may_press)

    def observe(self) -> Observation:
        game, in_control = self.game, self.in_control
        screen, state = self.trail.look(max_age_s=SCREEN_EVERY_S * in_control), game.state
        signature, out_s = signature_of(state, screen), game.t - self._in_control_t
        self.screens.note(signature, list(self.pointer.clickable(screen)))
        self.novelty.note_screen(signature, screen.texts)
        return Observation(game.t, state.scene, state.paused, screen, signature, in_control, out_s)

    def take_control(self, controls: Controls) -> None:
        self.lose_control()
        steering = Steering(self.game, controls, self.rng)
        self.known_walker = Walker(steering, self.memory, self.novelty, self.config.pilot.reaction_ms / 1000)
        self.has_played, self._in_control_t = True, self.game.t
        self.trail.move_keys = {action.input for action in (*controls.moves, *controls.turns)}
        self.trail.note_a_move()

    def lose_control(self) -> None:
        """A menu holds the player, or the controls are not what they were."""
        if self.known_walker:
            self.known_walker.hand_over()
        self.known_walker = None

    def fidget(self) -> None:
        """Lets time pass, for when no skill has anything to do."""
        if self.in_control:
            self.walker.stumble()
        self.game.wait(0.02)

    def _follow_step(self) -> None:
        self.trail.observe()
        self.novelty.note_blocks(self.game.state.blocks)
        if self.in_control:
            self._in_control_t, self.last_answer = self.game.t, Answer(self.game.state.loads)
            self.walker.observe()
