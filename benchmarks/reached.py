"""Tells whether an edit lies in what a night ran of the unchanged game."""

import re
from functools import cache
from pathlib import Path

from benchmarks.clones import Clone
from playgoblin.protocol.events import CodeReached, SceneMet
from playgoblin.protocol.files import RUNS, find_run_folders
from playgoblin.protocol.reader import read_run


class Reached:
    def __init__(self, night: Path, game: Path) -> None:
        self._lines: dict[tuple[str, int], bool] = {}
        self._scenes: set[str] = set()
        for run in map(read_run, find_run_folders([night / RUNS])):
            blocks = {block for event in run.of(CodeReached) for block in event.data.blocks}
            for function in run.code.functions if run.code else ():
                for statement in function.statements:
                    place = function.script, statement.line
                    self._lines[place] = self._lines.get(place, False) or statement.block in blocks
            self._scenes.update(visit.scene for visit in run.visits)
            self._scenes.update(event.detail for event in run.of(SceneMet))
        self._words: dict[str, set[str]] = {}
        for file in {file for file, _ in self._lines}:
            if (path := game / file.removeprefix("res://")).is_file():
                lines = path.read_text(encoding="utf-8", errors="replace").split("\n")
                ran = (text for line, text in enumerate(lines, 1) if self._lines.get((file, line)))
                self._words[file] = set(re.findall(r"\w+", " ".join(ran)))

    def has(self, file: str, line: int, declares: str = "") -> bool:
        if file.endswith(".tscn"):
            return file in self._scenes
        if declares and file.endswith(".gd"):
            return declares in self._words.get(file, ())
        if declares:
            return any(declares in words for words in self._words.values())
        # What lies outside a page's functions runs as the page loads.
        return self._lines.get((file, line), not file.endswith(".gd"))


@cache
def reached_in(clone: Clone) -> Reached:
    return Reached(clone.night(), clone.check_out())
