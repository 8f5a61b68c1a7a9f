"""Finds edits that keep a browser game's behaviour. Wherever the files leave doubt, there is no edit."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from benchmarks.editing.change import Change, Splice, unused_name
from benchmarks.editing.sources import PAGE, WebSources, nodes_in, text_of
from playgoblin.project.web.syntax import FUNCTIONS, function_around

_DECLARES = {"variable_declarator": "variable renamed", "function_declaration": "function renamed"}
_TIED_TO_ITS_FUNCTION = ("await_expression", "yield_expression", "super", "variable_declaration")


def harmless_web_edits(sources: WebSources) -> Iterator[Change]:
    yield from _renamed(sources)
    for file, root in sources.scripts.items():
        for node in nodes_in(root):
            yield from _reordered(file, sources.texts[file], node)
            body = node.child_by_field_name("body")
            if node.type in FUNCTIONS and body and body.type == "statement_block":
                yield from _extracted(file, body, sources)
                comment = Splice(
                    file, body.start_byte + 1, body.start_byte + 1, "\n// TODO: if (x < 0) tidy();\n"
                )
                yield Change("comment", f"at {file}:{body.start_point.row + 1}", (comment,))
    if (end := sources.texts[PAGE].find("</head>")) >= 0:
        added = f'<template id="{unused_name("spare", sources.texts)}"></template>\n'
        yield Change("unused node", f"in {PAGE}", (Splice(PAGE, end, end, added),))


def _renamed(sources: WebSources) -> Iterator[Change]:
    """Only names that are declared once, and that no property, text or markup spells."""
    spelled = Counter(word for text in sources.texts.values() for word in re.findall(r"[\w$]+", text))
    uses: dict[str, list[tuple[str, Node]]] = {}
    for file, root in sources.scripts.items():
        for node in nodes_in(root):
            if node.type == "identifier":
                uses.setdefault(text_of(node), []).append((file, node))
    for name, places in uses.items():
        declared = [
            node.parent
            for _, node in places
            if node.parent
            and node.parent.type in _DECLARES
            and node.parent.child_by_field_name("name") == node
        ]
        if len(declared) != 1 or not len(places) == spelled[name] > 1:
            continue
        if scope := function_around(declared[0]):
            is_safe = {node for _, node in places} <= set(nodes_in(scope))
        else:  # A global with a plain name, such as `status` or `onload`, may be the browser's.
            is_safe = not (name.islower() and name.isalpha())
        if is_safe and not (name[0].isupper() and declared[0].type == "function_declaration"):
            new = unused_name(name, sources.texts)
            splices = (Splice(file, node.start_byte, node.end_byte, new) for file, node in places)
            yield Change(_DECLARES[declared[0].type], f"{name} -> {new}", tuple(splices))


def _reordered(file: str, source: str, holder: Node) -> Iterator[Change]:
    kinds = ("function_declaration", "method_definition") if holder.type != "object" else ()
    functions = [node for node in holder.named_children if node.type in kinds]
    names = [text_of(node.child_by_field_name("name")) for node in functions]
    for one, other in pairwise(functions if len(set(names)) == len(names) else []):
        splices = (
            Splice(file, one.start_byte, one.end_byte, source[other.start_byte : other.end_byte]),
            Splice(file, other.start_byte, other.end_byte, source[one.start_byte : one.end_byte]),
        )
        yield Change("reordered", f"two functions at {file}:{one.start_point.row + 1}", splices)


def _extracted(file: str, body: Node, sources: WebSources) -> Iterator[Change]:
    """Moves the second half into an arrow function, which sees the same variables and the same `this`."""
    statements = [node for node in body.named_children if node.type != "comment"]
    head, tail = statements[: len(statements) // 2], statements[len(statements) // 2 :]
    inside = [node for statement in tail for node in nodes_in(statement)]
    if not head or any(node.type in _TIED_TO_ITS_FUNCTION for node in inside):
        return
    declared = {text_of(node.child_by_field_name("name")) for node in inside} - {""}
    if any(text_of(node) in declared for statement in head for node in nodes_in(statement)):
        return
    name, start, end = unused_name("finish", sources.texts), tail[0].start_byte, tail[-1].end_byte
    splices = (
        Splice(file, start, start, f"const {name} = () => {{\n"),
        Splice(file, end, end, f"\n}};\nreturn {name}();"),
    )
    yield Change("function extracted", f"{name} at {file}:{tail[0].start_point.row + 1}", splices)
