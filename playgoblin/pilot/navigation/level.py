"""What the pilot knows of one scene: where it has been, what failed, and the way to anywhere."""

import heapq
import math
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from playgoblin.analysis.derived.space import from_map
from playgoblin.pilot.memory import SceneMemory
from playgoblin.pilot.navigation.controls import Controls
from playgoblin.pilot.navigation.holes import Column
from playgoblin.pilot.navigation.moves import MAX_LEAP_CELLS, NO_JUMP, Move, MoveFinder
from playgoblin.pilot.navigation.terrain import Spot, Terrain, Tile, tile_of
from playgoblin.protocol.events import Ground, Vec
from playgoblin.protocol.messages import Flat, GetBounds
from playgoblin.session.session import Session

MAX_SEARCH_SPOTS = 12_000
MAX_FLOOD_SPOTS = 20_000
MOVE_FAILURES, TILE_FAILURES = 2, 6
"""After so many, a move is not tried again, nor any way into a tile."""
FAILURE_COST_M = 10.0
RIM_COST_CELLS = 0.3
"""Keeps a route off walls and edges."""
CHEAPER_M = 1e-9
HAZARD_M = 1.5
HAZARDS_WITHIN_M = 30.0
"""One that is further off is not marked yet, since that would survey its ground."""
MAX_PERILS = 20
SAME_PERIL_WIDTHS = 1.5
MOMENTUM = 0.5
"""The share by which the way that the player is going at full speed is cheaper."""
PULL_UP_HEIGHTS = 0.2
"""The share of its own height that a player may climb beyond its jump."""
SURE_EFFORT = 0.9
"""Ground behind a jump at the player's very limit is not known to be walkable."""
HEIGHTS_A_METRE = 4
CELLS_AN_EVENT = 4000
EDGE_TRIPS = 6
RUBBING_A_LAP_S = 25.0
"""Once the ground is done."""


@dataclass
class Lap:
    """One pass over a level: its ground, then its walls and edges, then its exits."""

    goal: int | None = 0
    """Which kind of ground is being sought. None once there is no more."""
    rubbing_s: float = 0.0
    edge_trips: int = EDGE_TRIPS


