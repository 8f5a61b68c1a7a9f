"""Reads an expression, and finds the game's names in it. Nothing in it is ever run as code."""

import ast
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache

from playgoblin.errors import GoblinError
from playgoblin.variables.names import Name

MAX_LENGTH = 1000
BEFORE, COUNT, GET = "before", "count", "get"
OVER_ALL = frozenset({COUNT, "sum", "min", "max", "any", "all", "each"})
"""With one argument, these take in every holder of its names."""
PLAIN = frozenset({"abs", "round", "int", "float", "str", "len", "min", "max"})
CONSTANTS = {"true": True, "false": False, "null": None}
"""As GDScript and JavaScript spell them."""

_ALLOWED = (
    *(ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Compare, ast.IfExp, ast.Constant, ast.List, ast.Tuple),
    *(ast.Dict, ast.Subscript, ast.boolop, ast.cmpop, ast.unaryop, ast.expr_context),
    *(ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow),
)
_OTHER_SPELLINGS = {"&&": "and", "||": "or", "===": "==", "!==": "!=", "!": "not", "=": "=="}
_TEXT = re.compile(r"""(["'])(?:\\.|[^\\])*?\1""")
_NUMBERED_HOLDER = re.compile(r"\b(\w+)#\d+")


class ExpressionError(GoblinError, ValueError):
    """An expression cannot be read, or cannot be worked out from what the variables hold."""


@dataclass(frozen=True)
class Applied:
    """`before(...)`, a function over all holders, or `get` with the list `[dictionary, key, default]`."""

    function: str
    argument: "Parsed"


@dataclass(frozen=True)
class Parsed:
    tree: ast.expr
    """Each `ast.Name` in it is a key of `terms`."""
    terms: dict[str, Name | Applied]
    """By how each is written."""

    @property
    def names(self) -> list[Name]:
        found = ([term] if isinstance(term, Name) else term.argument.names for term in self.terms.values())
        return list(dict.fromkeys(name for names in found for name in names))

    @cached_property
    def free_roots(self) -> list[str]:
        """Those that stand for one holder at a time."""
        roots: list[str] = []
        for term in self.terms.values():
            if isinstance(term, Name):
                roots.append(term.root)
            elif term.function not in OVER_ALL:
                roots += term.argument.free_roots
        return list(dict.fromkeys(roots))

    @cached_property
    def pooled_names(self) -> list[Name]:
        """Those that stand for all their holders at once, as in `count` and `sum`."""
        names: list[Name] = []
        for term in self.terms.values():
            if isinstance(term, Applied):
                names += term.argument.names if term.function in OVER_ALL else term.argument.pooled_names
        return names

    @cached_property
    def pooled_roots(self) -> set[str]:
        return {name.root for name in self.pooled_names}

    @cached_property
    def looks_back(self) -> bool:
        applied = (term for term in self.terms.values() if isinstance(term, Applied))
        return any(term.function == BEFORE or term.argument.looks_back for term in applied)


@lru_cache(256)
def parse(text: str) -> Parsed:
    if len(text) > MAX_LENGTH:
        raise ExpressionError(f"an expression may have {MAX_LENGTH} characters, and one has {len(text)}")
    try:
        _refuse_numbered_holder(text)
        return _parsed(ast.parse(f"({text}\n)", mode="eval").body)
    except ExpressionError as error:
        raise ExpressionError(f"“{text}” {error}") from None
    except (SyntaxError, ValueError, RecursionError):
        raise ExpressionError(f"“{text}” is not an expression; {_advice(text)}") from None


def _advice(text: str) -> str:
    code = _TEXT.sub('""', text)
    # Pasted text has curly quotes and spaces that look like the plain ones.
    if sign := next((sign for sign in code if not (sign.isascii() or f"_{sign}".isidentifier())), None):
        return f"it has a {unicodedata.name(sign, 'control character').lower()}, U+{ord(sign):04X}"
    other = next((spelling for spelling in _OTHER_SPELLINGS if spelling in _bare(code)), None)
    return f"write `{_OTHER_SPELLINGS[other]}` for `{other}`" if other else "it is written as in Python"


