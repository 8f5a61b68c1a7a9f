"""Chooses the scenes that play has not reached, for short launches that begin directly in them."""

import math
from collections.abc import Sequence, Set
from dataclasses import replace

from playgoblin.analysis.derived.features import Feature, block_features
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
        for block in block_features(code).values():
            self._blocks.setdefault(block.file, set()).add(block)

    def prefer(self, changed: Set[str], *, only: bool) -> None:
        self._preferred = {
            level for level in self._untried if not changed.isdisjoint({level.scene, *level.scripts})
        }
        if only:
            self._untried = [level for level in self._untried if level in self._preferred]

    def deal(self, most_runs: int, usual: Start, known: Set[Feature]) -> list[list[Start]]:
        """Chooses the launches that share each run's time. Most unrun code comes first."""
        self._untried = [level for level in self._untried if Feature("scene", level.scene) not in known]
        unrun = {script: blocks - known for script, blocks in self._blocks.items()}
        chosen, runs = list[Level](), 0
        while self._untried and len(chosen) < most_runs * LAUNCHES_A_RUN:
            best = max(reversed(self._untried), key=lambda level: self._worth(level, unrun))
            if self._worth(best, unrun) < LEAST_BLOCKS:
                break
            self._untried.remove(best)
            chosen.append(best)
            runs = math.ceil(len(chosen) / LAUNCHES_A_RUN)
            # Halved and not dropped, since a launch runs only some of a script.
            unrun |= {name: set(sorted(unrun.get(name, ()))[1::2]) for name in best.scripts}
        starts = [replace(usual, name=LEVEL_START + level.scene, scene=level.scene) for level in chosen]
        return [starts[first::runs] for first in range(runs)]

    def _worth(self, level: Level, unrun: dict[str, set[Feature]]) -> int:
        """In blocks of code. Ground to walk on is always worth a launch."""
        blocks = sum(len(unrun.get(script, ())) for script in level.scripts)
        if level in self._preferred:
            blocks += CHANGE_BLOCKS
        return max(blocks, LEAST_BLOCKS) if level.is_walkable else blocks
