"""Parses GDScript into the model. Where a part of a script does not parse, the rest is still read."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import tree_sitter_gdscript
from tree_sitter import Language, Node, Parser

from playgoblin.project.godot.parsing.expressions import ExpressionParser
from playgoblin.project.godot.parsing.respelling import Respelled, respelled
from playgoblin.project.godot.scripts import (
    AT_CREATION,
    AT_READY,
    Function,
    FunctionKind,
    Script,
    ScriptClass,
    Signal,
    Statement,
    StatementKind,
    Unread,
    Variable,
)
from playgoblin.project.godot.syntax import Expression, Name, Wildcard

MAX_NESTING = 100
"""Of blocks. Whatever reads the model may recurse into them."""

_DEFINITION = re.compile(rb"^(?:@|(?:static|func|class|class_name|extends|var|const|signal|enum)\b)", re.M)
_KINDS: dict[str, StatementKind] = {
    "expression_statement": "expression",
    "variable_statement": "var",
    "const_statement": "var",
    "return_statement": "return",
    "break_statement": "break",
    "continue_statement": "continue",
    "pass_statement": "pass",
    "breakpoint_statement": "pass",
    "if_statement": "if",
    "elif_clause": "elif",
    "else_clause": "else",
    "while_statement": "while",
    "for_statement": "for",
    "match_statement": "match",
    "pattern_section": "case",
}
_OF_THE_SCRIPT = ("tool", "icon", "static_unload")


def parse_script(address: str, source: str) -> Script:
    script, spelled = Script(address, source), respelled(source)
    parser, reader = Parser(_language()), _ScriptReader(script, spelled)
    whole = parser.parse(spelled.text).root_node
    for root in _each_definition(parser, spelled.text) if whole.has_error else [whole]:
        if root.has_error:
            reader.give_up_on(root)
        else:
            reader.read_members(root, script.top)
    return script


def _each_definition(parser: Parser, text: bytes) -> Iterator[Node]:
    """Parses them one by one, since the parser's own recovery can swallow those that follow an error."""
    starts = {0, *(found.start() for found in _DEFINITION.finditer(text)), len(text)}
    for start, end in pairwise(sorted(starts)):
        if root := parser.parse(text[start:end]).root_node_with_offset(start, (0, 0)):
            yield root


