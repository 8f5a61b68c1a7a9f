"""The walks, drops and jumps that look possible from a spot."""

import math
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Literal

from playgoblin.pilot.navigation.controls import Controls, Jump
from playgoblin.pilot.navigation.holes import Column
from playgoblin.pilot.navigation.passages import Passages
from playgoblin.pilot.navigation.terrain import Spot, Terrain, raised
from playgoblin.session.session import Ray, Session

STRAIGHT: tuple[Column, ...] = ((1, 0), (-1, 0), (0, 1), (0, -1))
DIAGONAL: tuple[Column, ...] = ((1, 1), (1, -1), (-1, 1), (-1, -1))
MAX_LEAP_CELLS = {"plan": 12, "side": 40}
MAX_DROP_M = 40.0
OPEN_GROUND_STRIDE = 3
"""On open ground, the map is spread by the leaps from only one spot in so many, each way."""
NO_JUMP = Jump(height=1e-3, rise_s=0, fall_s=0.014)
"""Stepping off a ledge under ordinary gravity."""

# What a leap costs besides its length, as metres of walking.
DROP_COST_M, JUMP_COST_M = 1.0, 2.0
ONE_WAY_COST_M = 12.0
"""What cannot be climbed back is left until the rest is explored."""
CRAMPED_COST_M = 2.0
"""For a jump onto a ledge from right under its edge."""
FULL_EFFORT_COST_M = 25.0
VAULT_COST_M = 8.0

# Shares of the player's best jump.
HIGHEST_CLIMB = 0.98
FULL_CLIMB_EFFORT = 0.8
"""Height is surer than distance, which needs a run-up."""
MAX_EFFORT = 1.05
"""A little more than was measured is worth a try."""
MAX_EFFORT_BEFORE_A_VAULT, VAULT_EFFORT, VAULT_HEIGHT = 0.6, 0.8, 0.9

