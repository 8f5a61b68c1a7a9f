"""Holds keys, buttons and sticks at random, and clicks about. It needs no body."""

import math
from collections.abc import Iterator

from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.choosing import anywhere, point_in
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.screen_graph import buttons_of
from playgoblin.protocol.events import CLICK
from playgoblin.protocol.messages import Flat

BEAT_S = 1 / 6
MOVE_S, OTHER_S = (0.1, 1.5), (0.05, 0.7)
OTHERS_CHANCE = 0.6
"""Each turn has only some of the keys that do not move, since one may open a screen or undo the others."""
FOCUS_CHANCE = 0.1
"""Of a turn that presses the button in focus again and again. That may be End Turn."""
CLEAR_OF_HAZARDS_M = 4.0
HELD_S = 2.5
LOOK_COUNTS = 150
MOUSE = (CLICK, "mouse:right", "mouse:wheel_up", "mouse:wheel_down")
MOUSE_CHANCES = (16, 3, 0.5, 0.5)
DOUBLE_CLICK_CHANCE, CLICK_HALF_S = 0.1, 0.05


class Mash(Skill):
    def offers(self, seen: Observation) -> Iterator[Offer]:
        # A screen that is paused, or has nothing but buttons, seldom wants it.
        is_menu = seen.paused or (seen.screen.buttons and not self.game.targets(max_age_s=2))
        if not seen.in_control:
            yield Offer("mash", self.run, weight=0.2 if is_menu else 1.5)
        elif not self._is_near_a_hazard():
            yield Offer("mash", self._run_on_foot, weight=1 if self.world.walker.level.is_known else 0.15)

    def _run_on_foot(self, until: float) -> None:
        """As a stretch of walking, so that a door which it stumbles through is known as one."""
        with self.world.walker.stretch():
            self.run(until)

    def run(self, until: float) -> None:
        """Until a new button shows, or the player is held or gets into another scene."""
        game, rng, actions, screen = self.game, self.rng, self.world.actions, self.game.screen(max_age_s=1)
        moves = [own.input for pair in actions.pairs for own in (pair.first, pair.second)]
        others = [
            name
            for name in actions.everything
            if name not in moves and rng.random() < OTHERS_CHANCE / (1 + 5 * (name in actions.openers))
        ]
        if game.state.focus and not self.world.in_control and rng.random() > FOCUS_CHANCE:
            others = [name for name in others if name not in self.world.safety.pressing_focus]
        known, release_t, beat = set(buttons_of(screen)), dict[str, float](), 0
        until, scene = min(until, game.t + rng.uniform(1.5, 6)), game.state.scene
        while game.t < until and game.state.scene == scene and not self._is_near_a_hazard():
            is_held = self.world.in_control and self.world.trail.pushed_s > HELD_S
            if is_held or set(buttons_of(game.screen(max_age_s=1))) - known:
                break
            for keys, lengths in ((moves, MOVE_S), (others, OTHER_S)):
                if keys and not game.supports("touch") and rng.random() < 0.5:
                    release_t.setdefault(rng.choice(keys), game.t + rng.uniform(*lengths))
            release_t = {name: t for name, t in release_t.items() if t > game.t}
            place = self._place(screen.size) if (beat := beat + 1) % 3 != 2 else None
            if beat % 3 == 2 and not game.hovered:  # Buttons are judged, so they are left to a clean click.
                button = rng.choices(MOUSE, MOUSE_CHANCES)[0]
                if button == CLICK and CLICK not in release_t and rng.random() < DOUBLE_CLICK_CHANCE:
                    game.hold([*release_t, CLICK], CLICK_HALF_S)
                    game.hold(list(release_t), CLICK_HALF_S)
                release_t[button] = game.t + rng.choice((0.1, 0.1, 0.45))
            if game.state.captured:
                look = rng.randint(-LOOK_COUNTS, LOOK_COUNTS), rng.randint(-LOOK_COUNTS, LOOK_COUNTS) // 8
                game.hold(list(release_t), BEAT_S, look=look if place else None)
            else:
                game.hold(list(release_t), BEAT_S, pointer=place)
        game.wait(0.05)

    def _is_near_a_hazard(self) -> bool:
        """A place that has cost a run its player."""
        hazards = self.world.walker.level.memory.hazards if self.world.in_control else ()
        return any(math.dist(place[:2], self.game.pos[:2]) < CLEAR_OF_HAZARDS_M for place in hazards)

    def _place(self, size: Flat) -> Flat:
        """Often at something, so that a shot may hit."""
        targets = [own for own in self.game.targets(max_age_s=1) if own.rect]
        return (
            point_in(self.rng.choice(targets), self.rng)
            if targets and self.rng.random() < 0.4
            else anywhere(size, self.rng)
        )


SKILL = Mash
