"""A browser game's sources, as those of two builds are compared."""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence

from tree_sitter import Node, Query

from playgoblin.project.build_sources import (
    BuildSources,
    Part,
    Passage,
    blanked,
    lines_of,
    without_c_comments,
)
from playgoblin.project.web.folder import PAGES, Script, WebFolder, inline_spans, is_code, scripts_in
from playgoblin.project.web.libraries import is_foreign_source, is_library
from playgoblin.project.web.outline import name_of
from playgoblin.project.web.statements import body_of, functions_in, own_tokens, statements_of
from playgoblin.project.web.syntax import FUNCTIONS, JAVASCRIPT, ParsedScript, captured, function_around
from playgoblin.protocol.code import OutlinedFunction

_WITH_C_COMMENTS = (".css", ".glsl", ".vert", ".frag", ".wgsl")
_FOR_TOOLS = re.compile(
    r"(^|/)((package(-lock)?|[jt]sconfig[\w.]*)\.json|[\w.-]*\.config\.m?js|(?i:licen[cs]e|readme)[^/]*)$"
)
_HTML_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_ID = re.compile(r"""\bid\s*=\s*["']?([\w-]+)""")
_CLASSES = ("class_declaration", "class")
_DECLARED = Query(
    JAVASCRIPT,
    """[(variable_declarator name: (identifier) @found) (class_declaration name: (_) @found)
    (function_declaration name: (_) @found) (method_definition name: (_) @found)
    (field_definition property: (_) @found) (pair key: (property_identifier) @found)
    (assignment_expression left: (member_expression property: (_) @found))]""",
)


class _Blocks:
    """Deals out the blocks of a file's outline to its statements, line by line."""

    def __init__(self, functions: Iterable[OutlinedFunction]) -> None:
        self._by_line: dict[int, deque[int]] = defaultdict(deque)
        self.functions: dict[int, str] = {}
        for function in functions:
            for statement in function.statements:
                self._by_line[statement.line].append(statement.block)
                self.functions.setdefault(statement.line, function.name)

    def first_at(self, line: int) -> int | None:
        return next(iter(self._by_line[line]), None)

    def next_at(self, line: int) -> int | None:
        """A build may have made one statement of several, or dropped one."""
        blocks = self._by_line[line]
        return blocks.popleft() if len(blocks) > 1 else self.first_at(line)


class WebSources(BuildSources):
    def __init__(self, folder: WebFolder) -> None:
        self._folder = folder
        self._bundles = {script.file for script in folder.built_into.values()}
        built = {
            name: script.source_map.text_of(name)
            for name, script in folder.built_into.items()
            if script.source_map
        }
        files = {name: folder.files[script.file] for name, script in folder.built_into.items()}
        super().__init__(folder.files | files, folder.texts | built)

    def is_used(self, file: str) -> bool:
        """A bundle's sources stand in its place."""
        return file not in self._bundles and not _FOR_TOOLS.search(file)

    def parts(self, file: str) -> Sequence[Part] | None:
        if (text := self.text_of(file)) is None:
            return None
        if file.endswith(_WITH_C_COMMENTS):
            return [lines_of(without_c_comments(text))]
        if file not in self.texts:
            return super().parts(file)
        if not self._is_read(file):
            return None
        blocks, parts = _Blocks(self._functions_of(file)), list[Part]()
        for script in self._scripts_of(file, text):
            parsed = ParsedScript(file, script.text, None, script.first_line)
            if parsed.root.has_error and file in self._folder.sources:
                return _by_lines(text, blocks)
            parts += _parts_of(parsed, script.first_line, blocks)
        if file.endswith(PAGES):
            markup = blanked(text, inline_spans(text))
            parts.append(
                lines_of(blanked(markup, (found.span() for found in _HTML_COMMENT.finditer(markup))))
            )
        return parts

    def declared_in(self, file: str) -> Collection[str]:
        if file not in self.texts or not self._is_read(file):
            return ()
        text = self.text_of(file) or ""
        names = set(_ID.findall(text) if file.endswith(PAGES) else ())
        for script in self._scripts_of(file, text):
            parsed = ParsedScript(file, script.text, None)
            names.update(map(parsed.as_built, filter(_may_show, captured(_DECLARED, parsed.root))))
        return names

    def _is_read(self, file: str) -> bool:
        """A library, or a bundle that holds one and has no map, is taken as a whole."""
        if file in self._folder.built_into:
            return not is_foreign_source(file)
        scripts = (script for script in self._folder.scripts if script.file == file)
        return file.endswith(PAGES) or not any(one.outline.is_mixed or is_library(file) for one in scripts)

    def _functions_of(self, file: str) -> list[OutlinedFunction]:
        built = self._folder.built_into.get(file)
        scripts = [built] if built else [script for script in self._folder.scripts if script.file == file]
        return [one for script in scripts for one in script.outline.functions if one.script == file]

    def _scripts_of(self, file: str, text: str) -> Iterable[Script]:
        return scripts_in(file, text, None) if is_code(file) else [Script(file, text)]


