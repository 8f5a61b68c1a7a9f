"""Plays one run: gets into the game, explores, and gets back into play when it is thrown out."""

import math
import random
from collections import deque
from collections.abc import Callable

from playgoblin.config import Config
from playgoblin.pilot.actions import Actions
from playgoblin.pilot.calibration import calibrate
from playgoblin.pilot.escape import EscapeTest, max_room
from playgoblin.pilot.explorer import Explorer
from playgoblin.pilot.game import Game, TimeUpError
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.menus import Menus
from playgoblin.pilot.messages import Link
from playgoblin.pilot.steering import Steering
from playgoblin.runfolder.events import SetupError, Vec

START_UP_S = 1.0
SCREEN_EVERY_S = 1.0
CONFINED_S = 25.0
FROZEN_S = 2.5
ESCAPE_GRACE_S = 120.0
PAUSE_AT_SHARE = 0.85


class LostError(Exception):
    """The player cannot be brought back into play. The message is the run's end reason."""


def play(
    link: Link,
    config: Config,
    memory: Memory,
    *,
    seed: int,
    seconds: float,
    progress: Callable[[float], None],
) -> None:
    game = Game(link, seconds)
    pilot = Pilot(game, config, memory, random.Random(seed), progress)
    reason = "completed"
    try:
        pilot.fly()
    except TimeUpError:
        pass
    except LostError as lost:
        reason = str(lost)
    pilot.sign_off()
    game.end(reason)


