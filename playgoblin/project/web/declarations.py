"""What one script of a page declares: its variables, classes and functions, by their maker's names."""

from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node, Query

from playgoblin.project.web.libraries import holds_a_library, is_library
from playgoblin.project.web.source_map import SourceMap
from playgoblin.project.web.syntax import (
    FUNCTIONS,
    JAVASCRIPT,
    ParsedScript,
    captured,
    function_around,
    name_node,
)

Point = tuple[int, int]
"""A row and a column of the script, from 0."""

_ANY_FUNCTION = " ".join(f"({kind})" for kind in FUNCTIONS)
_DEFINITIONS = Query(JAVASCRIPT, f"[{_ANY_FUNCTION} (class_declaration) (class)] @found")
_DECLARED = Query(
    JAVASCRIPT,
    """[(variable_declarator name: (identifier) @found) (class_declaration name: (_) @found)
    (function_declaration name: (_) @found)]""",
)
_ASSIGNED = Query(
    JAVASCRIPT,
    """[(assignment_expression left: (_) @found) (augmented_assignment_expression left: (_) @found)
    (update_expression argument: (_) @found) (field_definition property: (_) @found)]""",
)
_USED = Query(JAVASCRIPT, "[(identifier) (shorthand_property_identifier)] @found")
_THIS = Query(JAVASCRIPT, "(this) @found")
_WINDOW = ("window", "globalThis")


class Closure(Struct):
    """A function whose variables outlive its call, since the functions inside it use them."""

    start: Point
    variables: dict[str, str]
    """By how the source spells each, how the built script does. `this` may be among them."""
    keeps_state: bool
    """A function inside it assigns to one of them."""
    end: Point | None
    """Given where it only starts the game up. All its variables count then, and have their values here."""


class Declarations(Struct):
    variables: dict[str, str] = {}
    """Those at the top of the script, spelled in both ways as a closure's are."""
    end: Point = (0, 0)
    closures: list[Closure] = []
    globals: list[str] = []
    """What it assigns to the window."""
    fields: list[str] = []
    """The properties that it assigns to, on any object."""
    classes: dict[str, str] = {}
    """By a constructor's built name and the length of its text, such as "a 120", the source's name."""
    functions: dict[str, list[Point]] = {}
    """By "buy" and by "Shop.buy", where the bodies of such functions start."""


def declarations_of(name: str, text: str, source_map: SourceMap | None) -> Declarations:
    """Reads the game's own code in a script. A library has none, nor has a bundle of both with no map."""
    if source_map is None and (is_library(name) or holds_a_library(text)):
        return Declarations()
    script = ParsedScript(name, text, source_map)
    declared: dict[Node | None, dict[str, str]] = {}
    for identifier in filter(script.is_makers_name, captured(_DECLARED, script.root)):
        assert identifier.parent
        names = declared.setdefault(function_around(identifier.parent), {})
        names[script.as_written(identifier)] = script.as_built(identifier)
    definitions = list(filter(script.origin, captured(_DEFINITIONS, script.root)))
    found = Declarations(declared.get(None, {}), _point(script.root.end_point))
    functions = {*filter(None, declared), *(node for node in definitions if node.type in FUNCTIONS)}
    for function in sorted(functions, key=lambda node: node.start_byte):
        if closure := _closure(script, function, declared.get(function, {})):
            found.closures.append(closure)
    for definition in definitions:
        _add_definition(found, script, definition)
    _add_assigned(found, script, {built for names in declared.values() for built in names.values()})
    return found


def _closure(script: ParsedScript, function: Node, declared: dict[str, str]) -> Closure | None:
    body = _body(function)
    if body.type != "statement_block":
        return None

    def named_inside(query: Query) -> set[str]:
        nodes = captured(query, body) if declared else []
        return {script.as_built(node) for node in nodes if function_around(node) != function}

    starts_up, used_inside = _starts_up(function), named_inside(_USED)
    variables = {name: built for name, built in declared.items() if starts_up or built in used_inside}
    if any(_gives_this(node) == function != function_around(node) for node in captured(_THIS, body)):
        variables["this"] = "this"
    if not variables:
        return None
    keeps_state = not named_inside(_ASSIGNED).isdisjoint(declared.values())
    closing_brace = _point(body.children[-1].start_point)
    return Closure(_point(body.start_point), variables, keeps_state, closing_brace if starts_up else None)


def _starts_up(function: Node) -> bool:
    """Whether it is a nameless wrapper or handler at the top of the script, as `onload`'s is."""
    name = name_node(function)
    is_nameless = name is None or (name.text or b"").startswith(b"window.on")
    return is_nameless and function_around(function) is None


def _gives_this(node: Node) -> Node | None:
    """The function whose `this` is meant at a node. An arrow function has none of its own."""
    function = function_around(node)
    while function and function.type == "arrow_function":
        function = function_around(function)
    return function


def _add_definition(found: Declarations, script: ParsedScript, definition: Node) -> None:
    if not (name := name_node(definition)) or not script.is_makers_name(name):
        return
    last_word = name.child_by_field_name("property") or name
    written = script.as_written(last_word)
    if definition.type in FUNCTIONS:
        for owner in ("", *_owners(script, definition, name)):
            starts = found.functions.setdefault(f"{owner}.{written}" if owner else written, [])
            starts.append(_point(_body(definition).start_point))
    is_constructor = definition.type.startswith("function") and captured(_THIS, definition)
    if is_constructor or definition.type.startswith("class"):
        # A function that is given to a property, as in `Game.Ball = function`, has no name when it runs.
        built = script.as_built(name) if last_word == name else ""
        found.classes[f"{built} {definition.end_byte - definition.start_byte}"] = written


def _owners(script: ParsedScript, function: Node, name: Node) -> Iterator[str]:
    """Yields the name of the class or the object that has a function as its method, if any."""
    owner = name.child_by_field_name("object")
    if owner is None or owner.type == "this":
        holder = function_around(function) if owner else _class_or_object_of(function)
        owner = holder and name_node(holder)
    while owner and (last_word := owner.child_by_field_name("property")):
        owner = owner.child_by_field_name("object") if last_word.text == b"prototype" else last_word
    if owner:
        yield script.as_written(owner)


def _class_or_object_of(function: Node) -> Node | None:
    member = function if function.type == "method_definition" else function.parent
    holder = member and member.parent
    if holder and holder.type == "class_body":
        return holder.parent
    return holder if holder and holder.type == "object" else None


def _add_assigned(found: Declarations, script: ParsedScript, declared: set[str]) -> None:
    fields, on_window = set[str](), set[str]()
    for target in filter(script.is_makers_name, captured(_ASSIGNED, script.root)):
        field, owner = target.child_by_field_name("property"), target.child_by_field_name("object")
        if field and owner:
            (on_window if script.as_built(owner) in _WINDOW else fields).add(script.as_built(field))
        elif target.type == "property_identifier":
            fields.add(script.as_built(target))
        elif target.type == "identifier" and script.as_built(target) not in declared:
            on_window.add(script.as_built(target))
    found.fields, found.globals = sorted(fields), sorted(on_window)


def _body(function: Node) -> Node:
    return function.child_by_field_name("body") or function


def _point(point: Point) -> Point:
    return point[0], point[1]