class _ScriptReader:
    def __init__(self, script: Script, spelled: Respelled) -> None:
        self._script = script
        self._expressions = ExpressionParser(script.source, spelled, self._lambda)
        self._text, self._span = self._expressions.text, self._expressions.span
        self._annotations: list[str] = []
        """Those that stand on lines of their own, until the member that they are for."""
        self._class = script.top
        self._statement: Statement | None = None
        self._nesting = 0

    def read_members(self, body: Node, owner: ScriptClass) -> None:
        for node in body.named_children:
            self._class, self._statement, self._nesting = owner, None, 0
            try:
                self._member(node, owner)
            except (SyntaxError, RecursionError):
                self.give_up_on(node)

    def give_up_on(self, node: Node) -> None:
        self._annotations = []
        self._script.unread.append(Unread(*self._span(node)))

    def _member(self, node: Node, owner: ScriptClass) -> None:
        name = self._text(node.child_by_field_name("name"))
        match node.type:
            case "annotation":
                annotation = self._text(node.named_children[0])
                if annotation in _OF_THE_SCRIPT:
                    owner.annotations += (annotation,)
                else:
                    self._annotations.append(annotation)
            case "class_name_statement":
                owner.name = name
                owner.annotations += self._annotations_of(node)
                owner.extends = self._base(node.child_by_field_name("extends")) or owner.extends
            case "extends_statement":
                owner.annotations += self._annotations_of(node)
                owner.extends = self._base(node)
            case "signal_statement":
                owner.signals[name] = Signal(name, self._line(node), self._parameters(node))
            case "enum_definition":
                self._enum(node, name, owner)
            case "variable_statement" | "const_statement":
                self._member_variable(node, owner)
            case "function_definition" | "constructor_definition":
                self._add(self._function(node, name or "_init", "method"))
            case "class_definition":
                base = self._base(node.child_by_field_name("extends"))
                inner = ScriptClass(self._script, owner, name, base, self._annotations_of(node))
                owner.classes[name] = inner
                self._script.classes.append(inner)
                self.read_members(_field(node, "body"), inner)
            case "pass_statement":
                pass
            case _ if [child.type for child in node.named_children] != ["string"]:  # A string is a comment.
                raise SyntaxError(node.type)

    def _annotations_of(self, node: Node) -> tuple[str, ...]:
        before, self._annotations = self._annotations, []
        groups = (child for child in node.named_children if child.type == "annotations")
        attached = (annotation for group in groups for annotation in group.named_children)
        return (*before, *(self._text(annotation.named_children[0]) for annotation in attached))

    def _base(self, extends: Node | None) -> str:
        return re.sub(r"""^extends\s*|["']""", "", self._text(extends))

    def _line(self, node: Node) -> int:
        return self._script.line_at(self._start(node))

    def _start(self, node: Node) -> int:
        """After its annotations."""
        return self._span(next((part for part in node.children if part.type != "annotations"), node))[0]

    def _add(self, function: Function) -> None:
        function.owner.functions[function.name] = function
        self._script.functions.append(function)

    def _enum(self, node: Node, name: str, owner: ScriptClass) -> None:
        entries = (entry for entry in _field(node, "body").named_children if entry.type == "enumerator")
        values, line = tuple(self._text(entry.named_children[0]) for entry in entries), self._line(node)
        if name:
            owner.variables[name] = Variable(name, line, is_constant=True, enum_values=values)
        else:
            owner.variables |= {value: Variable(value, line, is_constant=True) for value in values}

    def _member_variable(self, node: Node, owner: ScriptClass) -> None:
        annotations = self._annotations_of(node)
        name = AT_READY if "onready" in annotations else AT_CREATION
        declarations = owner.functions.get(name) or Function(name, "declarations", owner, self._line(node))
        statement = self._read_statement(node, declarations, None, None)
        variable = statement.variable
        assert variable
        variable.annotations = annotations
        variable.is_static = node.child_by_field_name("static") is not None
        owner.variables[variable.name] = variable
        if not declarations.body:
            self._add(declarations)
        declarations.body.append(statement)
        if accessors := node.child_by_field_name("setget"):
            statement.end = self._span(accessors)[0]
            variable.setter = self._accessor(accessors.child_by_field_name("set"), variable, "setter")
            variable.getter = self._accessor(accessors.child_by_field_name("get"), variable, "getter")

    def _accessor(self, node: Node | None, variable: Variable, kind: FunctionKind) -> str:
        if node is None or node.type == kind:
            return self._text(node)
        self._statement = None
        self._add(function := self._function(node, f"@{variable.name}_{kind}", kind))
        function.is_static = variable.is_static
        return function.name

    def _lambda(self, node: Node) -> Function:
        statement = self._statement
        function = self._function(node, self._text(node.child_by_field_name("name")), "lambda")
        self._statement = statement
        return function

    def _function(self, node: Node, name: str, kind: FunctionKind) -> Function:
        function = Function(name, kind, self._class, self._line(node), made_in=self._statement)
        function.annotations = self._annotations_of(node)
        function.parameters = self._parameters(node)
        function.returns = self._type(node.child_by_field_name("return_type"))
        function.is_static = any(child.type == "static_keyword" for child in node.children)
        function.body = self._body(node, function, None)
        return function

    def _parameters(self, node: Node) -> tuple[Variable, ...]:
        lists = (child for child in node.named_children if child.type == "parameters")
        return tuple(self._parameter(each) for parameters in lists for each in parameters.named_children)

    def _parameter(self, node: Node) -> Variable:
        if node.type == "variadic_parameter":
            node = node.named_children[0]
        return self._variable(node, node.named_children[0] if node.named_children else node)

    def _variable(self, node: Node, name: Node) -> Variable:
        declared = node.child_by_field_name("type")
        return Variable(
            self._text(name),
            self._line(node),
            self._type(declared),
            self._optional(node, "value"),
            is_constant=node.type == "const_statement",
            is_inferred=declared is not None and declared.type == "inferred_type",
        )

    def _type(self, node: Node | None) -> str:
        return "".join(self._text(node).split()) if node and node.type == "type" else ""

    def _optional(self, node: Node, field: str) -> Expression | None:
        child = node.child_by_field_name(field)
        return self._expressions.parse(child) if child else None

    def _body(self, node: Node, function: Function, parent: Statement | None) -> list[Statement]:
        self._nesting += 1
        if self._nesting > MAX_NESTING:
            raise RecursionError
        statements: list[Statement] = []
        annotated_start = None
        for child in body.named_children if (body := node.child_by_field_name("body")) else ():
            if child.type == "annotation":
                annotated_start = annotated_start or self._span(child)[0]
                continue
            if child.type == "pattern_section" and self._text(child) == "pass":
                continue
            for part in (child, *child.children_by_field_name("alternative")):
                statement = self._read_statement(
                    part, function, parent, statements[-1] if statements else None
                )
                statement.annotated_start, annotated_start = (
                    annotated_start or statement.annotated_start,
                    None,
                )
                statements.append(statement)
        self._nesting -= 1
        return statements

    def _read_statement(
        self, node: Node, function: Function, parent: Statement | None, previous: Statement | None
    ) -> Statement:
        if node.type not in _KINDS:
            raise SyntaxError(node.type)
        annotated_start, end = self._span(node)
        statement = Statement(_KINDS[node.type], function, self._start(node), end, annotated_start, parent)
        statement.previous, self._statement = previous, statement
        self._fill_in(statement, node)
        if statement.variable:
            statement.variable.declaration = statement
        statement.body = self._body(node, function, statement)
        if statement.body:
            statement.end = statement.body[-1].end
        return statement

    def _fill_in(self, statement: Statement, node: Node) -> None:
        parse = self._expressions.parse
        match statement.kind:
            case "expression" if (inside := node.named_children[0]).type.endswith("assignment"):
                statement.kind, statement.operator = "assignment", inside.children[1].type
                statement.target, statement.value = parse(inside.children[0]), parse(inside.children[2])
            case "expression" | "return" if node.named_children:
                statement.value = parse(node.named_children[0])
            case "var":
                statement.variable = self._variable(node, _field(node, "name"))
                statement.value = statement.variable.value
            case "if" | "elif" | "while":
                statement.value = self._optional(node, "condition")
            case "for":
                statement.variable = self._variable(node, _field(node, "left"))
                statement.value = self._optional(node, "right")
            case "match":
                statement.value = self._optional(node, "value")
            case "case":
                parts = [child for child in node.named_children if child.type != "body"]
                if parts[-1].type == "pattern_guard":
                    statement.value = parse(parts.pop().named_children[0])
                statement.patterns = tuple(_as_pattern(parse(part)) for part in parts)


def _as_pattern(pattern: Expression) -> Expression:
    is_wildcard = isinstance(pattern, Name) and pattern.name == "_"
    return Wildcard(pattern.start, pattern.end, "") if is_wildcard else pattern


def _field(node: Node, name: str) -> Node:
    if child := node.child_by_field_name(name):
        return child
    raise SyntaxError(node.type)


@cache
def _language() -> Language:
    return Language(tree_sitter_gdscript.language())
