"""Notes what the player takes from a level, and looks after a load whether that is back."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from playgoblin.analysis.derived.laws.courses import is_number
from playgoblin.analysis.derived.laws.readings import LOADED, SAVED
from playgoblin.pilot.laws.law_probe import LawProbe
from playgoblin.pilot.laws.things import Thing, things_of
from playgoblin.pilot.world.observation import Observation
from playgoblin.protocol.events import Data, LawTested
from playgoblin.variables.names import SCREEN, Name
from playgoblin.variables.scalars import Scalar

LOOK_EVERY_S = 2.0
MAX_REMEMBERED = 200
SAME_PLACE_M = 0.5
"""A coin may bob."""
AWAY_M = 3.0
"""From further off, a thing's flag is not about the player being near."""


class _Taken(NamedTuple):
    scene: str
    thing: Thing
    """As it was before."""
    flag: str
    """The variable that changed, in a thing that stays."""
    label: str
    """The number on screen that rose."""
    number: Scalar
    """That, before it rose."""


class TakenProbe(LawProbe):
    def __post_init__(self) -> None:
        self._next_t = 0.0
        self._loads = -1
        self._things: list[Thing] = []
        self._numbers: Mapping[str, Scalar] = {}
        self._taken: list[_Taken] = []
        self._still_taken: list[_Taken] = []
        self._ever_taken: deque[_Taken] = deque(maxlen=MAX_REMEMBERED)
        self._saved: list[tuple[_Taken, Scalar]] = []

    def due_test(self, seen: Observation) -> Callable[[], object] | None:
        has_things = self._things or any(target.pos for target in seen.targets)
        return self._look if seen.in_control and has_things and seen.t >= self._next_t else None

    def prepare(self) -> None:
        """A tape, too, must be seen to take the thing."""
        self.game.observers.append(lambda: self._look() if self.game.t >= self._next_t else None)

    def note_a_save(self) -> None:
        self._look()
        self._saved = [(taken, self._numbers.get(taken.label)) for taken in self._still_taken]

    def judge_a_load(self) -> None:
        numbers = self._shown()
        kept = (one for one, saved in self._saved if saved is not None and numbers.get(one.label) == saved)
        if taken := next((one for one in kept if one.scene == self.game.state.scene), None):
            self._test(taken)

    def test_again(self, test: Data) -> bool:
        if not isinstance(test, LawTested) or (place := test.places[test.subject][0]) is None:
            return False
        numbers = self._shown()
        for taken in self._ever_taken:
            is_same = taken.flag == test.label and math.dist(taken.thing.pos, place) < SAME_PLACE_M
            if is_same and _has_risen(taken.number, numbers.get(taken.label)):
                self._test(taken)
                return True
        return False

    def _test(self, taken: _Taken) -> None:
        game, path, place = self.game, taken.thing.target.path, taken.thing.pos
        test = LawTested(
            [SAVED, LOADED],
            [round(game.t, 3)] * 2,
            path,
            taken.flag,
            {SCREEN: {taken.label: [self._shown().get(taken.label)] * 2}},
            places={path: [place, place]},
            counts={"there": [0, int(_is_there(things_of(game), taken))]},
        )
        game.log(test, "lost_in_save", place)

    def _shown(self) -> Mapping[str, Scalar]:
        return self.game.values([Name(SCREEN)]).held.get(SCREEN, {})

    def _look(self) -> None:
        game, things, numbers = self.game, things_of(self.game), self._shown()
        risen = (name for name, was in self._numbers.items() if _has_risen(was, numbers.get(name)))
        if game.state.loads != self._loads:
            self._loads, self._taken = game.state.loads, []
        elif label := next(risen, ""):
            changed, was = _changed(self._things, things), self._numbers[label]
            self._taken += [_Taken(game.state.scene, thing, flag, label, was) for thing, flag in changed]
        self._things, self._numbers, self._next_t = things, numbers, game.t + LOOK_EVERY_S
        self._taken = [taken for taken in self._taken if not _is_there(things, taken)]
        player = game.player_position()
        self._still_taken = [
            taken
            for taken in self._taken
            if not taken.flag or (player and math.dist(player, taken.thing.pos) > AWAY_M)
        ]
        self._ever_taken += [taken for taken in self._still_taken if taken not in self._ever_taken]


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


def _is_there(things: list[Thing], taken: _Taken) -> bool:
    thing, flag = taken.thing, taken.flag
    near = (
        one for one in things if one.target.role == "area" and math.dist(one.pos, thing.pos) < SAME_PLACE_M
    )
    return any(one.values.get(flag) == thing.values.get(flag) for one in near)


PROBE = TakenProbe
