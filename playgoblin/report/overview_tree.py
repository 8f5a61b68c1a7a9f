"""Lays the overview out as a tree, in which each place hangs from the usual way to it."""

import heapq
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from playgoblin.analysis.derived.arrivals import AT_THE_START, UNCLEAR, Place
from playgoblin.analysis.derived.overview import Overview, PlaceMet
from playgoblin.analysis.derived.words import one_line, short_name
from playgoblin.analysis.findings.analysis import Analysis
from playgoblin.analysis.findings.model import Finding
from playgoblin.report.never_met import NeverMet

MAX_DRAWN = 80
MAX_NEVER_REACHED = 12
MAX_NAME = 60
"""In letters."""
USUAL_SHARE = 0.6
"""An input is named as the way to a place if a clear majority of the arrivals followed it."""


@dataclass(eq=False)
class Tile:
    place: Place
    met: PlaceMet
    by: str
    """The usual input that leads here from the tile above."""
    anchor: str
    kind: str = "Scene"
    """What the header counts it as."""
    findings: list[Finding] = field(default_factory=list)
    children: list["Tile"] = field(default_factory=list)
    exits: list[tuple[str, "Tile"]] = field(default_factory=list)
    """The ways out that the tree does not draw."""

    @property
    def name(self) -> str:
        return _name(self.place.panel or self.place.path)


class NeverReached(NamedTuple):
    name: str
    path: str
    is_screen: bool
    reason: str
    is_unused: bool
    findings: list[Finding]


@dataclass(frozen=True)
class OverviewTree:
    roots: list[Tile]
    tile_of: dict[str, Tile]
    """By a finding's id."""
    is_cut_short: bool
    never_reached: list[NeverReached]
    more_never_reached: int

    @classmethod
    def of(cls, analysis: Analysis, never: NeverMet) -> "OverviewTree":
        overview = analysis.overview
        roots, tiles = _grow(overview)
        files = analysis.meetings.screen_files()
        for place, drawn in tiles.items():
            if place.panel or place.path in files:
                drawn.kind = "Screen"
            elif place in analysis.meetings.screens:
                drawn.kind = "Scene and screen"
        tile_of, in_file = {}, dict[str, list[Finding]]()
        for finding in (each for each in analysis.findings if each.fault == "game"):
            first = next((item for item in finding.evidence if item.kind == "event"), None)
            screen = overview.screen_of.get((first.run, first.seq)) if first else None
            in_file.setdefault(finding.scene, []).append(finding)
            if tile := (screen and tiles.get(screen)) or tiles.get(Place(finding.scene)):
                tile.findings.append(finding)
                tile_of[finding.id] = tile
        missed = [
            NeverReached(
                _name(scene.path), scene.path, scene.is_screen, reason, is_unused, in_file.get(scene.path, [])
            )
            for scene, reason, is_unused in never.scenes
            if Place(scene.path) not in overview.places
        ]
        missed.sort(key=lambda scene: (not scene.findings, scene.is_unused, not scene.is_screen))
        is_cut_short = overview.is_cut_short or len(tiles) < len(overview.places)
        return cls(roots, tile_of, is_cut_short, missed[:MAX_NEVER_REACHED], len(missed[MAX_NEVER_REACHED:]))


def _grow(overview: Overview) -> tuple[list[Tile], dict[Place, Tile]]:
    """From the game's start along the ways taken most. Other starts lead only to what play never did."""
    ways: dict[Place | None, list[tuple[int, int, Place, str]]] = {}
    for order, (place, met) in enumerate(overview.places.items()):
        for origin, inputs in met.origins.items():
            by = AT_THE_START if AT_THE_START in inputs else _usual(inputs)
            rank = -inputs.total() if origin else -(2**62) if by == AT_THE_START else 0
            ways.setdefault(origin, []).append((rank, order, place, by))
    roots: list[Tile] = []
    tiles: dict[Place, Tile] = {}
    waiting = sorted((*way, -1) for way in ways.get(None, []))
    grown: list[Tile] = []
    while waiting:
        _, _, place, by, parent = heapq.heappop(waiting)
        if place in tiles:
            if parent >= 0:
                grown[parent].exits.append((by, tiles[place]))
        elif len(tiles) < MAX_DRAWN:
            tile = tiles[place] = Tile(place, overview.places[place], by, f"place-{len(tiles) + 1}")
            (grown[parent].children if parent >= 0 else roots).append(tile)
            for way in ways.get(place, []):
                heapq.heappush(waiting, (*way, len(grown)))
            grown.append(tile)
    return roots, tiles


def _usual(inputs: Counter[str]) -> str:
    """The input that most arrivals followed. What comes up by itself follows any input by chance."""
    return next((by for by, count in inputs.items() if count >= USUAL_SHARE * inputs.total()), UNCLEAR)


def _name(path: str) -> str:
    return (
        one_line(re.sub(r"\.(t?scn|unity|umap)$", "", short_name(path)), MAX_NAME) or "A scene with no name"
    )
