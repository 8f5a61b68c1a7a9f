"""Finds the player and its controls by trying them, which also shows a dead one."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import partial

from playgoblin.config import Config
from playgoblin.pilot import shares
from playgoblin.pilot.probe import Probe
from playgoblin.pilot.probes.controls.calibration import calibrate
from playgoblin.pilot.skill import Offer
from playgoblin.pilot.skills.dialogue import Dialogue
from playgoblin.pilot.trip import Trip
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.sight import name_of
from playgoblin.protocol.messages import Body, Follow

CHARACTER_HINTS = 3
"""A solid body with so many hints is a character, and likely to be the player."""
WAIT_FACTOR, CHARACTER_WAIT_FACTOR, CHARACTER_FREE_TRIES = 4, 2, 2
"""Each failed trial makes the wait for the next so many times longer. A character gets more patience."""
FAILURES_TO_GUESS = 3
REPEAT_FOR_S = 25.0


class ControlsProbe(Probe):
    AT_A_PLACE = False

    avatar: Avatar
    config: Config
    dialogue: Dialogue
    keymap: Keymap

    def __post_init__(self) -> None:
        self._failures: Counter[str] = Counter()
        self._next_t: dict[str, float] = {}
        """By the likeliest body. Each failure makes the wait longer, since many games have none to steer."""

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if not (seen.seeks_a_player and seen.bodies):
            return
        # By the body, so that a long trial of a crowd does not put off that of a player who comes later.
        name, is_solid = _name(seen.bodies[0]), "solid" in seen.bodies[0].hints
        if seen.t >= self._next_t.get(name, 0):
            weight = shares.FOREMOST if is_solid else shares.BEFORE_MASHING
            yield Offer(f"controls {name}", partial(self._try, seen.bodies[0]), weight)

    def _try(self, likeliest: Body, until: float) -> None:
        game = self.game
        began, name = game.t, _name(likeliest)
        if resting := self.avatar.known_walker:
            resting.resting = True
        self.keymap.read()  # A menu may have changed them.
        if controls := calibrate(game, self.keymap.actions, self.config.pilot.player):
            self.avatar.take_control(controls)
            self.avatar.scenes_without_walker.discard(game.state.scene)
            game.log(controls.describe(game), game.path)
        else:
            is_a_character = "solid" in likeliest.hints and len(likeliest.hints) >= CHARACTER_HINTS
            self.avatar.saw_a_character |= is_a_character
            self._failures[name] += 1
            self.avatar.scenes_without_walker.add(game.state.scene)
            self._next_t[name] = game.t + (game.t - began) * _trials_to_wait(
                self._failures[name], is_a_character
            )
            # So that the checks can see that it never moves.
            if is_a_character and self._failures[name] >= FAILURES_TO_GUESS:
                game.follow(Follow(likeliest.path, likeliest.space == "3d", guessed=True))
        if resting:
            resting.resting = False

    def is_ready(self, trip: Trip) -> bool:
        return self.game.state.scene == trip.errand.scene and self.game.in_play

    def repeat(self, trip: Trip) -> bool:
        game, until = self.game, self.game.t + REPEAT_FOR_S
        while trip.tests and game.t < until:
            if controls := calibrate(game, self.keymap.actions, self.config.pilot.player):
                tried = [*controls.moves, *controls.turns, *controls.dead, controls.jump_action]
                return trip.errand.aim.subject in ("", *(action.name for action in tried if action))
            self.dialogue.press_on(1)
        return not trip.tests


def _trials_to_wait(failures: int, is_a_character: bool) -> float:
    if is_a_character:
        return math.pow(CHARACTER_WAIT_FACTOR, failures - CHARACTER_FREE_TRIES) - 1
    return math.pow(WAIT_FACTOR, failures) - 1


def _name(body: Body) -> str:
    """Names a body. Those that are not solid are seldom the player, and share one name."""
    return name_of(body.path, "") if "solid" in body.hints or "named" in body.hints else ""


PROBE = ControlsProbe
