"""Chooses the scenes that play has not reached, for short launches that begin directly in them."""

import math
from dataclasses import replace

from playgoblin.analysis.derived.features import Feature, block_features
from playgoblin.analysis.derived.game_events import LEVEL_START
from playgoblin.night.planning import NightPlan
from playgoblin.night.starts.source import Deal, StartSource, Wave
from playgoblin.night.survey import Survey
from playgoblin.protocol.start import Level

LAUNCHES_A_RUN = 5
LEAST_BLOCKS = 3
"""A scene with no ground is worth a launch for so much code that has not run."""
CHANGE_BLOCKS = 50
"""What a level that has been changed is worth besides."""


class LevelStarts(StartSource):
    TURN = 10

    def __init__(self, plan: NightPlan, survey: Survey | None) -> None:
        super().__init__(plan, survey)
        game = plan.like.game
        self._untried = list(game.levels) if plan.finds_starts and plan.like.config.pilot.level_starts else []
        change = survey.project.change if survey else None
        changed = {*change.added, *change.changed} if change else set()
        self._preferred = {level for level in self._untried if changed & {level.scene, *level.scripts}}
        self._is_only_the_change = survey is not None and survey.project.only_the_change
        if self._is_only_the_change:
            self._untried = [level for level in self._untried if level in self._preferred]
        self._blocks: dict[str, set[Feature]] = {}
        for block in block_features(game.code).values():
            self._blocks.setdefault(block.file, set()).add(block)

    def deal(self, wave: Wave) -> list[Deal]:
        """Chooses the launches that share each run's time. Most unrun code comes first."""
        usual, known = self.plan.archive.listed[0], self.plan.archive.memory.features
        self._untried = [level for level in self._untried if Feature("scene", level.scene) not in known]
        unrun = {script: blocks - known for script, blocks in self._blocks.items()}
        chosen, runs = list[Level](), 0
        while self._untried and len(chosen) < self._most_runs(wave) * LAUNCHES_A_RUN:
            best = max(reversed(self._untried), key=lambda level: self._worth(level, unrun))
            if self._worth(best, unrun) < LEAST_BLOCKS:
                break
            self._untried.remove(best)
            chosen.append(best)
            runs = math.ceil(len(chosen) / LAUNCHES_A_RUN)
            # Halved and not dropped, since a launch runs only some of a script.
            unrun |= {name: set(sorted(unrun.get(name, ()))[1::2]) for name in best.scripts}
        starts = [replace(usual, name=LEVEL_START + level.scene, scene=level.scene) for level in chosen]
        return [Deal(starts[first::runs], may_end_early=True) for first in range(runs)]

    def _most_runs(self, wave: Wave) -> int:
        """Half of a wave, once play has had the first for itself. A changed level gets one run at once."""
        if self._is_only_the_change:
            return min(1, wave.runs // 2)
        return 0 if wave.is_first else wave.runs // 2

    def _worth(self, level: Level, unrun: dict[str, set[Feature]]) -> int:
        """In blocks of code. Ground to walk on is always worth a launch."""
        blocks = sum(len(unrun.get(script, ())) for script in level.scripts)
        if level in self._preferred:
            blocks += CHANGE_BLOCKS
        return max(blocks, LEAST_BLOCKS) if level.is_walkable else blocks


SOURCE = LevelStarts
