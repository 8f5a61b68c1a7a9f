"""The statements of a function of JavaScript, each with the block that it runs in."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node, Query

from playgoblin.project.web.syntax import FUNCTIONS, JAVASCRIPT, captured, function_around

_LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")
_CASES = ("switch_case", "switch_default")
_ENDS_AT = {"break_statement": (*_LOOPS, "switch_statement"), "continue_statement": _LOOPS}
_DECLARATIONS = ("function_declaration", "generator_function_declaration")
_NOT_RUN = ("comment", "empty_statement", *_DECLARATIONS)
_FUNCTIONS = Query(JAVASCRIPT, f"[{' '.join(f'({kind})' for kind in FUNCTIONS)}] @found")
_WAYS_OUT = Query(
    JAVASCRIPT,
    """[(return_statement) (throw_statement) (break_statement) (continue_statement)
    (await_expression) (yield_expression)] @found""",
)


class Statement(NamedTuple):
    node: Node
    depth: int
    leader: Node
    """The first statement of its block."""


class _Row(NamedTuple):
    nodes: Sequence[Node]
    is_branch: bool


def functions_in(root: Node) -> list[Node]:
    return captured(_FUNCTIONS, root)


def body_of(function: Node) -> Node:
    return function.child_by_field_name("body") or function


def first_statement(function: Node) -> Node:
    return _within(body_of(function))[0]


def statements_of(function: Node) -> Iterator[Statement]:
    """In the order of the script, without those of the functions inside it. There is at least one."""
    may_leave = _that_may_leave(function)
    # A chain of `else if` may be deeper than Python's stack.
    waiting: list[tuple[Iterator[Node], int, Node | None]] = [(iter(_within(body_of(function))), 1, None)]
    while waiting:
        row, depth, leader = waiting.pop()
        if (node := next(row, None)) is None:
            continue
        leader = leader or node
        yield Statement(node, depth, leader)
        waiting.append((row, depth, None if node in may_leave else leader))
        for inner in reversed(_rows_in(node)):
            waiting.append((iter(inner.nodes), depth + 1, None if inner.is_branch else leader))


def own_tokens(node: Node, *, with_inner_statements: bool = False) -> Iterator[Node]:
    """Without comments, the bodies of functions, and the statements inside it."""
    if node.type == "statement_block" and not with_inner_statements:
        return
    skipped = set() if with_inner_statements else {inner for row in _rows_in(node) for inner in row.nodes}
    waiting = [node]
    while waiting:
        part = waiting.pop()
        if part in skipped or part.type == "comment" or (part != node and part.type in _DECLARATIONS):
            continue
        if part.type in FUNCTIONS:
            skipped.add(body_of(part))
        if part.child_count:
            waiting += reversed(part.children)
        elif part.type not in (";", "{", "}") or not _is_punctuation_of_a_block(part):
            yield part


def _is_punctuation_of_a_block(token: Node) -> bool:
    return token.type == ";" or (token.parent is not None and token.parent.type == "statement_block")


def _within(body: Node) -> list[Node]:
    """A body with no statements stands for itself."""
    inside = body.named_children if body.type in ("statement_block", "switch_body") else []
    return [child for child in inside if child.type not in _NOT_RUN] or [body]


def _rows_in(node: Node) -> list[_Row]:
    if node.type in _CASES:
        inside = [child for child in node.children_by_field_name("body") if child.type not in _NOT_RUN]
        return [_Row(_within(inside[0]) if len(inside) == 1 else inside, is_branch=True)]
    if node.type == "statement_block":
        return [] if (inside := _within(node)) == [node] else [_Row(inside, is_branch=False)]
    if not node.type.endswith("_statement"):
        return []
    rows = []
    for field in ("consequence", "alternative", "body", "handler", "finalizer"):
        if (part := node.child_by_field_name(field)) is None:
            continue
        if part.type.endswith("_clause"):
            part = next((child for child in reversed(part.named_children) if child.type != "comment"), part)
        rows.append(_Row(_within(part), is_branch=field != "body" or node.type in _LOOPS))
    return rows


def _that_may_leave(function: Node) -> set[Node]:
    """The nodes that may wait, or after which the next statement may not run."""
    found: set[Node] = set()
    for way_out in captured(_WAYS_OUT, function):
        if function_around(way_out) != function:
            continue
        ends = () if way_out.child_by_field_name("label") else _ENDS_AT.get(way_out.type, ())
        node: Node | None = way_out
        # Each case of a switch is tried, however the one before it ends.
        while node and node != function and node.type not in ends:
            if node.type not in _CASES:
                found.add(node)
            node = node.parent
    return found
