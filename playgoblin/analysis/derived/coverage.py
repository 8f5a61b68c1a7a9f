"""Ground visited against ground known to be walkable, per scene and floor."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import chain, pairwise

import numpy as np
from msgspec import Struct

from playgoblin.analysis.derived import cells
from playgoblin.analysis.derived.floors import floor_cuts
from playgoblin.analysis.derived.space import Axes, all_to_map
from playgoblin.protocol.events import Ground
from playgoblin.protocol.run import Floats, Ints, Run

TILE_M = 2.0
"""Ground counts as visited once the player has stood in its tile, at its height."""
TILE_STEP_M = 1.0
GROUND_STEP_M = 0.25
SAMPLES_AT_ONCE = 1 << 15
"""So that the copies of a long track stay small."""

VISITED, MISSED, OUT_OF_REACH = range(3)


class FloorCoverage(Struct, frozen=True):
    scene: str
    floor: int
    visited: float
    walkable: float | None
    percent: float | None
    unit: str


@dataclass(frozen=True)
class SceneMap:
    scene: str
    axes: Axes
    cell_m: float
    points: Floats
    """Centres of ground cells, as (u, v, height)."""
    status: Ints
    cuts: list[float]
    """The heights at which one floor ends and the next begins."""
    surveyed: bool
    drops: Floats
    """Edges from which the player can drop further than it can jump back up."""
    stood: Ints
    """The tiles that were stood in."""
    complete: bool
    """Whether some run followed the walkable ground to its ends."""

    def floor_of(self, heights: Floats) -> Ints:
        return np.searchsorted(self.cuts, heights)

    def figures(self) -> list[FloorCoverage]:
        floors = self.floor_of(self.points[:, 2])
        size, unit = (self.cell_m, "m") if self.axes.view == "side" else (self.cell_m**2, "m²")
        rows = []
        for floor in range(len(self.cuts) + 1):
            visited, missed, _ = np.bincount(self.status[floors == floor], minlength=3).tolist()
            known = self.surveyed and visited + missed > 0
            walkable = round((visited + missed) * size, 1) if known else None
            percent = round(100 * visited / (visited + missed), 1) if known else None
            rows.append(
                FloorCoverage(self.scene, floor + 1, round(visited * size, 1), walkable, percent, unit)
            )
        return rows


def covered_percent(figures: list[FloorCoverage]) -> float | None:
    known = [floor for floor in figures if floor.walkable]
    return 100 * sum(f.visited for f in known) / sum(f.walkable or 0 for f in known) if known else None


def visited_tiles(run: Run) -> dict[str, Ints]:
    track = run.track
    changes = (track.visit[1:] != track.visit[:-1]).nonzero()[0] + 1
    firsts = sorted({*changes.tolist(), *range(0, len(track), SAMPLES_AT_ONCE)})
    tiles: dict[str, list[Ints]] = {}
    for first, end in pairwise([*firsts, len(track)]):
        if len(feet := track.xyz[first:end].compress(track.grounded[first:end], axis=0)):
            scene = run.visits[track.visit[first]].scene
            view, offset = Axes.of(run, scene).view, run.player_in(scene).feet
            if view != "top" and any(offset):
                feet += offset
            tiles.setdefault(scene, []).append(cells.pack(all_to_map(view, feet), TILE_M, TILE_STEP_M))
    return {scene: cells.join(*tiles[scene]) for scene in sorted(tiles)}


@dataclass
class _Survey:
    walkable: cells.Gathered = field(default_factory=cells.Gathered)
    seen: cells.Gathered = field(default_factory=cells.Gathered)


@dataclass
class _Scene:
    visited: cells.Gathered = field(default_factory=cells.Gathered)
    drops: cells.Gathered = field(default_factory=cells.Gathered)
    surveys: dict[float, _Survey] = field(default_factory=dict)
    complete: bool = False


class Coverage:
    """The ground that runs have visited and surveyed. Their order makes no difference."""

    def __init__(self) -> None:
        self._scenes: dict[tuple[str, Axes], _Scene] = defaultdict(_Scene)

    def add(self, run: Run) -> None:
        for name, tiles in visited_tiles(run).items():
            self._scenes[name, Axes.of(run, name)].visited.add(tiles)
        grouped: dict[tuple[str, float], list[Ground]] = {}
        for event in run.of(Ground):
            grouped.setdefault((event.scene, event.data.cell_m), []).append(event.data)
        for (name, cell_m), grounds in grouped.items():
            axes = Axes.of(run, name)
            scene = self._scenes[name, axes]
            scene.drops.add(_pack([g.drops for g in grounds], axes, GROUND_STEP_M))
            scene.complete |= any(ground.complete for ground in grounds)
            survey = scene.surveys.setdefault(cell_m, _Survey())
            survey.walkable.add(_pack([g.walkable for g in grounds], axes, cell_m))
            survey.seen.add(_pack([g.seen for g in grounds], axes, cell_m))

    def maps(self) -> list[SceneMap]:
        """Returns a map for each scene.

        Where runs saw it in different views, the one with the most ground.
        """
        drawn = [_draw(name, axes, scene) for (name, axes), scene in self._scenes.items()]
        drawn.sort(key=lambda m: (m.scene, m.surveyed, len(m.points), repr(m.axes)))
        return list({scene_map.scene: scene_map for scene_map in drawn if len(scene_map.points)}.values())


def _pack(lists: list[list[float]], axes: Axes, cell_m: float) -> Ints:
    if not any(lists):
        return cells.NONE
    points = np.fromiter(chain.from_iterable(lists), float).reshape(-1, 3)
    return cells.pack(all_to_map(axes.view, points), cell_m, GROUND_STEP_M)


def _draw(name: str, axes: Axes, scene: _Scene) -> SceneMap:
    visited = scene.visited.joined()
    if scene.surveys:
        cell_m, survey = max(
            scene.surveys.items(), key=lambda item: (len(item[1].walkable.joined()), item[0])
        )
        ground = cells.join(survey.walkable.joined(), survey.seen.joined())
        points = cells.centres(ground, cell_m, GROUND_STEP_M)
        walkable = cells.among(ground, survey.walkable.joined())
        on_tile = cells.pack(points, TILE_M, TILE_STEP_M)
        stood = cells.near_in_height(on_tile, visited)
        # Ground inside a wall shares its tile with the corridor beside it, but was not visited.
        stood &= walkable | ~cells.near_in_height(on_tile, cells.join(on_tile[walkable]))
        status = np.where(stood, VISITED, np.where(walkable, MISSED, OUT_OF_REACH))
    else:
        cell_m, points = TILE_M, cells.centres(cells.lowest(visited), TILE_M, TILE_STEP_M)
        status = np.full(len(points), VISITED)
    cuts = floor_cuts(points.compress(status != OUT_OF_REACH, axis=0)) if axes.view == "plan" else []
    drops = cells.centres(scene.drops.joined(), GROUND_STEP_M, GROUND_STEP_M)
    drops = drops[np.unique(cells.pack(drops, TILE_M, TILE_STEP_M), return_index=True)[1]]
    return SceneMap(
        name, axes, cell_m, points, status, cuts, bool(scene.surveys), drops, visited, scene.complete
    )
