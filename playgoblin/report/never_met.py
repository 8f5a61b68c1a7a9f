"""The rows of the page that lists what the night never met, and the code that cannot run."""

import posixpath
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from playgoblin.analysis.derived.met import Meetings
from playgoblin.protocol.code import OutlinedFunction
from playgoblin.protocol.code_map import Obstacle
from playgoblin.protocol.project import Scene
from playgoblin.report.reasons import Reasons

OBSTACLE_WORDS: dict[Obstacle, str] = {
    "never_called": "Nothing that can run calls it",
    "unused_script": "Nothing in the game leads to its script",
    "editor": "It runs only in the editor",
    "overridden": "Every class that is used overrides it",
    "switched_off": "It lies behind a constant that is off, or after a return",
}


class MissedScene(NamedTuple):
    scene: Scene
    reason: str
    is_unused: bool


class MissedCode(NamedTuple):
    """A function that never ran, or a branch of one that did, with all the blocks within it."""

    function: str
    line: int
    blocks: int
    reason: str


@dataclass
class MissedScript:
    path: str
    can_run: int = 0
    missed: int = 0
    """Both in blocks."""
    rows: list[MissedCode] = field(default_factory=list)


class DeadCode(NamedTuple):
    script: str
    function: str
    line: int
    blocks: int


@dataclass(frozen=True)
class NeverMet:
    scenes: list[MissedScene]
    folders: list[tuple[str, list[MissedScript]]]
    """Those with most code that never ran come first."""
    cannot_run: list[tuple[str, list[DeadCode]]]
    """By the reason, in words."""

    @classmethod
    def of(cls, meetings: Meetings) -> "NeverMet":
        reasons = Reasons(meetings)
        functions = meetings.code.functions if meetings.code else ()
        return cls(
            _missed_scenes(meetings, reasons),
            _by_folder(_missed_scripts(functions, meetings, reasons)),
            _dead_code(functions, meetings.cannot_run, reasons),
        )


def _missed_scenes(meetings: Meetings, reasons: Reasons) -> list[MissedScene]:
    if meetings.project is None:
        return []
    met, unused = meetings.scenes_met(), set(meetings.project.unused)
    missed = (scene for scene in meetings.project.scenes if scene.path not in met)
    rows = (MissedScene(scene, reasons.of_scene(scene), scene.path in unused) for scene in missed)
    return sorted(rows, key=lambda row: row.is_unused)


def _missed_scripts(
    functions: tuple[OutlinedFunction, ...], meetings: Meetings, reasons: Reasons
) -> list[MissedScript]:
    scripts: dict[str, MissedScript] = {}
    behind = Counter(reasons.frontier.values())
    for function in functions:
        script = scripts.setdefault(function.script, MissedScript(function.script))
        script.can_run += len({each.block for each in function.statements}.difference(meetings.cannot_run))
        first = function.statements[0].block
        way = reasons.way_to(first)
        for statement in function.statements:
            if blocks := behind.pop(statement.block, 0):
                reason = f"{reasons.of_block(statement.block)} {way}".rstrip()
                script.rows.append(
                    MissedCode(reasons.name_of(first), reasons.line_of(statement), blocks, reason)
                )
                script.missed += blocks
                way = ""  # Once is enough for a function.
    return [script for script in scripts.values() if script.missed]


def _by_folder(scripts: list[MissedScript]) -> list[tuple[str, list[MissedScript]]]:
    folders: dict[str, list[MissedScript]] = defaultdict(list)
    for script in sorted(scripts, key=lambda script: -script.missed):
        root = "res://" if script.path.startswith("res://") else ""
        folders[root + posixpath.dirname(script.path.removeprefix(root)) or "/"].append(script)
    return sorted(folders.items(), key=lambda folder: -sum(script.missed for script in folder[1]))


def _dead_code(
    functions: tuple[OutlinedFunction, ...], cannot_run: dict[int, Obstacle], reasons: Reasons
) -> list[tuple[str, list[DeadCode]]]:
    rows: dict[Obstacle, list[DeadCode]] = defaultdict(list)
    for function in functions if cannot_run else ():
        dead = [statement for statement in function.statements if statement.block in cannot_run]
        for obstacle in {cannot_run[statement.block] for statement in dead}:
            alike = [statement for statement in dead if cannot_run[statement.block] == obstacle]
            name, blocks = reasons.name_of(function.statements[0].block), {each.block for each in alike}
            rows[obstacle].append(DeadCode(function.script, name, alike[0].line, len(blocks)))
    return [(words, rows[obstacle]) for obstacle, words in OBSTACLE_WORDS.items() if obstacle in rows]
