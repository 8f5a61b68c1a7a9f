"""The functions and blocks of one script of a page, named by the game's own source files."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from playgoblin.project.build_sources import without_c_comments
from playgoblin.project.handlings import handlings_in
from playgoblin.project.web.libraries import holds_a_library, is_library
from playgoblin.project.web.source_map import SourceMap, SourcePosition
from playgoblin.project.web.statements import first_statement, functions_in, own_tokens, statements_of
from playgoblin.project.web.syntax import ParsedScript, name_node
from playgoblin.protocol.code import NO_OPENER, OutlinedFunction, OutlinedStatement, key_of

LETTERS_KEPT = 80
"""Of a function's name, and of the code by which a block is known again."""

_KEY = re.compile(
    r"""["'`]Key([A-Z])["'`]|["'`]Digit(\d)["'`]|KeyCodes\.([A-Z]+)\b|key(?:down|up)[-_]([A-Z]+)\b"""
    r"""|addKey\(["'](\w+)["']|key(?:\.toLowerCase\(\))? *===? *["'`](\w+)["'`]|case ["'](\w)["']"""
    r"""|(?:keyCode|which) *===? *(6[5-9]|[78]\d|90)\b|["'`](Shift|Tab|Escape)(?:Left)?["'`]"""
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
    outline, seen = WebOutline(), Counter[str]()
    for function in functions_in(script.root):
        if (home := script.origin(first_statement(function))) is None:
            continue
        blocks: dict[Node, int] = {}
        statements: list[OutlinedStatement] = []
        texts: list[str] = []
        for node, _, leader in statements_of(function):
            if (origin := script.origin(node)) is None:
                continue
            if leader not in blocks:
                as_built = (node.text or b"")[:LETTERS_KEPT].decode()
                words = (source_map and source_map.line_of(origin).strip()) or as_built
                seen[identity := f"{home.file}|{words}"] += 1
                digest = hashlib.sha256(f"{identity}|{seen[identity]}".encode(errors="replace")).hexdigest()
                blocks[leader] = int(digest[:12], 16)
                outline.blocks.setdefault(function.end_byte, []).append((node.start_byte, blocks[leader]))
            keys = _keys_by_line(script, source_map, node, origin)
            statements += (OutlinedStatement(line, key, blocks[leader], NO_OPENER) for line, key in keys)
            texts.append(" ".join(map(script.as_built, own_tokens(node))))
        title = name_of(function)
        outline.functions.append(
            OutlinedFunction(home.file, title, tuple(statements), handlings=handlings_in(title, texts))
        )
    files = {function.script for function in outline.functions}
    games_code = map(source_map.text_of, files) if source_map else [text]
    outline.keys = sorted({key for code in games_code for key in _keys_in(code)})
    return outline


def lines_before(script: str, page: str) -> int:
    """How far down a page one of its inline scripts begins. The browser gives that with plain line ends."""
    return page.replace("\r\n", "\n").partition(script)[0].count("\n") if script else 0


def _keys_by_line(
    script: ParsedScript, source_map: SourceMap | None, statement: Node, origin: SourcePosition
) -> list[tuple[int, str]]:
    """A minifier joins statements and changes names, so with a map each line of source stands alone."""
    tokens = list(own_tokens(statement))
    if not (source_map and source_map.line_of(origin)):
        return [(origin.line, key_of(" ".join(map(script.as_built, tokens)).replace("\r\n", "\n")))]
    places = (script.origin(token) for token in tokens if token.is_named)
    lines = {place.line: place for place in (origin, *places) if place and place.file == origin.file}
    texts = ((line, without_c_comments(source_map.line_of(place))) for line, place in lines.items())
    return [(line, key_of("".join(text.split()))) for line, text in texts]


def name_of(function: Node) -> str:
    name = name_node(function)
    text = (name and name.text) or b"anonymous"
    return text.decode().rpartition(".")[2][:LETTERS_KEPT]


def _keys_in(code: str) -> Iterator[str]:
    for found in _KEY.finditer(code):
        name = next(filter(None, found.groups()))
        name = chr(int(name)) if name.isdigit() and len(name) == 2 else name.capitalize()
        if len(name) == 1 or name in ("Shift", "Tab", "Escape"):
            yield name
