"""Clicks, drags, scrolls and hovers on what listens to the pointer, and types into text fields."""

import math
from collections.abc import Iterator

from playgoblin.pilot.skill import Offer, Skill
from playgoblin.pilot.world.choosing import Chooser, anywhere, point_in
from playgoblin.pilot.world.observation import Observation
from playgoblin.pilot.world.screen_graph import CHANGE_WORTH, has_a_number_changed, numbers_on
from playgoblin.pilot.world.world import World
from playgoblin.protocol.events import CLICK
from playgoblin.protocol.messages import Flat, Target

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
TIDY_CHANCE = 0.95
NEAR_SHARE = 0.04
"""Of the window's height."""


class Point(Skill):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._sources, self._drops = Chooser(self.rng), Chooser(self.rng)
        self._placed: dict[str, Flat] = {}
        """By path, where each card lies that has stayed on what it was dropped on."""

    def offers(self, seen: Observation) -> Iterator[Offer]:
        if self._listeners(max_age_s=2 * seen.in_control):
            yield Offer("point", self.run, weight=0.25 if seen.in_control else 4)

    def run(self, until: float) -> None:
        for _ in range(GESTURES_A_TURN):
            if listeners := self._listeners():
                # Slots only fill up if what is in them is mostly left there.
                loose = [own for own in listeners if not self._is_at(own, self._placed.get(own.path))]
                is_tidy = loose and self.rng.random() < TIDY_CHANCE
                self._work(self._sources.choose(loose if is_tidy else listeners))

    def _is_at(self, target: Target, place: Flat | None) -> bool:
        x, y, width, height = target.rect or (math.inf, math.inf, 0, 0)
        near = max(width / 2, height / 2, NEAR_SHARE * self.game.screen(max_age_s=5).size[1])
        return place is not None and math.dist((x + width / 2, y + height / 2), place) < near

    def _listeners(self, max_age_s: float = 0) -> list[Target]:
        game = self.game
        if game.state.captured:
            return []
        cards = filter(
            self.world.safety.may_click, game.screen(max_age_s=1).cards * (not game.supports("targets"))
        )
        known = [Target(card.path, card.path, "card", (*card.point, 0, 0)) for card in cards]
        return known + [
            own for own in game.targets(max_age_s=max_age_s) if own.rect and own.role not in ("body", "area")
        ]

    def _work(self, target: Target) -> None:
        """A gesture pays if it brings novelty or changes a number, as a card that is played does."""
        game, rng, onto = self.game, self.rng, None
        game.hold((), 2 * BEAT_S, pointer=point_in(target, rng))
        novelty, numbers = self.world.novelty.total, numbers_on(game.screen())
        placed = len(self._placed)
        drags, presses = (self._sources.promise(f"{gesture} {target.kind}") for gesture in ("drag", "press"))
        is_drag = rng.random() * (drags + presses) < drags * (target.role in ("card", "slider"))
        if game.hovered:
            return
        if is_drag:
            onto = self._drag(target)
        else:
            self._press(target)
        has_changed = has_a_number_changed(numbers, numbers_on(game.screen()))
        gain = self.world.novelty.total - novelty + CHANGE_WORTH * has_changed
        gain += CHANGE_WORTH * (len(self._placed) > placed)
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
            game.hold([name], BEAT_S)
            game.wait(BEAT_S)
        game.wait(REST_S if names else HOVER_S)

    def _drag(self, source: Target) -> Target | None:
        """Onto another target, which it returns, or to anywhere. A slider stays in its own track."""
        game, rng, is_free = self.game, self.rng, source.role == "card"
        others = [own for own in game.targets(max_age_s=0.5) if own.rect and own.path != source.path]
        filled = [self._placed[own.path] for own in others if self._is_at(own, self._placed.get(own.path))]
        others = [own for own in others if not any(self._is_at(own, place) for place in filled)] or others
        onto = self._drops.choose(others) if others and is_free and rng.random() < ONTO_CHANCE else None
        start, end = point_in(source, rng), point_in(onto or source, rng)
        end = anywhere(game.screen(max_age_s=1).size, rng) if is_free and not onto else end
        game.hold([CLICK], BEAT_S)
        for share in (0.3, 0.7, 0.95, 1):
            x, y = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
            game.hold([CLICK], BEAT_S, pointer=(x, y))
        game.wait(REST_S)
        now = next((own for own in game.targets() if own.path == source.path), None)
        if onto and now and self._is_at(now, end) and not self._is_at(source, end) and onto.role == "area":
            self._placed[source.path] = end
        return onto


SKILL = Point
