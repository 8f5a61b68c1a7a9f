"""Divides a script's functions into blocks, which a run marks as it reaches them."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from playgoblin.project.godot.files import is_games_own
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.scripts import Condition, Function, Script, Statement
from playgoblin.project.godot.senses import pressed_actions, uses_of
from playgoblin.project.handlings import handlings_in
from playgoblin.protocol import code
from playgoblin.protocol.code import NO_OPENER, key_of

_STORED_NAMES = {"setter": "property_custom_setter", "getter": "property_custom_getter", "lambda": "lambda"}
"""Runs and archives name these functions so."""
_LINE_OF_CODE = re.compile(r"^[ \t]*[\w@$%]", re.MULTILINE)
_LINES_A_BLOCK = 4
"""About as many as public games in GDScript have."""


class Outline(NamedTuple):
    functions: list[code.OutlinedFunction]
    blocks: list[Statement]
    """The first statement of each block, in the order of their numbers."""


class _Placed(NamedTuple):
    statement: Statement
    block: int
    opener: int


def outline_of(project: GodotProject, sources: str) -> tuple[code.Code, list[Statement]]:
    """The game's own code, and the first statement of each of its blocks. `sources` names the build."""
    functions: list[code.OutlinedFunction] = []
    blocks: list[Statement] = []
    for script in project.own_scripts():
        found = outline(script, len(blocks))
        functions += found.functions
        blocks += found.blocks
    unread = _unread_code(project)
    estimate = sum(math.ceil(len(_LINE_OF_CODE.findall(text)) / _LINES_A_BLOCK) for text in unread.values())
    return code.Code(len(blocks), tuple(functions), tuple(unread), sources, unknown_blocks=estimate), blocks


def first_blocks(functions: Iterable[Function], outlined: code.Code) -> list[int]:
    """The block with which each of the functions begins."""
    places = {(each.owner.script.address, each.name, each.body[0].line) for each in functions if each.body}
    return [
        each.statements[0].block
        for each in outlined.functions
        if (each.script, each.name, each.statements[0].line) in places
    ]


def _unread_code(project: GodotProject) -> dict[str, str]:
    """By script: what does not parse, and all C#."""
    unread = {
        script.address: "\n".join(script.source[start:end] for start, end in script.unread)
        for script in project.own_scripts()
        if script.unread
    }
    return unread | {name: project.texts[name] for name in filter(is_games_own, project.addresses(".cs"))}


def outline(script: Script, first_block: int = 0) -> Outline:
    found = Outline([], [])
    for function in _with_blocks(script):
        division = _Division(found.blocks, first_block)
        division.divide(function.body, NO_OPENER)
        statements = tuple(
            code.OutlinedStatement(statement.line, key_of(statement.text), block, opener)
            for statement, block, opener in division.placed
        )
        actions = tuple(_actions(division.placed))
        name = _STORED_NAMES.get(function.kind, function.name)
        handlings = handlings_in(function.name, (each.statement.text for each in division.placed))
        waits = tuple(
            index
            for index, each in enumerate(division.placed)
            if each.statement.waits and not each.statement.body
        )
        found.functions.append(
            code.OutlinedFunction(
                script.address, name, statements, uses_of(function), actions, handlings, waits
            )
        )
    return found


def blocks_by_statement(script: Script, first_block: int) -> dict[Statement, int]:
    division = _Division([], first_block)
    for function in _with_blocks(script):
        division.divide(function.body, NO_OPENER)
    return {statement: block for statement, block, _ in division.placed}


def _actions(placed: list[_Placed]) -> Iterator[tuple[str, int]]:
    """Each input action that a test asks for, with the first block that its press leads to."""
    seen: set[Condition] = set()
    blocks: set[int] = set()
    for statement, block, _ in placed:
        if block not in blocks and (nearest := next(statement.conditions(), None)) and nearest not in seen:
            seen.add(nearest)
            yield from ((action, block) for action in pressed_actions(nearest))
        blocks.add(block)


def _with_blocks(script: Script) -> list[Function]:
    """A declaration has no room for a mark, but a lambda in it has."""

    def each() -> Iterator[Function]:
        for function in script.functions:
            if function.kind == "declarations":
                yield from (inner for statement in function.body for inner in statement.lambdas())
            else:
                yield function

    return sorted((function for function in each() if function.body), key=lambda each: each.body[0].start)


class _Division:
    """Of one function, with the lambdas inside it, in the order of its source."""

    def __init__(self, blocks: list[Statement], first_block: int) -> None:
        self._blocks = blocks
        self._first_block = first_block
        self.placed: list[_Placed] = []

    def divide(self, body: list[Statement], opener: int) -> None:
        block, index, may_have_left = None, NO_OPENER, False
        for statement in body:
            # All the branches of an `if` belong to its block, and have it as their bodies' opener.
            if statement.kind not in ("elif", "else"):
                if may_have_left:
                    block, opener, may_have_left = None, index, False
                index = len(self.placed)
            if block is None:
                block = self._first_block + len(self._blocks)
                self._blocks.append(statement)
            for part in (statement, *statement.body) if statement.kind == "match" else (statement,):
                self._place(_Placed(part, block, opener), index)
            may_have_left |= statement.may_not_go_on

    def _place(self, placed: _Placed, index: int) -> None:
        self.placed.append(placed)
        for function in placed.statement.lambdas():
            self.divide(function.body, index)
        if placed.statement.kind != "match":
            self.divide(placed.statement.body, index)
