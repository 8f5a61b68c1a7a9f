"""Holds keys, buttons and sticks at random, and clicks about. It needs no body."""

from collections.abc import Iterator
from itertools import cycle

from playgoblin.pilot import shares
from playgoblin.pilot.safety import Safety
from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.choosing import somewhere
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.sight import Eyes, Sight
from playgoblin.pilot.world.trail import Trail
from playgoblin.protocol.events import CLICK
from playgoblin.protocol.messages import Flat

BEAT_S = 1 / 6
TURN_LENGTHS_S = (1.5, 6)
MOVE_S, OTHER_S = (0.1, 1.5), (0.05, 0.7)
"""The shortest and longest hold of a key that moves, and of any other."""
PRESS_CHANCE = 0.5
"""In each beat, of one more key of either sort."""
OTHERS_CHANCE, OPENERS_CHANCE = 0.6, 0.1
"""Each turn has only some of the keys that do not move, since one may open a screen or undo the others."""
FOCUS_CHANCE = 0.1
"""Of a turn that presses the button in focus again and again. That may be End Turn."""
CLEAR_OF_HAZARDS_M = 4.0
HELD_S = 2.5
"""A player that is steered for so long without moving is left to the probe for traps."""
LOOK_EVERY_S = 1.0
LOOK_COUNTS, LOOK_FLATNESS = 150, 8
"""The most mouse motion of a beat, and how many times less of it goes up and down."""
POINTER_BEATS = ("move", "click", "move")
"""The pointer's round. It rests while a button goes down, so that the gate knows what is under it."""
MOUSE_CHANCES = {CLICK: 16, "mouse:right": 3, "mouse:wheel_up": 0.5, "mouse:wheel_down": 0.5}
MOUSE_HOLDS_S = (0.1, 0.1, 0.45)
"""Mostly a click, and otherwise long enough for a drag."""
DOUBLE_CLICK_CHANCE, CLICK_HALF_S = 0.1, 0.05
AIMED_CHANCE = 0.4
"""Of pointing at something, so that a shot may hit."""
RELEASE_S = 0.05


class Mash(Skill):
    avatar: Avatar
    eyes: Eyes
    keymap: Keymap
    safety: Safety
    trail: Trail

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if (footing := seen.footing) is None:
            # A screen that is paused, or has nothing but buttons, seldom wants it.
            is_menu = seen.paused or (seen.sight.buttons and not seen.targets)
            yield Offer("mash", self.run, weight=shares.SMALL if is_menu else shares.LARGE)
        elif footing.to_a_hazard_m >= CLEAR_OF_HAZARDS_M:
            yield Offer("mash", self._run_on_foot, shares.USUAL if footing.is_level_known else shares.SMALL)

    def _run_on_foot(self, until: float) -> None:
        """Runs as a stretch of walking, so that a door which it stumbles through is known as one."""
        with self.avatar.walker.stretch():
            self.run(until)

    def run(self, until: float) -> None:
        """Mashes until a new button shows, or the player is held or gets into another scene."""
        game, rng, first = self.game, self.rng, self.eyes.look(max_age_s=LOOK_EVERY_S)
        sorts = (self.keymap.actions.moves, MOVE_S), (self._some_other_keys(), OTHER_S)
        until, release_t = min(until, game.t + rng.uniform(*TURN_LENGTHS_S)), dict[str, float]()
        for beat in cycle(POINTER_BEATS):
            if game.t >= until or self._should_stop(first):
                break
            for keys, lengths in sorts:
                if keys and not game.supports("touch") and rng.random() < PRESS_CHANCE:
                    release_t.setdefault(rng.choice(keys), game.t + rng.uniform(*lengths))
            release_t = {name: t for name, t in release_t.items() if t > game.t}
            place = self._place(first.screen.size) if beat == "move" else None
            if beat == "click" and not game.hovered:  # Buttons are judged, so they are left to a clean click.
                self._press_the_mouse(release_t)
            if game.state.captured:
                across, down = (rng.randint(-LOOK_COUNTS, LOOK_COUNTS) for _ in range(2))
                game.hold(list(release_t), BEAT_S, look=(across, down // LOOK_FLATNESS) if place else None)
            else:
                game.hold(list(release_t), BEAT_S, pointer=place)
        game.wait(RELEASE_S)

    def _some_other_keys(self) -> list[str]:
        actions, rng = self.keymap.actions, self.rng
        others = [
            name
            for name in actions.everything
            if name not in actions.moves
            and rng.random() < (OPENERS_CHANCE if name in actions.openers else OTHERS_CHANCE)
        ]
        if self.game.state.focus and not self.avatar.in_control and rng.random() > FOCUS_CHANCE:
            return [name for name in others if name not in self.safety.pressing_focus]
        return others

    def _should_stop(self, first: Sight) -> bool:
        if self.game.state.scene != first.scene or self.avatar.to_a_hazard_m() < CLEAR_OF_HAZARDS_M:
            return True
        if self.avatar.in_control and self.trail.pushed_s > HELD_S:
            return True
        return not self.eyes.look(max_age_s=LOOK_EVERY_S).buttons.keys() <= first.buttons.keys()

    def _press_the_mouse(self, release_t: dict[str, float]) -> None:
        game, rng = self.game, self.rng
        (button,) = rng.choices(list(MOUSE_CHANCES), list(MOUSE_CHANCES.values()))
        if button == CLICK and CLICK not in release_t and rng.random() < DOUBLE_CLICK_CHANCE:
            game.hold([*release_t, CLICK], CLICK_HALF_S)
            game.hold(list(release_t), CLICK_HALF_S)
        release_t[button] = game.t + rng.choice(MOUSE_HOLDS_S)

    def _place(self, size: Flat) -> Flat:
        return somewhere(self.game.targets(max_age_s=LOOK_EVERY_S), AIMED_CHANCE, size, self.rng)


SKILL = Mash
