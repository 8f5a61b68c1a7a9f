"""What a slip can change in a statement, in the same terms for GDScript and JavaScript."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from benchmarks.editing.sources import nodes_in, text_of
from playgoblin.project.godot import syntax
from playgoblin.project.godot.scripts import Script, Statement

_ACTIONS = (
    "call_expression",
    "assignment_expression",
    "augmented_assignment_expression",
    "update_expression",
)


class Span(NamedTuple):
    start: int
    end: int


class CallSpans(NamedTuple):
    callee: str
    arguments: list[Span]


@dataclass
class EditableStatement:
    file: str
    source: str
    """Of the whole file."""
    span: Span
    declares: str = ""
    """Its name, if it declares a variable outside every function."""
    is_action: bool = False
    """It is a call or an assignment, so that nothing else needs it in order to compile."""
    stand_in: str = ""
    """What must take its place if it is dropped."""
    target: str = ""
    """What it assigns to."""
    operators: list[Span] = field(default_factory=list)
    negations: list[Span] = field(default_factory=list)
    numbers: list[Span] = field(default_factory=list)
    strings: list[Span] = field(default_factory=list)
    calls: list[CallSpans] = field(default_factory=list)

    def text(self, span: Span | None = None) -> str:
        return self.source[slice(*(span or self.span))]


def gdscript_statements(script: Script) -> Iterator[EditableStatement]:
    for statement in script.statements:
        found = EditableStatement(script.address, script.source, Span(statement.start, statement.end))
        if statement.function.kind == "declarations" and statement.variable:
            found.declares = statement.variable.name
        is_call = statement.kind == "expression" and isinstance(statement.value, syntax.Call)
        found.is_action = is_call or statement.kind == "assignment"
        if len((statement.parent or statement.function).body) == 1:
            found.stand_in = "pass"
        if statement.target and statement.value:
            found.target = script.source_of(statement.target)
            found.operators += _between(statement, statement.target, statement.value, statement.operator)
        for part in statement.expressions:
            span = Span(part.start, part.end)
            match part:
                case syntax.Binary():
                    found.operators += _between(statement, part.left, part.right, part.operator)
                case syntax.Unary(operator="-"):
                    found.negations.append(Span(part.start, part.start + 1))
                case syntax.Constant():
                    found.numbers.append(span)
                case syntax.StringLiteral():
                    found.strings.append(span)
                case syntax.Call():
                    arguments = [Span(argument.start, argument.end) for argument in part.arguments]
                    found.calls.append(CallSpans(script.source_of(part.callee), arguments))
        yield found


def _between(
    statement: Statement, left: syntax.Expression, right: syntax.Expression, operator: str
) -> list[Span]:
    gap = re.compile(rf"[\s)\\]*({re.escape(operator)})")
    found = gap.match(statement.script.source, left.end, right.start)
    return [Span(*found.span(1))] if found else []


def javascript_statements(file: str, source: str, root: Node) -> Iterator[EditableStatement]:
    by_node: dict[Node, EditableStatement] = {}
    for node in nodes_in(root):
        if not (holder := _statement_around(node)):
            continue
        if holder not in by_node:
            by_node[holder] = _javascript_statement(file, source, holder)
        found, operator = by_node[holder], node.child_by_field_name("operator")
        if operator and node.type == "unary_expression":
            found.negations += [_span(operator)] if text_of(operator) == "-" else []
        elif operator:
            found.operators.append(_span(operator))
        elif node.type in ("number", "true", "false"):
            found.numbers.append(_span(node))
        elif node.type == "string":
            found.strings.append(_span(node))
        elif (listed := node.child_by_field_name("arguments")) and listed.type == "arguments":
            callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
            arguments = [_span(each) for each in listed.named_children if each.type != "comment"]
            found.calls.append(CallSpans(text_of(callee), arguments))
    yield from by_node.values()


def _javascript_statement(file: str, source: str, node: Node) -> EditableStatement:
    found, first = EditableStatement(file, source, _span(node)), next(iter(node.named_children), node)
    around = node.parent.type if node.parent else ""
    if first.type == "variable_declarator" and around == "program" and node.named_child_count == 1:
        found.declares = text_of(first.child_by_field_name("name"))
    if node.type == "expression_statement" and first.type in _ACTIONS:
        found.is_action = around != "program" and not any(
            inner.type == "statement_block" for inner in nodes_in(node)
        )
        found.target = text_of(first.child_by_field_name("left"))
        found.stand_in = "" if around in ("statement_block", "switch_case") else ";"
    return found


def _statement_around(node: Node | None) -> Node | None:
    while node and not node.type.endswith(("_statement", "_declaration")):
        node = node.parent
    return node


def _span(node: Node) -> Span:
    return Span(node.start_byte, node.end_byte)
