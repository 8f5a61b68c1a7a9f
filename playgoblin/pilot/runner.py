"""Plays a tape to a finding, steers there if the tape no longer fits, and has its probe repeat the test."""

import math
from contextlib import suppress

from msgspec.structs import replace

from playgoblin.config import Config
from playgoblin.pilot.errand import Errand
from playgoblin.pilot.loop import Loop, all_skills
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.opening import take_steps
from playgoblin.pilot.probe import Probe
from playgoblin.pilot.seek import Seek
from playgoblin.pilot.trip import Trip
from playgoblin.pilot.world.rescue import LostError
from playgoblin.pilot.world.temper import Temper
from playgoblin.pilot.world.trail import Trail
from playgoblin.pilot.world.world import World
from playgoblin.protocol.events import Escape
from playgoblin.protocol.run import TAPE_FPS
from playgoblin.protocol.tape import Tape
from playgoblin.session.lockstep import TimeUpError
from playgoblin.session.session import Session
from playgoblin.session.tape import play_tape

START_UP_S = 0.5
SECONDS_A_SCENE = 90.0
"""For steering through each scene on the way."""
TEST_SECONDS = 150.0
"""For the longest test, which is that of a trap."""
TRIES_AT_THE_PLACE, BETWEEN_TRIES_S = 8, 0.5
NEAR_M = 8.0
"""From so close, steering is worth watching."""


class Runner:
    def __init__(
        self, game: Session, errand: Errand, config: Config, seed: int, *, tests: bool, is_boxed: bool = False
    ) -> None:
        self.game = game
        game.deadline = game.t + TEST_SECONDS
        self.reached = False
        """Whether the place was reached, and the test there was seen through."""
        self.has_missed_a_step = False
        self._errand = errand
        self._steps = config.pilot.start_steps
        undelayed = replace(config, pilot=replace(config.pilot, reaction_ms=0))
        self._world = world = World(game, undelayed, seed, Memory(), is_boxed=is_boxed, temper=Temper())
        skills = all_skills(world)
        on_foot = Loop(world, [skill for skill in skills.values() if skill.ON_FOOT])
        self.trip = world.make(Trip, errand=errand, on_foot=on_foot, tests=tests)
        probe = skills[errand.aim.probe]
        assert isinstance(probe, Probe)
        self._probe = probe
        seek = world.make(Seek, trip=self.trip, seeks_a_place=probe.AT_A_PLACE)
        self._loop = Loop(world, [seek, *skills.values()])
        probe.prepare()

    def fly(self, tape: Tape | None, *, leave_tape: bool, then_steer: bool, may_steer: bool) -> None:
        """Goes to the finding and repeats its test.

        With `leave_tape`, it steers once the path parts. With `then_steer`, the tape is only a start.
        """
        with suppress(TimeUpError, LostError):
            fits, repeats_test = self._play(tape, leave_tape=leave_tape) if tape else (False, False)
            if self._errand.controls:  # So that this run can serve as the way to the finding in its turn.
                self.game.log(self._errand.controls, self.game.path)
            if fits and not then_steer:
                self.reached = (repeats_test and self._log_same_result()) or self._probe.repeat(self.trip)
            if not self.reached and may_steer:
                self._steer(from_the_start=tape is None)

    def is_near(self) -> bool:
        """Whether steering has come close enough to be worth watching."""
        approach, position = self._errand.aim.approach, self.game.player_position()
        is_close = approach and position and math.dist(position, approach.place) < NEAR_M
        is_there = is_close or self.trip.has_been or not self._probe.AT_A_PLACE
        return bool(is_there) and self.game.state.scene == self._errand.scene

    def _play(self, tape: Tape, *, leave_tape: bool) -> tuple[bool, bool]:
        """Plays the tape, and returns whether the game kept to the tape's way, and to its test."""
        self.game.deadline += tape.frames / TAPE_FPS
        partings = set()
        for part in play_tape(self.game, tape):
            partings.add(part)
            if leave_tape or part == "test":
                break
        self._world.get(Trail).note_a_move()
        is_whole = self.game.state.frame >= tape.frames and tape.frames in tape.test_path
        return "way" not in partings, is_whole and not partings

    def _log_same_result(self) -> bool:
        game, result = self.game, self._errand.result
        if result is None:
            return False
        data = result.data
        if isinstance(data, Escape) and data.since is not None:
            data = replace(data, since=round(data.since + game.t - result.t, 3))
        game.log(data, result.detail, result.pos)
        game.wait(self._errand.linger_s)
        return True

    def _steer(self, *, from_the_start: bool) -> None:
        game, trip, tries = self.game, self.trip, 0
        game.deadline, trip.is_steered = game.t + SECONDS_A_SCENE * (1 + len(self._errand.doors)), True
        if from_the_start:
            game.wait(START_UP_S)
            self.has_missed_a_step = not take_steps(self._world, self._steps, self._errand.buttons)
        while not self.reached and tries < TRIES_AT_THE_PLACE:
            trip.recall_player()
            if not self._probe.is_ready(trip):
                self._loop.take_turn()
                continue
            if tries == 0:
                game.deadline = max(game.deadline, game.t + TEST_SECONDS)
            tries += 1
            self.reached = self._probe.repeat(trip)
            if not self.reached:
                game.wait(BETWEEN_TRIES_S)
