"""Reads GDScript: the statements and blocks of each function."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from gdtoolkit.parser.gdscript_indenter import GDScriptIndenter
from gdtoolkit.parser.parser import get_cache_directory
from lark import Lark, Token, Tree
from lark.exceptions import LarkError

from playgoblin.protocol.code import NO_OPENER, Function, Statement, Use

COMMENT_OR_STRING = r"""#[^\n]*|(?P<quote>"{3}|'{3}|["'])(?:\\[\s\S]|[^\\])*?(?P=quote)"""

# What Godot accepts and gdtoolkit's grammar does not: `a(); if b:`, and a line break in a plain string.
_MORE_GRAMMAR = r"""
%extend _func_stmt: annotation* single_func_stmt (";" annotation* single_func_stmt)* ";" _annotated_compound
_annotated_compound: annotation* compound_func_stmt
%override REGULAR_STRING: /"(?!"")(\\.|[^"\\])*"|'(?!'')(\\.|[^'\\])*'/s
"""
_FUNCTIONS = ("func_def", "property_custom_setter", "property_custom_getter", "lambda")
_BRANCHES = ("if_branch", "elif_branch", "else_branch", "match_branch", "guarded_match_branch")
_LOOPS = ("while_stmt", "for_stmt", "for_stmt_typed")
_WAYS_OUT = ("return_stmt", "break_stmt", "continue_stmt", "await_expr", "asless_await_expr")
_WORDS = re.compile(rf"{COMMENT_OR_STRING}|\w+|[^\s\\;]")
_USES: dict[Use, re.Pattern[str]] = {
    "input": re.compile(r"\bInput \. (is|get)_|\bis_action\w* \(|\bis InputEvent"),
    "network": re.compile(r"\. get_(ready_state|status|connection_status|packet|close_code) \("),
    "gpu": re.compile(r"rendering_device \(|\bRenderingDevice\b|\bRD[A-Z]\w+ \. new\b"),
}
_PRESSED = re.compile(r"""(?<!not Input \. )is_action_(?:just_)?pressed \( (?:& )?["'](.+?)["']""")

Node = Tree[Token]


class Outline(NamedTuple):
    functions: list[Function]
    starts: list[int]
    """Where in the source each block begins, in the order of their numbers."""


def outline(script: str, source: str, first_block: int) -> Outline | None:
    """None for a script that cannot be read."""
    try:
        tree = _parser().parse(source + "\n")
    except (LarkError, AssertionError, IndexError, RecursionError):
        return None
    found = Outline([], [])
    for node in _outermost_functions(tree):
        reading = _Reading(found.starts, first_block)
        reading.suite(node, NO_OPENER)
        if statements := tuple(reading.statements(source)):
            text = " ".join(own.text for own in statements)
            uses = tuple(use for use, pattern in _USES.items() if pattern.search(text))
            found.functions.append(Function(script, _name(node), statements, uses, _actions(statements)))
    return found


def _actions(statements: tuple[Statement, ...]) -> tuple[tuple[str, int], ...]:
    tests = ((test, body) for test, body in pairwise(statements) if re.match("(el)?if ", test.text))
    return tuple((action, body.block) for test, body in tests for action in _PRESSED.findall(test.text))


class _Found(NamedTuple):
    node: Node
    block: int
    opener: int


class _Reading:
    """One function, with the lambdas inside it, in the order of its source."""

    def __init__(self, starts: list[int], first_block: int) -> None:
        self._starts = starts
        self._first_block = first_block
        self._found: list[_Found] = []

    def suite(self, owner: Node, opener: int) -> None:
        block, start = None, None
        for node in _subtrees(owner):
            if start is None and (node.data == "annotation" or _is_statement(node)):
                start = node.meta.start_pos
            if not _is_statement(node):
                continue
            if block is None:
                block = self._first_block + len(self._starts)
                self._starts.append(node.meta.start_pos if start is None else start)
            index, start = len(self._found), None
            self._statement(node, block, opener)
            if _may_not_go_on(node):
                block, opener = None, index

    def statements(self, source: str) -> Iterator[Statement]:
        ends = [found.node.meta.start_pos for found in self._found[1:]]
        for found, end in zip(self._found, [*ends, None], strict=False):
            meta = found.node.meta
            own = source[meta.start_pos : min(filter(None, (end, meta.end_pos)), default=meta.start_pos)]
            text = " ".join(word[0] for word in _WORDS.finditer(own) if not word[0].startswith("#"))
            key = hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:8]
            yield Statement(meta.line, key, found.block, found.opener, text)

    def _statement(self, node: Node, block: int, opener: int) -> None:
        index = len(self._found)
        branches = [child for child in _subtrees(node) if child.data in _BRANCHES]
        for part in branches if node.data == "if_stmt" else [node, *branches]:
            self._found.append(_Found(part, block, opener))
            for child in _subtrees(part):
                if not (_is_statement(child) or child.data in _BRANCHES):
                    for inner in _outermost_functions(child):
                        self.suite(inner, index)
            if part.data in (*_BRANCHES, *_LOOPS):
                self.suite(part, index)


def _subtrees(node: Node) -> list[Node]:
    return [child for child in node.children if isinstance(child, Tree)]


def _is_statement(node: Node) -> bool:
    return node.data.endswith("_stmt") or node.data == "for_stmt_typed"


def _outermost_functions(node: Node) -> Iterator[Node]:
    if node.data in _FUNCTIONS:
        yield node
    else:
        for child in _subtrees(node):
            yield from _outermost_functions(child)


def _may_not_go_on(node: Node) -> bool:
    return node.data in _WAYS_OUT or any(
        _may_not_go_on(child) for child in _subtrees(node) if child.data != "lambda"
    )


def _name(function: Node) -> str:
    header = function.children[0]
    if isinstance(header, Tree) and header.data == "func_header":
        return str(header.children[0])
    return str(function.data)


@cache
def _parser() -> Lark:
    folder = Path(get_cache_directory(), "playgoblin")
    with suppress(OSError):  # Then the parser is built anew each time, in about a second.
        folder.mkdir(parents=True, exist_ok=True)
    return Lark(
        (files("gdtoolkit.parser") / "gdscript.lark").read_text(encoding="utf-8") + _MORE_GRAMMAR,
        parser="lalr",
        postlex=GDScriptIndenter(),
        propagate_positions=True,
        maybe_placeholders=False,
        regex=True,
        cache=str(folder / "gdscript-parser"),
    )
