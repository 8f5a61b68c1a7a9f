"""Chooses the scenes that play has not reached, for short launches that begin directly in them."""

import math
from collections.abc import Sequence, Set
from dataclasses import replace

from playgoblin.analysis.derived.features import Feature, block_feature, scene_feature
from playgoblin.analysis.derived.game_events import LEVEL_START
from playgoblin.protocol.code import Code
from playgoblin.protocol.start import Level, Start

LAUNCHES_A_RUN = 5
LEAST_BLOCKS = 3
"""A scene with no ground is worth a launch for so much code that has not run."""
CHANGE_BLOCKS = 50
"""What a level that has been changed is worth besides."""


class LevelStarts:
    def __init__(self, levels: Sequence[Level] = (), code: Code | None = None) -> None:
        self._untried = list(levels)
        self._preferred: set[Level] = set()
        self._blocks: dict[str, set[Feature]] = {}
        for function in code.functions if code else ():
            blocks = self._blocks.setdefault(function.script, set())
            blocks.update(block_feature(own.block) for own in function.statements)

    def prefer(self, changed: Set[str], *, only: bool) -> None:
        self._preferred = {own for own in self._untried if not changed.isdisjoint({own.scene, *own.scripts})}
        self._untried = [own for own in self._untried if own in self._preferred or not only]

    def deal(self, most_runs: int, usual: Start, known: Set[Feature]) -> list[list[Start]]:
        """The launches that share each run's time. Those with most code that has not run come first."""
        self._untried = [level for level in self._untried if scene_feature(level.scene) not in known]
        unrun = {script: blocks - known for script, blocks in self._blocks.items()}
        chosen, runs = list[Level](), 0
        while self._untried and len(chosen) < most_runs * LAUNCHES_A_RUN:
            gains = {own: sum(len(unrun.get(name, ())) for name in own.scripts) for own in self._untried}
            gains |= {own: gains[own] + CHANGE_BLOCKS for own in self._preferred & gains.keys()}
            best = max(
                reversed(self._untried), key=lambda own: max(gains[own], LEAST_BLOCKS * own.is_walkable)
            )
            if gains[best] < LEAST_BLOCKS and not best.is_walkable:
                break
            self._untried.remove(best)
            chosen.append(best)
            runs = math.ceil(len(chosen) / LAUNCHES_A_RUN)
            # Halved and not dropped, since a launch runs only some of a script.
            unrun |= {name: set(sorted(unrun.get(name, ()))[1::2]) for name in best.scripts}
        starts = [replace(usual, name=LEVEL_START + level.scene, scene=level.scene) for level in chosen]
        return [starts[first::runs] for first in range(runs)]
