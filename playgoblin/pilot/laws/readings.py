"""Reads the game at each step of a law's test, and logs what was not the same throughout."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from playgoblin.analysis.derived.laws.courses import is_number
from playgoblin.analysis.derived.laws.readings import WAITED, WALKED
from playgoblin.analysis.derived.words import short_name
from playgoblin.pilot.world.actions import Pair
from playgoblin.protocol.events import MAX_COORDINATE_M, LawTested, Vec
from playgoblin.protocol.messages import Target
from playgoblin.session.session import Session
from playgoblin.variables.names import SCREEN
from playgoblin.variables.scalars import Scalar

MAX_NUMBERS, MAX_THINGS = 300, 20
WALK_S, WAIT_S = 0.5, 0.7
COAST_S = 1.0
"""For a player to come to rest."""

Key = TypeVar("Key")
Value = TypeVar("Value")


class Readings:
    def __init__(self, game: Session) -> None:
        self._game = game
        self._loads = game.state.loads
        self._is_spoilt = False
        self._steps: list[str] = []
        self._times: list[float] = []
        self._numbers: list[dict[tuple[str, str], Scalar]] = []
        self._player: list[Vec | None] = []
        self._places: list[dict[str, Vec]] = []
        self._counts: list[Counter[str]] = []
        self.take("begin")

    def take(self, step: str) -> None:
        game = self._game
        things = [thing for thing in game.targets() if _is_a_place(thing.pos)]
        self._is_spoilt |= game.state.loads != self._loads
        self._steps.append(step)
        self._times.append(round(game.t, 3))
        self._numbers.append(
            {
                (holder, path): value
                for holder, values in game.values().held.items()
                for path, value in values.items()
                if is_number(value)
            }
        )
        self._player.append(place if _is_a_place(place := game.player_position()) else None)
        self._places.append({thing.path: thing.pos for thing in things if thing.pos})
        self._counts.append(Counter({"": len(game.screen().texts)}) + Counter(map(kind_of, things)))

    def try_to_walk(self, pair: Pair) -> None:
        """Holds one key, then its opposite, then the first again, in case a wall was in the way."""
        self._game.wait(WAIT_S)
        self.take(WAITED)
        for action in (pair.first, pair.second, pair.first):
            self._game.hold([action.input], WALK_S)
            self._game.wait(WALK_S)
            self.take(WALKED)

    def log(self, law: str, subject: str = "", label: str = "", pos: Vec | None = None) -> bool:
        """Returns whether the test counts. It does not if a scene was loaded between its readings."""
        if self._is_spoilt:
            return False
        numbers = sorted(_varying(self._numbers).items(), key=lambda row: _dullness(*row))
        values: dict[str, dict[str, list[Scalar]]] = {}
        for (holder, path), row in numbers[:MAX_NUMBERS]:
            values.setdefault(holder, {})[path] = row
        places = [(path, row) for path, row in _varying(self._places).items() if len(set(row) - {None}) > 1]
        places.sort(key=lambda row: row[0] != subject)
        counts = {kind: [count or 0 for count in row] for kind, row in _varying(self._counts).items()}
        player = self._player if len(set(self._player)) > 1 else []
        test = LawTested(
            self._steps, self._times, subject, label, values, player, dict(places[:MAX_THINGS]), counts
        )
        self._game.log(test, law, pos or self._game.player_position())
        return True


def _varying(readings: Sequence[Mapping[Key, Value]]) -> dict[Key, list[Value | None]]:
    keys = dict.fromkeys(key for reading in readings for key in reading)
    rows = ((key, [reading.get(key) for reading in readings]) for key in keys)
    return {key: row for key, row in rows if len(set(row)) > 1}


def _dullness(name: tuple[str, str], row: Iterable[Scalar]) -> tuple[bool, bool, bool]:
    """What is shown comes first, then what was there throughout, and then whole numbers."""
    return name[0] != SCREEN, None in row, any(isinstance(value, float) and value % 1 for value in row)


def _is_a_place(place: Vec | None) -> bool:
    return place is not None and math.hypot(*place) < MAX_COORDINATE_M


def kind_of(thing: Target) -> str:
    """By the name of its scene or script, or else of its class."""
    file = re.search(r"([\w-]+)\.\w+", thing.kind)
    return file[1] if file else short_name(thing.kind).partition(" ")[0] or "thing"
