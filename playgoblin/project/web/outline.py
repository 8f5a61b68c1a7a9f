"""The functions and blocks of one script of a page, named by the game's own source files."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator

import tree_sitter_javascript
from msgspec import Struct
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from playgoblin.project.web.source_map import SourceMap, SourcePosition
from playgoblin.protocol.code import NO_OPENER, OutlinedFunction, OutlinedStatement

LETTERS_KEPT = 80
"""Of a function's name, and of the code by which a block is known again."""

_LIBRARY = re.compile(
    r"(^|/)(node_modules|bower_components|libs?|vendors?|third[_-]?party|webpack)/|\.min\.js$|^vite/|\0"
    r"|(^|/)(phaser|pixi|three|babylon|howler|matter|cannon|gsap|jquery|tween|stats|dat\.gui)"
    r"([-.](v?\d+|module|esm|core|cjs|umd|legacy|build|max|arcade|physics|split|webgpu))*\.m?js$",
    re.IGNORECASE,
)
_INSTALLED = re.compile(r"(^|/)(node_modules|webpack)/|^vite/|\0")
_HOLDS_A_LIBRARY = re.compile(
    r"phaser\.io|pixijs\.com|__THREE_DEVTOOLS__|WebAssembly\.instantiate|react\.element"
)
_JAVASCRIPT = Language(tree_sitter_javascript.language())
_FUNCTIONS = [
    "function_declaration",
    "function_expression",
    "generator_function",
    "generator_function_declaration",
    "arrow_function",
    "method_definition",
]
_BLOCKS = Query(
    _JAVASCRIPT,
    f"""[{" ".join(f"({kind} body: (_) @block)" for kind in _FUNCTIONS)}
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
    if source_map is None and _LIBRARY.search(name):
        return WebOutline()
    if source_map is None and _HOLDS_A_LIBRARY.search(text):
        return WebOutline(is_mixed=True)
    # V8 counts in units of UTF-16, and the parser in bytes.
    data = re.sub(r"[^\0-\x7f]", lambda found: "xx" if found[0] > "\uffff" else "x", text).encode()
    bodies = QueryCursor(_BLOCKS).captures(Parser(_JAVASCRIPT).parse(data).root_node).get("block", [])
    by_function: dict[Node, list[tuple[Node, SourcePosition]]] = {}
    for body in sorted(bodies, key=lambda node: node.start_byte):
        first = _first_statement(body)
        row, column = first.start_point
        origin = (
            source_map.origin(row + 1, column)
            if source_map
            else SourcePosition(name, first_line + row + 1, column)
        )
        if origin and not (source_map and _is_foreign(origin.file)) and (function := _function_around(body)):
            by_function.setdefault(function, []).append((first, origin))
    outline, seen = WebOutline(), Counter[str]()
    for function, blocks in by_function.items():
        file, label, statements = blocks[0][1].file, _name_of(function), []
        for first, origin in blocks:
            as_built = data[first.start_byte : first.end_byte][:LETTERS_KEPT].decode()
            words = (source_map and source_map.line_of(origin)) or as_built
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


def _is_foreign(file: str) -> bool:
    """Whether a source map's file is a library's. A game's own sources often have a folder named lib."""
    return bool(_INSTALLED.search(file) or _LIBRARY.search(file.rpartition("/")[2]))


def _first_statement(body: Node) -> Node:
    inside = body.named_children if body.type == "statement_block" else []
    return next((child for child in inside if child.type != "comment"), body)


def _function_around(node: Node) -> Node | None:
    above = node.parent
    while above and above.type not in _FUNCTIONS:
        above = above.parent
    return above


def _name_of(function: Node) -> str:
    holder = function.parent or function
    names = (function.child_by_field_name("name"), *map(holder.child_by_field_name, ("name", "key", "left")))
    text = next((name.text for name in names if name and name.text), b"anonymous")
    return text.decode().rpartition(".")[2][:LETTERS_KEPT]


def _keys_in(code: str) -> Iterator[str]:
    for found in _KEY.finditer(code):
        name = next(filter(None, found.groups()))
        name = chr(int(name)) if name.isdigit() and len(name) == 2 else name.capitalize()
        if len(name) == 1 or name in ("Shift", "Tab"):
            yield name
