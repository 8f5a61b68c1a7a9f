"""Clicks, drags, scrolls and hovers on what listens to the pointer, and types into text fields."""

import math
from collections.abc import Iterator

from playgoblin.pilot import shares
from playgoblin.pilot.novelty import Novelty
from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.choosing import Chooser, anywhere, point_in
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.pointer import Pointer
from playgoblin.pilot.world.screen_graph import CHANGE_WORTH, worth_of_change
from playgoblin.pilot.world.sight import Eyes
from playgoblin.protocol.events import CLICK
from playgoblin.protocol.messages import Flat, Target
from playgoblin.session.lockstep import Hold

BEAT_S = 0.07
REST_S = 0.25
HOVER_S = 0.8
GESTURES_A_TURN = 3
TYPED = ("GOBLIN", "7", "A B", "")
PRESS_CHANCES: dict[tuple[str, ...], float] = {
    (CLICK,): 12,
    (CLICK, CLICK): 2,
    ("mouse:right",): 2,
    ("mouse:wheel_down",) * 3: 1,
    ("mouse:wheel_up",): 0.5,
    (): 1,
}
ONTO_CHANCE = 0.85
"""Of dropping a card on another target, and not just anywhere."""
TIDY_CHANCE = 0.95
"""Of leaving alone what lies in a slot. Slots only fill up if what is in them mostly stays."""
DRAG_SHARES = (0.3, 0.7, 0.95, 1)
"""Of the way, after each beat. It slows at the end, as a hand does."""
FIND_AGAIN_S, LOOK_EVERY_S, SIZE_EVERY_S = 0.5, 1.0, 5.0
"""How often the targets, the screen and the window's size are asked for."""
NEAR_SHARE = 0.04
"""Of the window's height."""


class Gestures(Skill):
    eyes: Eyes
    novelty: Novelty
    pointer: Pointer

    def __post_init__(self) -> None:
        self._sources, self._drops = Chooser(self.rng), Chooser(self.rng)
        self._placed: dict[str, Flat] = {}
        """By path, where each card lies that has stayed on what it was dropped on."""

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if seen.listeners:
            yield Offer("point", self.run, weight=shares.SMALL if seen.in_control else shares.MAIN)

    def run(self, until: float) -> None:
        for _ in range(GESTURES_A_TURN):
            if self.game.state.captured:
                return
            if listeners := self.pointer.listeners(
                self.eyes.look(max_age_s=LOOK_EVERY_S), self.game.targets()
            ):
                loose = [listener for listener in listeners if not self._is_placed(listener)]
                is_tidy = loose and self.rng.random() < TIDY_CHANCE
                self._work(self._sources.choose(loose if is_tidy else listeners))

    def _is_placed(self, target: Target) -> bool:
        return self._is_at(target, self._placed.get(target.path))

    def _is_at(self, target: Target, place: Flat | None) -> bool:
        x, y, width, height = target.rect or (math.inf, math.inf, 0, 0)
        near = max(width / 2, height / 2, NEAR_SHARE * self.game.screen(max_age_s=SIZE_EVERY_S).size[1])
        return place is not None and math.dist((x + width / 2, y + height / 2), place) < near

    def _work(self, target: Target) -> None:
        """Makes one gesture. It pays if it brings novelty or changes a number, as a played card does."""
        game, rng, onto = self.game, self.rng, None
        game.hold((), 2 * BEAT_S, pointer=point_in(target, rng))
        novelty, numbers = self.novelty.total, self.eyes.look().numbers
        placed = len(self._placed)
        drags, presses = (self._sources.promise(f"{gesture} {target.kind}") for gesture in ("drag", "press"))
        is_drag = rng.random() * (drags + presses) < drags and target.role in ("card", "slider")
        if game.hovered:
            return
        if is_drag:
            onto = self._drag(target)
        else:
            self._press(target)
        gain = self.novelty.total - novelty + worth_of_change(numbers, self.eyes.look().numbers)
        if len(self._placed) > placed:
            gain += CHANGE_WORTH
        for kind in (target.kind, f"{'drag' if is_drag else 'press'} {target.kind}"):
            self._sources.reward(kind, gain)
        if onto:
            self._drops.reward(onto.kind, gain)

    def _press(self, target: Target) -> None:
        game, rng = self.game, self.rng
        names = rng.choices(list(PRESS_CHANCES), list(PRESS_CHANCES.values()))[0]
        if target.role == "text":
            names = (CLICK, *("key:" + key.replace(" ", "Space") for key in (*rng.choice(TYPED), "Enter")))
        for name in names:
            game.hold_in_turn(Hold([name], BEAT_S), Hold((), BEAT_S))
        game.wait(REST_S if names else HOVER_S)

    def _drag(self, source: Target) -> Target | None:
        """Drags onto another target, which it returns, or to anywhere. A slider stays in its own track."""
        game, rng, is_free = self.game, self.rng, source.role == "card"
        targets = game.targets(max_age_s=FIND_AGAIN_S)
        others = [other for other in targets if other.rect and other.path != source.path]
        filled = [self._placed[other.path] for other in others if self._is_placed(other)]
        others = [other for other in others if not any(self._is_at(other, at) for at in filled)] or others
        onto = self._drops.choose(others) if others and is_free and rng.random() < ONTO_CHANCE else None
        start, end = point_in(source, rng), point_in(onto or source, rng)
        end = anywhere(game.screen(max_age_s=LOOK_EVERY_S).size, rng) if is_free and not onto else end
        holds = [Hold([CLICK], BEAT_S)]
        for share in DRAG_SHARES:
            x, y = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
            holds.append(Hold([CLICK], BEAT_S, (x, y)))
        game.hold_in_turn(*holds, Hold((), REST_S))
        now = next((target for target in game.targets() if target.path == source.path), None)
        if onto and now and self._is_at(now, end) and not self._is_at(source, end) and onto.role == "area":
            self._placed[source.path] = end
        return onto


SKILL = Gestures