def _refuse_numbered_holder(text: str) -> None:
    """Effects and findings show names like `Enemy#2`, of which Python would take the rest for a comment."""
    if found := _NUMBERED_HOLDER.search(_TEXT.sub('""', text)):
        raise ExpressionError(
            f"cannot name {found[0]}, since the number only tells things apart in what is shown. "
            f"Use its node's name, the way to it from another, such as Player.{found[1]}, "
            f"or any(...), all(...) or each(...) over every {found[1]}"
        )


def _bare(text: str) -> str:
    """Without the comparisons that are spelled rightly."""
    if "===" in text or "!==" in text:
        return text
    return text.replace("==", "").replace("!=", "").replace("<=", "").replace(">=", "")


def _parsed(tree: ast.expr) -> Parsed:
    finder = _TermFinder()
    return Parsed(finder.visit(tree), finder.terms)


class _TermFinder(ast.NodeTransformer):
    def __init__(self) -> None:
        self.terms: dict[str, Name | Applied] = {}

    def visit(self, node: ast.AST) -> ast.expr:
        if isinstance(node, ast.Name) and node.id in CONSTANTS:
            return ast.Constant(CONSTANTS[node.id])
        if meant := _without_method(node):
            return self.visit(meant)
        if name := _name_in(node):
            return self._term(str(name), name)
        if isinstance(node, ast.Call):
            return self._call(node)
        if not isinstance(node, _ALLOWED):
            raise ExpressionError(f"cannot have “{ast.unparse(node) or type(node).__name__}” in it")
        return self.generic_visit(node)  # type: ignore[return-value]

    def _call(self, call: ast.Call) -> ast.expr:
        function, written = ast.unparse(call.func), ast.unparse(call)
        match call:
            case ast.Call(func=ast.Attribute(value=dictionary, attr="get"), args=[_] | [_, _], keywords=[]):
                key, default, *_ = [*call.args, ast.Constant(None)]
                return self._term(written, Applied(GET, _parsed(ast.List([dictionary, key, default]))))
        if function not in {BEFORE, *OVER_ALL, *PLAIN} or call.keywords:
            known = ", ".join(sorted({BEFORE, *OVER_ALL, *PLAIN}))
            raise ExpressionError(f"calls {function}, and none of the game's code is run. There are {known}")
        if function in {BEFORE, *OVER_ALL} and len(call.args) == 1:
            return self._term(written, Applied(function, _parsed(call.args[0])))
        if function not in PLAIN or not call.args:
            raise ExpressionError(f"must give {function} one argument")
        return ast.Call(call.func, [self.visit(argument) for argument in call.args], [])

    def _term(self, written: str, term: Name | Applied) -> ast.expr:
        self.terms[written] = term
        return ast.Name(written)


def _without_method(node: ast.AST) -> ast.expr | None:
    """Respells `items.is_empty()`, `items.has(x)` and `items.includes(x)`, as game scripts write them."""
    match node:
        case ast.Call(func=ast.Attribute(value=collection, attr="is_empty"), args=[], keywords=[]):
            size = ast.Call(ast.Attribute(collection, "size"), [], [])
            return ast.Compare(size, [ast.Eq()], [ast.Constant(0)])
        case ast.Call(func=ast.Attribute(value=collection, attr="has" | "includes"), args=[key], keywords=[]):
            return ast.Compare(key, [ast.In()], [collection])
    return None


def _name_in(node: ast.AST) -> Name | None:
    match node:
        case ast.Name(id=root):
            return Name(root)
        case (
            ast.Attribute(value=holder, attr=key) | ast.Subscript(value=holder, slice=ast.Constant(value=key))
        ):
            if isinstance(key, str | int) and (name := _name_in(holder)):
                return name.within(key)
        case ast.Call(func=ast.Attribute(value=holder, attr="size"), args=[], keywords=[]):
            if name := _name_in(holder):
                return name.size
        case ast.Call(func=ast.Attribute(attr=question), args=[], keywords=[]) if question.startswith("is_"):
            return _name_in(node.func)  # Such as is_on_floor(), which a writer reads like a property.
    return None
