"""Parses one script of a page, and tells the game's own code in it from its libraries."""

import re

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from playgoblin.project.web.libraries import is_foreign_source
from playgoblin.project.web.source_map import SourceMap, SourcePosition

JAVASCRIPT = Language(tree_sitter_javascript.language())
FUNCTIONS = (
    "function_declaration",
    "function_expression",
    "generator_function",
    "generator_function_declaration",
    "arrow_function",
    "method_definition",
)

_NAME = re.compile(r"#?[\w$]+")
_UTF16_BYTES = 2
_MINIFIED_LINE = 200
"""No person writes lines of so many characters on average."""
_MINIFIED_NAME = 2
"""A minifier's names have up to so many letters."""


class ParsedScript:
    """Its nodes count in units of UTF-16, as V8 does."""

    def __init__(self, name: str, text: str, source_map: SourceMap | None, first_line: int = 0) -> None:
        self._name, self._map, self._first_line = name, source_map, first_line
        self._is_minified = source_map is None and len(text) > _MINIFIED_LINE * (text.count("\n") + 1)
        self._utf16 = text.encode("utf-16-le", "surrogatepass")
        data = re.sub(r"[^\0-\x7f]", lambda found: "xx" if found[0] > "\uffff" else "x", text).encode()
        self.root = Parser(JAVASCRIPT).parse(data).root_node

    def origin(self, node: Node) -> SourcePosition | None:
        """Where the game's own source has that node. None for a library's."""
        row, column = node.start_point
        if self._map is None:
            return SourcePosition(self._name, self._first_line + row + 1, column)
        origin = self._map.origin(row + 1, column)
        return origin if origin and not is_foreign_source(origin.file) else None

    def is_makers_name(self, name: Node) -> bool:
        """Whether the game's maker chose that name, and neither a library's maker nor a minifier."""
        is_made_up = self._is_minified and name.end_byte - name.start_byte <= _MINIFIED_NAME
        # A bundler's own variable for an import is mapped to that statement.
        return not is_made_up and self.origin(name) is not None and self.as_written(name) != "import"

    def as_built(self, node: Node) -> str:
        units = self._utf16[_UTF16_BYTES * node.start_byte : _UTF16_BYTES * node.end_byte]
        return units.decode("utf-16-le", "replace")

    def as_written(self, name: Node) -> str:
        """A name as the game's source spells it, which a minifier may have changed."""
        origin = self._map and self.origin(name)
        found = self._map and origin and _NAME.match(self._map.line_of(origin), origin.column)
        return found[0] if found else self.as_built(name)


def captured(query: Query, node: Node) -> list[Node]:
    """All that a query captures within a node, in the order of the script."""
    found = (each for nodes in QueryCursor(query).captures(node).values() for each in nodes)
    return sorted(found, key=lambda each: each.start_byte)


def function_around(node: Node) -> Node | None:
    above = node.parent
    while above and above.type not in FUNCTIONS:
        above = above.parent
    return above


def name_node(definition: Node) -> Node | None:
    """What names a function or a class: its own name, or the variable or property that is given it."""
    holder = definition.parent or definition
    names = (
        definition.child_by_field_name("name"),
        *map(holder.child_by_field_name, ("name", "key", "left", "property")),
    )
    return next((name for name in names if name and name.text), None)