def _parts_of(script: ParsedScript, first_line: int, blocks: _Blocks) -> Iterator[Part]:
    def passage(node: Node, block: int | None, depth: int, tokens: Iterable[Node]) -> Passage:
        return Passage(_text_of(script, node, tokens), first_line + node.start_point.row + 1, block, depth)

    for function in functions_in(script.root):
        passages, block = [], None
        for node, depth, _ in statements_of(function):
            block = blocks.next_at(first_line + node.start_point.row + 1) or block
            passages.append(passage(node, block, depth, own_tokens(node)))
        signature = passage(function, passages[0].block, 0, own_tokens(function))
        yield Part(_key_of(function), [signature, *passages], name_of(function))
    loose = []
    for node in script.root.named_children:
        declared = node.child_by_field_name("declaration") or node
        if node.type == "comment" or declared.type in FUNCTIONS:
            continue
        tokens = own_tokens(node, with_inner_statements=True)
        found = passage(node, None, 0, (token for token in tokens if not _is_of_a_method(token)))
        if name := _declared_name(declared):
            yield Part(script.as_built(name), [found])
        else:
            loose.append(found)
    yield Part("(top level)", loose)


def _text_of(script: ParsedScript, node: Node, tokens: Iterable[Node]) -> str:
    """The tokens on their lines, with a space wherever anything lay between two."""
    pieces, row, end = [], node.start_point.row, node.start_byte
    for token in tokens:
        gap = "\n" * (token.start_point.row - row) or (" " if token.start_byte > end else "")
        pieces += [gap, script.as_built(token)]
        row, end = token.end_point.row, token.end_byte
    return "".join(pieces)


def _is_of_a_method(token: Node) -> bool:
    """A method's signature is in its own part."""
    function = function_around(token)
    return function is not None and function.type == "method_definition"


def _declared_name(declaration: Node) -> Node | None:
    if declaration.type in ("lexical_declaration", "variable_declaration"):
        declaration = declaration.named_children[0]
    is_named = declaration.type in ("variable_declarator", "class_declaration")
    return declaration.child_by_field_name("name") if is_named else None


def _key_of(function: Node) -> str:
    """Its name, after those of the classes and functions that it lies in."""
    names, node = [], function
    while above := node.parent:
        if node.type in (*FUNCTIONS, *_CLASSES):
            names.append(name_of(node))
        node = above
    return f"{'.'.join(reversed(names))}()"


def _may_show(name: Node) -> bool:
    """A variable of a function shows only where functions inside that one may keep it."""
    if name.parent is None or name.parent.type != "variable_declarator":
        return True
    function = function_around(name)
    return function is None or bool(functions_in(body_of(function)))


def _by_lines(text: str, blocks: _Blocks) -> list[Part]:
    """For a source that is no plain JavaScript, whose statements only the map shows."""
    by_function: dict[str, list[Passage]] = defaultdict(list)
    for passage in lines_of(without_c_comments(text)).passages:
        function = blocks.functions.get(passage.line, "")
        if function and function not in by_function:
            by_function[function].append(Passage(function, passage.line, blocks.first_at(passage.line)))
        if function:
            passage = passage._replace(block=blocks.first_at(passage.line), depth=1)
        by_function[function].append(passage)
    return [Part(function, passages, function) for function, passages in by_function.items()]