class Pilot:
    def __init__(
        self,
        game: Game,
        config: Config,
        memory: Memory,
        dice: random.Random,
        progress: Callable[[float], None],
    ) -> None:
        self.game = game
        self.explorer: Explorer | None = None
        self.menus = Menus(game, memory, config.pilot.never_click, dice)
        self._config = config
        self._memory = memory
        self._dice = dice
        self._progress = progress
        self._actions = self._read_actions()
        self._trail: deque[tuple[float, Vec]] = deque(maxlen=2000)
        self._trail_displacements = 0
        self._moved_t = 0.0
        self._next_screen = 0.0
        self._next_escape = 0.0
        self._paused_once = False
        self._saw_bodies = False
        self._falls_pictured: set[str] = set()
        game.on_step = self._observe

    def fly(self) -> None:
        game = self.game
        game.wait(START_UP_S)
        while True:
            if self.explorer is None or not game.in_play:
                self.get_into_play()
            elif not game.grounded and game.velocity[2] != 0:
                self._ride_out_fall(self.explorer)
            elif game.t - self._moved_t > FROZEN_S:
                self._thaw(self.explorer)
            elif not self._attend_to_screen() and not self._test_for_trap(self.explorer):
                self.explorer.advance()

    def sign_off(self) -> None:
        if self.explorer:
            self.explorer.report_ground()
        elif self._saw_bodies:
            reason = "The pilot found no body that answers to the controls. Name it with [pilot] player."
            self.game.log(SetupError(fatal=False), reason)

    def get_into_play(self) -> None:
        game, attempt = self.game, 0
        while True:
            if self.menus.click_untested(game.screen()):
                continue
            if not game.state.paused and self._take_control(attempt):
                self._moved_t = game.t
                return
            if attempt % 3 == 2 or not self.menus.click_onward(game.screen()):
                self._press_on(attempt)
            attempt += 1

    def _read_actions(self) -> Actions:
        return Actions(self.game.bindings(), [*self._config.pilot.never_press, *self._memory.fatal_inputs])

    def _take_control(self, attempt: int) -> bool:
        game = self.game
        if self.explorer and game.in_play:
            return True
        bodies = game.bodies()
        # After a death the same player is usually back soon, and trials take many seconds.
        if not bodies or (self.explorer and attempt < 3):
            return False
        self._saw_bodies |= any("solid" in body.hints for body in bodies)
        self._actions = self._read_actions()
        self.explorer = None
        controls = calibrate(game, self._actions, self._config.pilot.player)
        if controls is None:
            if attempt >= 2 and "solid" in bodies[0].hints and len(bodies[0].hints) > 2:
                game.follow(bodies[0].path, gravity=bodies[0].space == "3d", guessed=True)
            return False
        self.explorer = Explorer(
            Steering(game, controls, self._dice), self._actions, self._memory, self._dice
        )
        return True

    def _press_on(self, attempt: int) -> None:
        """Whatever gets past a splash screen, a line of dialogue or a game-over screen."""
        game, screen = self.game, self.game.screen()
        self.menus.unblock()
        if self.menus.accept_is_safe(screen):
            for action in self._actions.accept:
                game.tap(action.input, 0.2)
        if attempt % 2 and not game.screen().buttons and not game.state.captured:
            game.hold((), 0.05, pointer=(screen.size[0] / 2, screen.size[1] / 2))
            game.tap("mouse:left")
        if game.state.paused and self._actions.pause and attempt:
            game.tap(self._actions.pause[0].input)
        if self.explorer and not game.in_play and attempt >= 4 and self._actions.rescue:
            game.tap(self._actions.rescue[0].input)
        game.wait(0.4)

    def _observe(self) -> None:
        game = self.game
        self._progress(game.t)
        if game.displacements != self._trail_displacements:
            self._trail_displacements = game.displacements
            self._trail.clear()
        if not self._trail or math.dist(self._trail[-1][1], game.pos) > 0.3 * game.width:
            self._moved_t = game.t
            if game.grounded or not self._trail:
                self._trail.append((game.t, game.pos))
        if self.explorer:
            self.explorer.observe()

    def _attend_to_screen(self) -> bool:
        game = self.game
        if not self._paused_once and game.t > PAUSE_AT_SHARE * game.seconds and self._actions.pause:
            # Late, because in some games this key quits.
            self._paused_once = True
            self.menus.test_all_again()
            game.tap(self._actions.pause[0].input, 0.8)
            self._next_screen = 0
            return True
        if game.t < self._next_screen:
            return False
        if self.menus.click_untested(game.screen()):
            self._moved_t = game.t
            return True
        self._next_screen = game.t + SCREEN_EVERY_S
        return False

    def _ride_out_fall(self, explorer: Explorer) -> None:
        """Waits with nothing pressed, to see whether the game itself brings the player back."""
        game, began, displacements = self.game, self.game.t, self.game.displacements
        while game.in_play and not game.grounded and game.displacements == displacements:
            game.wait(0.05 if game.t - began < 1 else 0.25)
            if game.velocity[2] == 0:
                return
            if game.pos[2] > explorer.level.terrain.lowest - 3:
                if game.t - began > 5:
                    return
                continue
            if game.t - began < 4 and game.state.scene not in self._falls_pictured:
                self._falls_pictured.add(game.state.scene)
                game.picture()
            if self.menus.click_untested(game.screen()):
                return
            if game.t - began > self._config.checks.fall_seconds + 3:
                explorer.level.memory.falls_are_endless = True
                self._rescue("fell")

    def _thaw(self, explorer: Explorer) -> None:
        """The player has not moved for a while: a wall, a dialogue, a cutscene or a wedge."""
        game, since = self.game, self._moved_t
        quiet = 0
        while quiet < 6:
            texts = game.screen().texts
            for way in ((1, 0), (-1, 0), (0, 1), (0, -1))[: 2 if game.view == "side" else 4]:
                explorer.steering.push(way, 0.8 if explorer.steering.controls.turns else 0.2)
                if self._moved_t > since or not game.in_play:
                    return
            while self.menus.click_untested(game.screen()):
                pass
            self.menus.click_onward(game.screen())
            self._press_on(quiet)
            quiet = quiet + 1 if game.screen().texts == texts or game.t - since > 90 else 0
        if game.screen().buttons or len(self._trail) < 2:
            self.explorer = None  # A menu holds the player, or the controls are not what they were.
        else:
            self._escape(explorer, since, [])
        self._moved_t = game.t

    def _test_for_trap(self, explorer: Explorer) -> bool:
        game = self.game
        if game.t < self._next_escape or not self._trail:
            return False
        limit = max_room(game.height)
        region = explorer.region
        if region and _extent([spot.pos for spot in region]) < limit:
            inside, margin = [spot.pos for spot in region], explorer.level.terrain.cell + game.width
        elif game.t - explorer.progress_t > CONFINED_S:
            inside, margin = (
                [game.pos] + [pos for t, pos in self._trail if t > game.t - CONFINED_S],
                game.width,
            )
            if _extent(inside) > limit:
                self._next_escape = game.t + 5
                return False
        else:
            return False
        explorer.region = None
        outside = [
            (t, pos) for t, pos in self._trail if all(math.dist(pos, point) > margin for point in inside)
        ]
        # A player that was never anywhere else is in a small level, not in a trap.
        if not outside:
            self._next_escape = game.t + 5
            return False
        self._escape(explorer, outside[-1][0], [pos for _, pos in outside])
        return True

    def _escape(self, explorer: Explorer, since: float, outside: list[Vec]) -> None:
        game, place = self.game, self.game.pos
        planned, game.seconds = game.seconds, game.seconds + ESCAPE_GRACE_S
        level = explorer.level
        escaped = EscapeTest(explorer.steering, self._actions, self._dice, outside).run(since)
        game.seconds = planned
        self._next_escape = game.t + 10
        explorer.progress_t = game.t
        if not escaped:
            level.memory.hazards.append(place)
            level.survey_again()
            self._rescue("trapped")

    def _rescue(self, reason: str) -> None:
        """Uses the game's own way back to the start. Without one, the run is over."""
        game, displacements = self.game, self.game.displacements
        for action in self._actions.rescue:
            game.tap(action.input, 0.5)
            if game.displacements != displacements or not game.in_play:
                return
        raise LostError(reason)


def _extent(points: list[Vec]) -> float:
    return max(max(axis) - min(axis) for axis in zip(*points, strict=True))
