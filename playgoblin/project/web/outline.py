"""The functions and blocks of one script of a page, named by the game's own source files."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node, Query

from playgoblin.project.web.libraries import holds_a_library, is_library
from playgoblin.project.web.source_map import SourceMap, SourcePosition
from playgoblin.project.web.syntax import (
    FUNCTIONS,
    JAVASCRIPT,
    ParsedScript,
    captured,
    function_around,
    name_node,
)
from playgoblin.protocol.code import NO_OPENER, OutlinedFunction, OutlinedStatement

LETTERS_KEPT = 80
"""Of a function's name, and of the code by which a block is known again."""

_BLOCKS = Query(
    JAVASCRIPT,
    f"""[{" ".join(f"({kind} body: (_) @block)" for kind in FUNCTIONS)}
    (if_statement consequence: (_) @block) (else_clause (statement_block) @block)
    (catch_clause body: (_) @block) (while_statement body: (_) @block)
    (switch_case . value: (_) . body: (_) @block) (switch_default . body: (_) @block)
    (for_statement body: (_) @block) (for_in_statement body: (_) @block)]""",
)
_KEY = re.compile(
    r"""["'`]Key([A-Z])["'`]|["'`]Digit(\d)["'`]|KeyCodes\.([A-Z]+)\b|key(?:down|up)[-_]([A-Z]+)\b"""
    r"""|addKey\(["'](\w+)["']|key(?:\.toLowerCase\(\))? *===? *["'`](\w+)["'`]|case ["'](\w)["']"""
    r"""|(?:keyCode|which) *===? *(6[5-9]|[78]\d|90)\b|["'`](Shift|Tab)(?:Left)?["'`]"""
)


class WebOutline(Struct):
    functions: list[OutlinedFunction] = []
    blocks: dict[int, list[tuple[int, int]]] = {}
    """By the end of their function: where each starts, and its number."""
    keys: list[str] = []
    """Those that the game's own code names."""
    is_mixed: bool = False
    """It has a library in it, and no map to tell that from the game."""


def outline_of(name: str, text: str, source_map: SourceMap | None, first_line: int = 0) -> WebOutline:
    if source_map is None and is_library(name):
        return WebOutline()
    if source_map is None and holds_a_library(text):
        return WebOutline(is_mixed=True)
    script = ParsedScript(name, text, source_map, first_line)
    by_function: dict[Node, list[tuple[Node, SourcePosition]]] = {}
    for body in captured(_BLOCKS, script.root):
        first = _first_statement(body)
        if (origin := script.origin(first)) and (function := function_around(body)):
            by_function.setdefault(function, []).append((first, origin))
    outline, seen = WebOutline(), Counter[str]()
    for function, blocks in by_function.items():
        file, label, statements = blocks[0][1].file, _name_of(function), []
        for first, origin in blocks:
            as_built = (first.text or b"")[:LETTERS_KEPT].decode()
            words = (source_map and source_map.line_of(origin).strip()) or as_built
            seen[identity := f"{file}|{words}"] += 1
            digest = hashlib.sha256(f"{identity}|{seen[identity]}".encode(errors="replace")).hexdigest()
            statements.append(
                OutlinedStatement(origin.line, digest[:8], block := int(digest[:12], 16), NO_OPENER)
            )
            outline.blocks.setdefault(function.end_byte, []).append((first.start_byte, block))
        outline.functions.append(OutlinedFunction(file, label, tuple(statements)))
    files = {function.script for function in outline.functions}
    games_code = map(source_map.text_of, files) if source_map else [text]
    outline.keys = sorted({key for code in games_code for key in _keys_in(code)})
    return outline


def lines_before(script: str, page: str) -> int:
    """How far down a page one of its inline scripts begins. The browser gives that with plain line ends."""
    return page.replace("\r\n", "\n").partition(script)[0].count("\n") if script else 0


def _first_statement(body: Node) -> Node:
    inside = body.named_children if body.type == "statement_block" else []
    return next((child for child in inside if child.type != "comment"), body)


def _name_of(function: Node) -> str:
    name = name_node(function)
    text = (name and name.text) or b"anonymous"
    return text.decode().rpartition(".")[2][:LETTERS_KEPT]


def _keys_in(code: str) -> Iterator[str]:
    for found in _KEY.finditer(code):
        name = next(filter(None, found.groups()))
        name = chr(int(name)) if name.isdigit() and len(name) == 2 else name.capitalize()
        if len(name) == 1 or name in ("Shift", "Tab"):
            yield name
