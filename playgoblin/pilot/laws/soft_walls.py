"""Finds the pieces of scenery that are drawn like the solid walls, but that rays pass through."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playgoblin.analysis.derived.space import to_map
from playgoblin.analysis.derived.vocabulary import SECRET, words
from playgoblin.protocol.events import Vec
from playgoblin.protocol.messages import GetWalls, Wall
from playgoblin.session.session import Ray, Session

LEAST_SOLID, SOLID_FOR_EACH_SOFT = 2, 2
"""A look means "solid" if so many have it, and they outnumber the others so many times."""
OUTSIDE_M = 0.1
FLUSH_SHARE = 0.2
"""Of a piece's depth. What stops a ray further in is not its own shape."""
LEAST_WIDTHS, LEAST_HEIGHTS = 0.8, 0.5
"""Of the player. A smaller piece is a trim."""
CLEAR_WIDTHS = 0.75
"""How far outside a wall a crossing begins and ends."""


class SoftWall(NamedTuple):
    wall: Wall
    solid_ones: int
    crossings: list[Ray]
    """The lines through its middle that nothing stops, the shortest first."""


def soft_walls(game: Session) -> list[SoftWall]:
    """The nearest come first."""
    by_look: defaultdict[int, list[Wall]] = defaultdict(list)
    walls = [wall for wall in game.ask(GetWalls()).walls if _is_big_enough(game, wall)]
    for wall in walls:
        by_look[wall.look].append(wall)
    soft = [one for alike in by_look.values() if len(alike) > LEAST_SOLID for one in _soft_among(game, alike)]
    return sorted(soft, key=lambda one: walls.index(one.wall))


def _soft_among(game: Session, alike: Sequence[Wall]) -> Iterator[SoftWall]:
    unknown = [wall for wall in alike if wall.collides is None]
    lines = [list(_lines_through(game, wall, OUTSIDE_M)) for wall in unknown]
    rays = [ray for own in lines for start, end in own for ray in ((start, end), (end, start))]
    distances = iter(game.rays(rays, from_inside=True).distance)
    solid, bare = sum(bool(wall.collides) for wall in alike), [one for one in alike if one.collides is False]
    for wall, own in zip(unknown, lines, strict=True):
        hits = [(next(distances), next(distances)) for _ in own]
        if any(_is_flush(pair, line) for pair, line in zip(hits, own, strict=True)):
            solid += 1
        elif any(max(pair) < 0 for pair in hits):
            bare.append(wall)
    bare = [wall for wall in bare if game.view == "top" or _has_ground_beside(game, wall)]
    if solid < max(LEAST_SOLID, SOLID_FOR_EACH_SOFT * len(bare)):
        return
    for wall in bare:
        crossings = list(_lines_through(game, wall, CLEAR_WIDTHS * game.width))
        stops = game.rays(crossings, from_inside=True).distance
        clear = [line for line, distance in zip(crossings, stops, strict=True) if distance < 0]
        if clear and SECRET.isdisjoint(words(wall.path)):
            yield SoftWall(wall, solid, clear)


def _is_flush(hits: tuple[float, float], line: Ray) -> bool:
    """Whether both rays stop at its faces. A torch on a wall has only that wall's shape behind it."""
    depth = max(abs(end - start) for start, end in zip(*line, strict=True)) - 2 * OUTSIDE_M
    return all(0 < distance <= OUTSIDE_M + FLUSH_SHARE * depth for distance in hits)


def _has_ground_beside(game: Session, wall: Wall) -> bool:
    """A backdrop has none, and so says nothing of what its look means."""
    depth = to_map(game.view, wall.size)[2] / 2 + game.height
    ends = [end for line in _lines_through(game, wall, CLEAR_WIDTHS * game.width) for end in line]
    rays = [((u, v, height), (u, v, height - depth)) for u, v, height in ends]
    return max(game.rays(rays, from_inside=False).distance) >= 0


def _is_big_enough(game: Session, wall: Wall) -> bool:
    width, depth, height = to_map(game.view, wall.size)
    is_tall = game.view == "top" or height >= LEAST_HEIGHTS * game.height
    return is_tall and max(width, depth, height) >= LEAST_WIDTHS * game.width


def _lines_through(game: Session, wall: Wall, outside_m: float) -> Iterator[Ray]:
    (u, v, height), size = to_map(game.view, wall.pos), to_map(game.view, wall.size)
    for axis in [0] if game.view == "side" else sorted((0, 1), key=size.__getitem__):
        reach = size[axis] / 2 + outside_m
        du, dv = (reach, 0.0) if axis == 0 else (0.0, reach)
        start: Vec = (u - du, v - dv, height)
        yield start, (u + du, v + dv, height)
