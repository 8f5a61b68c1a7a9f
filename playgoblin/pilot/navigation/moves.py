"""The walks, drops and jumps that look possible from a spot."""

import math
from collections.abc import Container, Iterable
from dataclasses import dataclass
from itertools import compress
from typing import Literal

from playgoblin.pilot.navigation.controls import Controls, Jump
from playgoblin.pilot.navigation.holes import Column
from playgoblin.pilot.navigation.terrain import Spot, Terrain
from playgoblin.protocol.events import Vec
from playgoblin.session.session import Ray, Session

STRAIGHT: tuple[Column, ...] = ((1, 0), (-1, 0), (0, 1), (0, -1))
DIAGONAL: tuple[Column, ...] = ((1, 1), (1, -1), (-1, 1), (-1, -1))
MAX_LEAP_CELLS = {"plan": 12, "side": 40}
MAX_DROP_M = 40.0
OPEN_GROUND_STRIDE = 3
NO_JUMP = Jump(height=1e-3, rise_s=0, fall_s=0.014)
"""Stepping off a ledge under ordinary gravity."""


def straight_ways(game: Session) -> tuple[Column, ...]:
    return STRAIGHT[:2] if game.view == "side" else STRAIGHT


@dataclass(eq=False, slots=True)
class Move:
    source: Spot
    target: Spot
    kind: Literal["walk", "drop", "jump"]
    cost: float
    effort: float = 0.0
    """For a jump, the share of the player's best that it takes."""
    failures: int = 0


