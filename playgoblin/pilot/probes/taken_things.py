"""Notes what the player takes from a level, and looks after a load whether that is back."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from playgoblin.analysis.derived.laws.courses import is_number
from playgoblin.analysis.derived.laws.readings import LOADED, SAVED
from playgoblin.pilot.laws.law_probe import LawProbe
from playgoblin.pilot.laws.things import Thing, things_of
from playgoblin.pilot.world.observation import Observation
from playgoblin.protocol.events import Data, LawTested, Vec
from playgoblin.variables.names import SCREEN
from playgoblin.variables.scalars import Scalar

LOOK_EVERY_S = 2.0
SAME_PLACE_M = 0.5
"""A coin may bob."""
AWAY_M = 3.0
"""From further off, a thing's flag is not about the player being near."""


class _Taken(NamedTuple):
    thing: Thing
    """As it was before."""
    flag: str
    """The variable that changed, in a thing that stays."""
    label: str
    """The number on screen that rose."""


class TakenProbe(LawProbe):
    def __post_init__(self) -> None:
        self._next_t = 0.0
        self._loads = -1
        self._scene = ""
        self._things: list[Thing] = []
        self._numbers: Mapping[str, Scalar] = {}
        self._taken: list[_Taken] = []
        self._saved: list[tuple[_Taken, Scalar]] = []

    def due_test(self, seen: Observation) -> Callable[[], object] | None:
        has_things = self._things or any(target.pos for target in seen.targets)
        return self._look if seen.in_control and has_things and seen.t >= self._next_t else None

    def note_a_save(self) -> None:
        self._look()
        player, self._scene = self.game.player_position(), self.game.state.scene
        self._saved = [
            (taken, self._numbers.get(taken.label))
            for taken in self._taken
            if not _is_there(self._things, taken.thing.pos, taken.flag, taken.thing.values.get(taken.flag))
            if not taken.flag or (player and math.dist(player, taken.thing.pos) > AWAY_M)
        ]

    def judge_a_load(self) -> None:
        numbers = self._shown()
        kept = [
            taken for taken, saved in self._saved if saved is not None and numbers.get(taken.label) == saved
        ]
        for thing, flag, label in kept[:1] if self.game.state.scene == self._scene else ():
            self._test(thing.target.path, thing.pos, flag, thing.values.get(flag), label)

    def test_again(self, test: Data) -> bool:
        if not isinstance(test, LawTested) or (place := test.places[test.subject][0]) is None:
            return False
        first = test.values.get("", {}).get(test.label, [None])[0]
        self._test(test.subject, place, test.label, first, next(iter(test.values[SCREEN])))
        return True

    def _test(self, path: str, place: Vec, flag: str, first: Scalar, label: str) -> None:
        game = self.game
        values = {SCREEN: {label: [self._shown().get(label)] * 2}} | (
            {"": {flag: [first] * 2}} if flag else {}
        )
        test = LawTested(
            [SAVED, LOADED],
            [round(game.t, 3)] * 2,
            path,
            flag,
            values,
            places={path: [place, place]},
            counts={"there": [0, int(_is_there(things_of(game), place, flag, first))]},
        )
        game.log(test, "lost_in_save", place)

    def _shown(self) -> Mapping[str, Scalar]:
        return self.game.values().held.get(SCREEN, {})

    def _look(self) -> None:
        game, things, numbers = self.game, things_of(self.game), self._shown()
        if game.state.loads != self._loads:
            self._loads, self._taken = game.state.loads, []
        elif label := next(
            (name for name, was in self._numbers.items() if _has_risen(was, numbers.get(name))), ""
        ):
            self._taken += [_Taken(thing, flag, label) for thing, flag in _changed(self._things, things)]
        self._things, self._numbers, self._next_t = things, numbers, game.t + LOOK_EVERY_S


def _has_risen(was: Scalar, now: Scalar) -> bool:
    return is_number(was) and is_number(now) and now > was


def _changed(before: list[Thing], now: list[Thing]) -> Iterator[tuple[Thing, str]]:
    """Enemies come back, and so do the areas that they carry."""
    fighters = tuple(f"{one.target.path}/" for one in before if one.healths or one.target.role == "body")
    by_path = {thing.target.path: thing for thing in now}
    for thing in before:
        if thing.healths or thing.target.role != "area" or thing.target.path.startswith(fighters):
            continue
        if (same := by_path.get(thing.target.path)) is None:
            yield thing, ""
        elif math.dist(same.pos, thing.pos) < SAME_PLACE_M:
            flags = (name for name, was in thing.values.items() if isinstance(was, bool))
            yield from ((thing, name) for name in flags if same.values.get(name) != thing.values[name])


def _is_there(things: list[Thing], place: Vec, flag: str, first: Scalar) -> bool:
    near = (one for one in things if one.target.role == "area" and math.dist(one.pos, place) < SAME_PLACE_M)
    return any(not flag or thing.values.get(flag) == first for thing in near)


PROBE = TakenProbe
