"""Turns tree-sitter's nodes into the model's expressions.

The grammar groups operators and dots in its own way: to it, `a + b.c().d` is a member of a sum. So each
expression is laid out flat, and grouped again by Godot's order of precedence.
"""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from tree_sitter import Node

from playgoblin.project.godot import syntax
from playgoblin.project.godot.parsing.escapes import unescaped
from playgoblin.project.godot.parsing.respelling import Respelled
from playgoblin.project.godot.scripts import Function
from playgoblin.project.godot.syntax import Expression

# From "Operators" in the GDScript reference, the loosest first.
_ORDER = "as, if, or, and, not, in, == != < > <= >=, |, ^, &, << >>, + -, * / %, sign, ~, **, is, await"
_STRENGTH = {operator: rank for rank, row in enumerate(_ORDER.split(", "), 1) for operator in row.split()}
_SAME_AS = {"&&": "and", "||": "or", "!": "not"}
_WORDS = {"true": True, "false": False, "null": None}
_TEXT = re.compile(r"""[&^r]?("{3}|'{3}|["'])(.*)\1""", re.DOTALL)


class _Token(NamedTuple):
    role: Literal["operand", "prefix", "infix", "if", "else", "member", "call", "index"]
    node: Node
    operator: str = ""
    is_negated: bool = False


class ExpressionParser:
    def __init__(self, source: str, respelled: Respelled, read_lambda: Callable[[Node], Function]) -> None:
        self._source = source
        self._in_source = respelled.in_source
        self._read_lambda = read_lambda
        self._with_brackets: dict[Expression, tuple[int, int]] = {}

    def span(self, node: Node) -> tuple[int, int]:
        return self._in_source(node.start_byte), self._in_source(node.end_byte - 1) + 1

    def text(self, node: Node | None) -> str:
        return self._source[slice(*self.span(node))] if node else ""

    def parse(self, node: Node) -> Expression:
        tokens: list[_Token] = []
        _flatten(node, tokens)
        tokens.reverse()
        return self._grouped(tokens, 0)

    def _grouped(self, tokens: list[_Token], weakest: int) -> Expression:
        """Takes tokens from the end of the list, as far as operators bind more strongly than `weakest`."""
        left = self._prefixed(tokens)
        while tokens and (token := tokens[-1]).role != "else":
            if token.role in ("infix", "if") and _STRENGTH[token.operator] <= weakest:
                break
            tokens.pop()
            left = self._continued(left, token, tokens)
        return left

    def _prefixed(self, tokens: list[_Token]) -> Expression:
        token = tokens.pop()
        if token.role == "operand":
            return self._operand(token.node)
        operand = self._grouped(tokens, _STRENGTH["sign" if token.operator in "+-" else token.operator])
        return syntax.Unary(self.span(token.node)[0], self._whole(operand)[1], token.operator, operand)

    def _continued(self, left: Expression, token: _Token, tokens: list[_Token]) -> Expression:
        start, end = self._whole(left)[0], self.span(token.node)[1]
        match token.role:
            case "member":
                return syntax.Member(start, end, left, self.text(token.node))
            case "call":
                return syntax.Call(start, end, left, self._each(token.node))
            case "index":
                return syntax.Index(start, end, left, self._each(token.node))
            case "if":
                test = self._grouped(tokens, 0)
                tokens.pop()
                if_false = self._grouped(tokens, _STRENGTH["if"] - 1)
                return syntax.Conditional(start, self._whole(if_false)[1], left, test, if_false)
        is_type = token.operator in ("is", "as")
        right = self._grouped(tokens, _STRENGTH["await" if is_type else token.operator])
        binary = syntax.Binary(start, self._whole(right)[1], token.operator, left, right)
        return syntax.Unary(start, binary.end, "not", binary) if token.is_negated else binary

    def _whole(self, part: Expression) -> tuple[int, int]:
        """Its span with the brackets around it, which belong to whatever it is a part of."""
        return self._with_brackets.get(part, (part.start, part.end))

    def _each(self, node: Node) -> tuple[Expression, ...]:
        return tuple(map(self.parse, node.named_children))

    def _operand(self, node: Node) -> Expression:
        start, end = self.span(node)
        match node.type:
            case "identifier":
                return syntax.Name(start, end, self._source[start:end])
            case "string":
                return syntax.StringLiteral(start, end, _value_of_text(self._source[start:end]))
            case "integer" | "float":
                return syntax.Constant(start, end, _number(self._source[start:end]))
            case "true" | "false" | "null":
                return syntax.Constant(start, end, _WORDS[node.type])
            case "get_node":
                path = self._source[start:end].removeprefix("$")
                return syntax.NodeLookup(start, end, path.replace('"', "").replace("'", ""))
            case "parenthesized_expression":
                inside = self.parse(node.named_children[0])
                self._with_brackets[inside] = start, end
                return inside
            case "array":
                return syntax.ArrayLiteral(start, end, self._each(node))
            case "dictionary":
                return syntax.DictionaryLiteral(start, end, tuple(map(self._pair, node.named_children)))
            case "lambda":
                return syntax.Lambda(start, end, self._read_lambda(node))
            case "pattern_binding":
                return syntax.Wildcard(start, end, self.text(node.named_children[0]))
            case "pattern_open_ending":
                return syntax.Wildcard(start, end, "")
        raise SyntaxError(node.type)

    def _pair(self, node: Node) -> tuple[Expression, Expression]:
        if node.type != "pair":  # A pattern may name a key alone.
            return self.parse(node), syntax.Wildcard(*self.span(node), "")
        key, value = self._each(node)
        if isinstance(key, syntax.Name) and node.children[1].type == "=":
            return syntax.StringLiteral(key.start, key.end, key.name), value
        return key, value


def _flatten(node: Node, tokens: list[_Token]) -> None:
    """A long sum nests deeply on its left, so this keeps its own stack."""
    stack: list[Node | _Token] = [node]
    while stack:
        if isinstance(item := stack.pop(), _Token):
            tokens.append(item)
        else:
            stack += reversed(_pieces(item))


def _pieces(node: Node) -> list[Node | _Token]:
    match node.type:
        case "attribute":
            owner, *steps = node.named_children
            return [owner, *(token for step in steps for token in _after_a_dot(step))]
        case "call" | "subscript":
            owner, arguments = node.named_children
            return [owner, _Token("call" if node.type == "call" else "index", arguments)]
        case "binary_operator":
            left, *signs, right = node.children
            words = [sign.type for sign in signs]
            operator = next(_SAME_AS.get(word, word) for word in words if word != "not")
            return [left, _Token("infix", node, operator, "not" in words), right]
        case "unary_operator" | "await_expression":
            sign, operand = node.children
            return [_Token("prefix", sign, _SAME_AS.get(sign.type, sign.type)), operand]
        case "conditional_expression":
            if_true, test, if_false = node.named_children
            return [if_true, _Token("if", node, "if"), test, _Token("else", node), if_false]
    return [_Token("operand", node)]


def _after_a_dot(step: Node) -> list[_Token]:
    if step.type == "identifier":
        return [_Token("member", step)]
    name, arguments = step.named_children
    return [_Token("member", name), _Token("call" if step.type == "attribute_call" else "index", arguments)]


def _value_of_text(written: str) -> str:
    found = _TEXT.fullmatch(written)
    if not found:
        raise SyntaxError(written)
    return found[2] if written.startswith("r") else unescaped(found[2])


def _number(written: str) -> float:
    digits = written.replace("_", "").lower()
    if "x" in digits or "b" in digits:
        return int(digits, 0)
    return int(digits) if digits.isdigit() else float(digits)