class MoveFinder:
    def __init__(self, game: Session, controls: Controls, terrain: Terrain) -> None:
        self._game = game
        self._controls = controls
        self._terrain = terrain
        self._straight = straight_ways(game)
        self._diagonal = () if game.view == "side" or not controls.diagonals else DIAGONAL
        if game.view != "plan" and controls.dead and not controls.turns:
            self._straight = tuple(way for way in self._straight if way in controls.moves.values())

    def moves(self, spot: Spot) -> list[Move]:
        if spot.moves is None:
            walks = self._walks(spot)
            spot.rim = [way for way in self._straight if way not in walks]
            spot.moves = list(walks.values())
            if self._game.view != "top" and not self._terrain.blind:
                spot.moves += self._leaps(spot, walks)
        return spot.moves

    def onward(self, spot: Spot, known: Container[Spot]) -> list[Move]:
        """Enough moves to spread the map by. On open ground, a walk to each neighbour not yet known."""
        is_sample = spot.column[0] % OPEN_GROUND_STRIDE == spot.column[1] % OPEN_GROUND_STRIDE == 0
        if spot.moves is None and not is_sample and self._game.view == "plan":
            others = [other for way in self._straight if (other := self.beside(spot, way))]
            new = [other for other in others if other not in known]
            if len(others) == len(self._straight) and all(self._can_walk(spot, new)):
                return [Move(spot, other, "walk", self._terrain.cell) for other in new]
        return self.moves(spot)

    def beside(self, spot: Spot, way: Column) -> Spot | None:
        """The neighbour that continues the same surface."""
        step = self._terrain.cell * math.hypot(*way) * 1.05
        for other in self._terrain.spots((spot.column[0] + way[0], spot.column[1] + way[1])):
            if abs(other.pos[2] - spot.pos[2]) <= step and not other.avoided:
                return other
        return None

    def _walks(self, spot: Spot) -> dict[Column, Move]:
        ways = {way: other for way in self._straight + self._diagonal if (other := self.beside(spot, way))}
        if not self._terrain.blind:
            ways = dict(compress(ways.items(), self._can_walk(spot, ways.values())))
        return {
            way: Move(spot, other, "walk", math.dist(spot.pos, other.pos) + abs(other.pos[2] - spot.pos[2]))
            for way, other in ways.items()
            if way in STRAIGHT or ((way[0], 0) in ways and (0, way[1]) in ways)
        }

    def _can_walk(self, spot: Spot, others: Iterable[Spot]) -> list[bool]:
        waist = 0 if self._game.view == "top" else self._game.height / 2
        rays = [(_raised(spot.pos, waist), _raised(other.pos, waist)) for other in others]
        return [distance < 0 for distance in self._game.rays(rays, from_inside=False).distance]

    def _leaps(self, spot: Spot, walks: dict[Column, Move]) -> list[Move]:
        jump = self._controls.best_jump or NO_JUMP
        cell = self._terrain.cell
        leaps = []
        if self._game.view == "side":
            overhead = (other for other in self._terrain.spots(spot.column) if other.pos[2] > spot.pos[2])
            leaps += [leap for other in overhead if (leap := self._leap(spot, other, at_edge=False))]
        for way in self._straight + self._diagonal:
            length = cell * math.hypot(*way)
            # With ground ahead, only what is higher is worth a jump from here.
            far = self._controls.reach(jump, 0 if way in walks else -3 * jump.height - 2) + self._game.width
            heights = [spot.pos[2]] if way in walks else []
            for distance in range(1, min(int(far / length) + 1, MAX_LEAP_CELLS[self._game.view]) + 1):
                column = (spot.column[0] + way[0] * distance, spot.column[1] + way[1] * distance)
                others = [other for other in self._terrain.spots(column) if not other.avoided]
                for other in others:
                    height = other.pos[2]
                    if way in walks and height <= spot.pos[2] + cell / 2:
                        continue
                    is_new_surface = all(abs(height - earlier) > length * 1.05 for earlier in heights)
                    # A body cannot drop straight down the very next column.
                    is_second = distance == 2 and height < spot.pos[2] - length
                    if (is_new_surface or is_second) and (leap := self._leap(spot, other, way not in walks)):
                        leaps.append(leap)
                heights = [other.pos[2] for other in others]
        return self._unobstructed(leaps, jump)

    def _leap(self, spot: Spot, other: Spot, at_edge: bool) -> Move | None:
        jump = self._controls.best_jump or NO_JUMP
        climb = other.pos[2] - spot.pos[2]
        across = math.dist(spot.pos[:2], other.pos[:2])
        gap = max(0.0, across - self._terrain.cell - self._game.width / 2)
        if climb < -MAX_DROP_M or climb > jump.height * 0.98:
            return None
        # What cannot be climbed back is left until the rest is explored.
        one_way = 12.0 if -climb > jump.height else 0.0
        if climb < 0 and at_edge and gap <= 0.4 * self._controls.speed * math.sqrt(-2 * climb / jump.gravity):
            return Move(spot, other, "drop", across + 1 + one_way)
        effort = (
            max(gap / self._controls.reach(jump, climb), 0.8 * climb / jump.height)
            if jump is not NO_JUMP
            else 9
        )
        cramped = 2.0 if climb > 0 and 0 < across < self._game.width + self._terrain.cell else 0.0
        cost = across + 2 + one_way + cramped + 25 * effort**3
        return Move(spot, other, "jump", cost, effort) if effort <= 1.05 else None

    def _unobstructed(self, leaps: list[Move], jump: Jump) -> list[Move]:
        """Up, across and down: just over the higher end, or failing that at the top of the jump."""
        height = self._game.height
        clear = self._clear(leaps, [max(m.source.pos[2], m.target.pos[2]) + height / 2 for m in leaps])
        rest = [m for m in leaps if m not in clear and m.kind == "jump" and m.effort < 0.6]
        tops = [max(m.source.pos[2] + jump.height * 0.9, m.target.pos[2]) + height * 0.1 for m in rest]
        vaults = self._clear(rest, tops)
        for vault in vaults:
            vault.effort, vault.cost = 0.8, vault.cost + 8
        return clear + vaults

    def _clear(self, leaps: list[Move], tops: list[float]) -> list[Move]:
        knee = self._game.height * 0.2
        rays: list[Ray] = []
        for move, top in zip(leaps, tops, strict=True):
            start, end = (*move.source.pos[:2], top), (*move.target.pos[:2], top)
            rays += [(_raised(move.source.pos, knee), _raised(start, 2 * knee)), (start, end)]
            rays.append((end, _raised(move.target.pos, knee / 4)))
        distances = self._game.rays(rays, from_inside=False).distance
        return [move for index, move in enumerate(leaps) if max(distances[3 * index : 3 * index + 3]) < 0]


def _raised(point: Vec, height: float) -> Vec:
    return point[0], point[1], point[2] + height
