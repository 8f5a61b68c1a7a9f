"""Chooses where each run of a wave begins, from what the waves before it have reached."""

import shutil
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from playgoblin.analysis.derived.first_seen import first_seen
from playgoblin.analysis.derived.game_events import LEVEL_START, SAVED_START
from playgoblin.analysis.derived.options import LEFT_OPTIONS, options_left_by
from playgoblin.engines.box.save_clock import date_next_launch
from playgoblin.engines.launch import RunPlan
from playgoblin.errors import GoblinError
from playgoblin.night.archive import Archive
from playgoblin.night.level_starts import LevelStarts
from playgoblin.pilot.memory import Memory
from playgoblin.protocol.events import ProcessExit
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.start import Start


class Hand(NamedTuple):
    """What one run plays."""

    launches: list[RunPlan]
    """They share its time."""
    memory: Memory
    spare: RunPlan | None = None
    """For the time that they leave."""


class Dealer:
    def __init__(self, like: RunPlan, archive: Archive, *, finds_starts: bool) -> None:
        """With `finds_starts`, later waves also begin in unreached levels and from the game's own saves."""
        game, self.archive, self.finds_starts = like.game, archive, finds_starts
        archive.memory.learn_code(game.code)
        has_level_starts = finds_starts and like.config.pilot.level_starts
        self._levels = LevelStarts(game.levels if has_level_starts else (), game.code)
        self._saves = game.scratch / "saves"
        self._aimed: list[Start] = []
        self._is_all_aimed = False

    def aim(self, ways: list[Start], changed: set[str], *, is_all: bool) -> None:
        """Deals these tapes first, and levels that hold a changed file. With `is_all`, no other level."""
        self._aimed, self._is_all_aimed = ways, is_all
        self._levels.prefer(changed, only=is_all)

    def deal(self, plans: list[RunPlan], *, is_first_wave: bool) -> list[Hand]:
        archive, most = self.archive, len(plans) // 2 * (self._is_all_aimed or not is_first_wave)
        in_levels = self._levels.deal(
            min(most, 1) if self._is_all_aimed else most, archive.listed[0], archive.memory.features
        )
        free = len(plans) - len(in_levels)
        room = free - 1 if self._is_all_aimed else min(free - 1, len(plans) // 2)
        aimed, self._aimed = self._aimed[:room], self._aimed[room:]
        wanted = free - len(aimed)
        dealt = archive.deal(wanted + len(in_levels), plans[0].seconds)
        starts = [[start] for start in (*dealt[:wanted], *aimed)] + in_levels
        spares: list[Start | None] = [*[None] * free, *dealt[wanted:]]
        return [
            Hand(
                [self._launch(plan, start, part, len(own)) for part, start in enumerate(own)],
                # After a restart, each button is worth a new test.
                replace(archive.memory, clicks=Counter()) if own[0].name == SAVED_START else archive.memory,
                self._launch(plan, spare, len(own), 1) if spare else None,
            )
            for plan, own, spare in zip(plans, starts, spares, strict=True)
        ]

    def learn(self, played: list[tuple[Path, Start]]) -> None:
        """A wave that began from a save is followed by one that begins afresh."""
        archive, saves = self.archive, {}
        for folder, start in played:
            with suppress(GoblinError):
                archive.learn(run := read_run(folder), start)
                was_killed = any(end.data.cause not in ("completed", "quit") for end in run.of(ProcessExit))
                is_usual = start.has_the_args_of(archive.listed[0])
                if (kept := self._saves / folder.name).is_dir() and is_usual and not was_killed:
                    saves[kept] = len(first_seen(run))
                    date_next_launch(kept, folder)
                    if options := options_left_by(run):
                        (kept / LEFT_OPTIONS).write_bytes(msgspec.json.encode(options))
        best = None if archive.saved else max(saves, key=saves.__getitem__, default=None)
        archive.saved = replace(archive.listed[0], name=SAVED_START, save=best) if best else None
        for save in set(self._saves.glob("*")) - {best}:
            shutil.rmtree(save, ignore_errors=True)

    def _launch(self, plan: RunPlan, start: Start, part: int, parts: int) -> RunPlan:
        is_level_start = start.name.startswith(LEVEL_START)
        folder = plan.beside(str(part + 1)) if part else plan.folder
        saves = self._saves / folder.name if self.finds_starts and not is_level_start else None
        return replace(plan, folder=folder, seconds=plan.seconds / parts, start=start, keeps_saves_in=saves)