class KnownLevel:
    def __init__(self, game: Session, controls: Controls, memory: SceneMemory, lean: Flat) -> None:
        """`lean` makes one direction a little cheaper, so that seeds go different ways."""
        self._game = game
        self._controls = controls
        self._lean = lean
        self.memory = memory
        self.visited: set[Tile] = set()
        self.this_lap: set[Tile] = set()
        self.glanced: set[Tile] = set()
        """Crossed for one sample a lap at most, and so tested least."""
        self.lap, self._laps = Lap(), 0
        self.rubbed: set[tuple[Tile, Column]] = set()
        self._samples: Counter[Tile] = Counter()
        self.exits: dict[Vec, int] = {}
        """Places that led to another scene, and how often each was used."""
        self._perils: list[Vec] = []
        self._reported: dict[Vec, bool] = {}
        """With whether it was reported as walkable."""
        self._walkable: list[Spot] = []
        self._drops: dict[Tile, Vec] = {}
        self._drops_reported = 0
        self._bounds = game.ask(GetBounds()).bounds if game.view == "top" else []
        if Terrain(game, self._bounds).beyond_bounds(game.pos) > 0:
            self._bounds = []  # A player that starts outside what is drawn has no need of a floor.
        self.survey_again()

    @property
    def is_known(self) -> bool:
        """This run has done a lap, or has found no ground that earlier runs left."""
        return self._laps > 0 or bool(self.memory.visited and self.lap.goal != 0)

    def survey_again(self) -> None:
        """Forgets the ground and the failures: doors open, and abilities are won."""
        self.terrain = Terrain(self._game, self._bounds)
        self.finder = MoveFinder(self._game, self._controls, self.terrain)
        self.failures: Counter[Tile] = Counter()
        self.surveyed_speed = self._controls.speed
        self._flooded: set[Spot] = set()
        self._flood: deque[Spot] = deque()
        self._to_avoid = [(place, HAZARD_M) for place in self.memory.hazards]
        self._to_avoid += [(place, self.terrain.cell) for place in self._perils[-MAX_PERILS:]]

    def stand(self, point: Vec) -> bool:
        """Returns whether the tile is new to this lap."""
        u, v, height = tile_of(point)
        is_new = (u, v, height) not in self.this_lap
        for tile in ((u, v, height - 1), (u, v, height), (u, v, height + 1)):
            self.visited.add(tile)
            self.this_lap.add(tile)
            self._samples[tile] += 1
        return is_new

    def begin_lap(self) -> None:
        self.lap, self._laps = Lap(), self._laps + 1
        self.glanced = {tile for tile, samples in self._samples.items() if samples <= self._laps}
        self.this_lap.clear()
        self.survey_again()

    def here(self) -> Spot:
        spot = self.terrain.under(self._game.pos)
        if spot not in self._flooded and spot in self.terrain.spots(spot.column):
            self._flooded.add(spot)
            self._flood.appendleft(spot)
        for place, radius in list(self._to_avoid):
            if math.dist(place, spot.pos) < HAZARDS_WITHIN_M:
                self._to_avoid.remove((place, radius))
                self.avoid(place, radius)
        return spot

    def fail(self, move: Move) -> None:
        move.failures += 1
        self.failures[move.target.tile] += 1
        if self.terrain.blind:
            move.failures = MOVE_FAILURES
            self.failures[move.target.tile] += 2

    def give_up_on(self, tile: Tile) -> None:
        """Counts a tile as done. It lies in or behind a door, so another try would only leave the scene."""
        self.failures[tile] += TILE_FAILURES // 2
        self.this_lap.add(tile)
        self.visited.add(tile)

    def died_at(self, place: Vec) -> None:
        """Avoids a place from the second death there. Once may be an enemy."""
        near = SAME_PERIL_WIDTHS * self._game.width + self.terrain.cell
        if any(math.dist(place, earlier) < near for earlier in self._perils):
            self.avoid(place, max(self.terrain.cell, self._game.width))
        self._perils.append(place)

    def beware(self, place: Vec) -> None:
        """Keeps clear of a place that cost the player its freedom, for the rest of the night."""
        self.memory.hazards.append(place)
        self.avoid(place, HAZARD_M)

    def avoid(self, place: Vec, radius: float) -> None:
        column = self.terrain.column_of(place)
        self.terrain.spots(column)
        cells = math.ceil(radius / self.terrain.cell) + MAX_LEAP_CELLS.get(self._game.view, 1)
        for spot in self.terrain.around(column, cells):
            spot.avoided |= math.dist(spot.pos, place) <= radius
            spot.moves = None

    def route(
        self,
        start: Spot,
        is_goal: Callable[[Spot], bool],
        toward: Vec | None = None,
        most: int = MAX_SEARCH_SPOTS,
    ) -> tuple[list[Move] | None, list[Spot]]:
        """The cheapest way to a goal, and the spots that were searched on the way."""
        best: dict[Spot, float] = {start: 0.0}
        came_by: dict[Spot, Move] = {}
        order = count()
        queue = [(0.0, next(order), 0.0, start)]
        searched: list[Spot] = []
        failures = self.failures
        # Going straight on is quicker than turning round.
        lean_u, lean_v = (
            lean - MOMENTUM * pace / max(self._controls.speed, math.hypot(*self._game.velocity[:2]))
            for lean, pace in zip(self._lean, self._game.velocity, strict=False)
        )
        while queue and len(searched) < most:
            _, _, cost, spot = heapq.heappop(queue)
            if cost > best[spot]:
                continue
            searched.append(spot)
            moves = self.finder.moves(spot)
            if is_goal(spot):
                return _trace(came_by, spot), searched
            if spot.rim:
                cost += RIM_COST_CELLS * self.terrain.cell
            u, v, _ = spot.pos
            for move in moves:
                target = move.target
                total = cost + move.cost + lean_u * (target.pos[0] - u) + lean_v * (target.pos[1] - v)
                if total >= (to_beat := best.get(target, math.inf) - CHEAPER_M):
                    continue
                failed = failures.get(target.tile, 0) if target.tile != spot.tile else 0
                total += FAILURE_COST_M * (failed + move.failures)
                if total < to_beat and move.failures < MOVE_FAILURES and failed < TILE_FAILURES:
                    best[target], came_by[target] = total, move
                    ahead = math.dist(target.pos, toward) if toward else 0
                    heapq.heappush(queue, (total + ahead, next(order), total, target))
        return None, searched

    def flood(self, spots: int) -> None:
        """Spreads the known walkable ground a little further."""
        jump_m = (self._controls.best_jump or NO_JUMP).height + PULL_UP_HEIGHTS * self._game.height
        for _ in range(spots):
            if not self._flood or len(self._flooded) > MAX_FLOOD_SPOTS or self.terrain.blind:
                return
            spot = self._flood.popleft()
            self._walkable.append(spot)
            for move in self.finder.onward(spot, self._flooded):
                if move.kind == "drop" and spot.pos[2] - move.target.pos[2] > jump_m and not spot.moving:
                    self._drops.setdefault(spot.tile, spot.pos)
                if move.target not in self._flooded and move.effort < SURE_EFFORT:
                    self._flooded.add(move.target)
                    self._flood.append(move.target)

    def report_ground(self) -> None:
        if self.terrain.blind:
            return
        walkable, seen = (
            self._unreported(self._walkable, walkable=True),
            self._unreported(self.terrain.unreported, walkable=False),
        )
        edges = list(self._drops.values())[self._drops_reported :]
        drops = [round(part, 2) for edge in edges for part in from_map(self._game.view, edge)]
        self._drops_reported = len(self._drops)
        size = 3 * CELLS_AN_EVENT
        complete = bool(self._flooded) and not self._flood
        for start in range(0, max(len(walkable), len(seen), len(drops)), size):
            part = slice(start, start + size)
            self._game.log(Ground(self.terrain.cell, walkable[part], seen[part], drops[part], complete))

    def _unreported(self, spots: list[Spot], *, walkable: bool) -> list[float]:
        """Empties the list, and gives the coordinates of those that are news."""
        numbers: list[float] = []
        for spot in spots:
            u, v, height = spot.pos
            point = u, v, round(height * HEIGHTS_A_METRE) / HEIGHTS_A_METRE
            is_news = point not in self._reported or (walkable and not self._reported[point])
            if is_news and not spot.moving:
                self._reported[point] = walkable
                numbers += from_map(self._game.view, point)
        spots.clear()
        return numbers


def _trace(came_by: dict[Spot, Move], goal: Spot) -> list[Move]:
    route = []
    while move := came_by.get(goal):
        route.append(move)
        goal = move.source
    return route[::-1]