DROP_PACE = 0.4
"""The share of its speed that a player keeps on stepping off a ledge."""
KNEE, ANKLE = 0.2, 0.1
"""Shares of the player's height."""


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
        self._passages = Passages(game, terrain, self._straight + self._diagonal)

    def moves(self, spot: Spot) -> list[Move]:
        if spot.moves is None:
            walks = self._walks(spot)
            spot.rim = [way for way in self._straight if way not in walks]
            spot.moves = list(walks.values())
            if self._game.view != "top" and not self._terrain.blind:
                spot.moves += self._unobstructed(list(self._leaps(spot, walks)))
        return spot.moves

    def onward(self, spot: Spot, known: Container[Spot]) -> list[Move]:
        """Enough moves to spread the map by. On open ground, a walk to each neighbour not yet known."""
        is_sample = spot.column[0] % OPEN_GROUND_STRIDE == spot.column[1] % OPEN_GROUND_STRIDE == 0
        view = self._game.view
        if spot.moves is None and (view == "top" or (view == "plan" and not is_sample)):
            passages = self._passages.open_from(spot)
            others = [other for way in self._straight if (other := passages.get(way)) and not other.avoided]
            if len(others) == len(self._straight):
                return [
                    Move(spot, other, "walk", self._terrain.cell) for other in others if other not in known
                ]
        return self.moves(spot)

    def beside(self, spot: Spot, way: Column) -> Spot | None:
        """The neighbour that continues the same surface, even if a wall stands between."""
        other = self._terrain.neighbour(spot, way, self._terrain.steepest_rise(way))
        return other if other and not other.avoided else None

    def _walks(self, spot: Spot) -> dict[Column, Move]:
        """A diagonal one must not cut a corner."""
        walks: dict[Column, Move] = {}
        for way, other in self._passages.open_from(spot).items():  # The straight ways come first.
            du, dv = way
            if not other.avoided and (not (du and dv) or ((du, 0) in walks and (0, dv) in walks)):
                cost = math.dist(spot.pos, other.pos) + abs(other.pos[2] - spot.pos[2])
                walks[way] = Move(spot, other, "walk", cost)
        return walks

    @property
    def _jump(self) -> Jump:
        return self._controls.best_jump or NO_JUMP

    def _leaps(self, spot: Spot, walks: Container[Column]) -> Iterator[Move]:
        if self._game.view == "side":
            overhead = (other for other in self._terrain.spots(spot.column) if other.pos[2] > spot.pos[2])
            yield from filter(None, (self._leap(spot, other, at_edge=False) for other in overhead))
        jump, width = self._jump, self._game.width
        level_reach = self._controls.reach(jump, 0) + width
        falling_reach = self._controls.reach(jump, -3 * jump.height - 2) + width
        for way in self._straight + self._diagonal:
            at_edge = way not in walks
            for other in self._landings(
                spot, way, falling_reach if at_edge else level_reach, at_edge=at_edge
            ):
                if leap := self._leap(spot, other, at_edge=at_edge):
                    yield leap

    def _landings(self, spot: Spot, way: Column, reach: float, *, at_edge: bool) -> Iterator[Spot]:
        """The spots that way at which another surface begins."""
        terrain, (i, j), (di, dj), height = self._terrain, spot.column, way, spot.pos[2]
        stride, rise = terrain.cell * math.hypot(di, dj), terrain.steepest_rise(way)
        # With ground ahead, only what is higher is worth a jump from here.
        lowest, before = (-math.inf, []) if at_edge else (height + terrain.cell / 2, [spot])
        highest = height + HIGHEST_CLIMB * self._jump.height
        for cells in range(1, min(int(reach / stride) + 1, MAX_LEAP_CELLS[self._game.view]) + 1):
            others = terrain.spots((i + di * cells, j + dj * cells))
            for other in others:
                landing = other.pos[2]
                if not lowest < landing <= highest or other.avoided:
                    continue
                # A body cannot drop straight down the very next column.
                is_second = cells == 2 and landing < height - stride
                if is_second or all(last.avoided or abs(landing - last.pos[2]) > rise for last in before):
                    yield other
            before = others

    def _leap(self, spot: Spot, other: Spot, *, at_edge: bool) -> Move | None:
        jump, cell, width = self._jump, self._terrain.cell, self._game.width
        climb = other.pos[2] - spot.pos[2]
        if not -MAX_DROP_M <= climb <= HIGHEST_CLIMB * jump.height:
            return None
        across = math.dist(spot.pos[:2], other.pos[:2])
        gap = max(0.0, across - cell - width / 2)
        cost = across + ONE_WAY_COST_M if -climb > jump.height else across
        if climb < 0 and at_edge:
            falling_s = math.sqrt(-2 * climb / jump.gravity)
            if gap <= DROP_PACE * self._controls.speed * falling_s:
                return Move(spot, other, "drop", cost + DROP_COST_M)
        if jump is NO_JUMP:
            return None
        effort = max(gap / self._controls.reach(jump, climb), FULL_CLIMB_EFFORT * climb / jump.height)
        if climb > 0 and 0 < across < width + cell:
            cost += CRAMPED_COST_M
        cost += JUMP_COST_M + FULL_EFFORT_COST_M * effort**3
        return Move(spot, other, "jump", cost, effort) if effort <= MAX_EFFORT else None

    def _unobstructed(self, leaps: list[Move]) -> list[Move]:
        """Up, across and down: just over the higher end, or failing that at the top of the jump."""
        if not leaps:
            return []
        height, top = self._game.height, VAULT_HEIGHT * self._jump.height
        clear = self._clear(
            {leap: max(leap.source.pos[2], leap.target.pos[2]) + height / 2 for leap in leaps}
        )
        vaults = self._clear(
            {
                leap: max(leap.source.pos[2] + top, leap.target.pos[2]) + ANKLE * height
                for leap in leaps
                if leap.kind == "jump" and leap.effort < MAX_EFFORT_BEFORE_A_VAULT and leap not in clear
            }
        )
        for vault in vaults:
            vault.effort, vault.cost = VAULT_EFFORT, vault.cost + VAULT_COST_M
        return clear + vaults

    def _clear(self, tops: dict[Move, float]) -> list[Move]:
        """The leaps that meet nothing, if each goes across at its height."""
        knee = KNEE * self._game.height
        rays: list[Ray] = []
        for leap, top in tops.items():
            start, end = (*leap.source.pos[:2], top), (*leap.target.pos[:2], top)
            rays += [(raised(leap.source.pos, knee), raised(start, 2 * knee)), (start, end)]
            rays.append((end, raised(leap.target.pos, knee / 4)))
        distances = self._game.rays(rays, from_inside=False).distance
        return [leap for index, leap in enumerate(tops) if max(distances[3 * index : 3 * index + 3]) < 0]
