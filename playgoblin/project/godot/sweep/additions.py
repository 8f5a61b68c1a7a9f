"""Knows the nodes that code puts into the tree or renames, which no scene shows."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from playgoblin.project.godot.reach.built_texts import ANYTHING, may_become
from playgoblin.project.godot.scripts import AT_READY, Statement
from playgoblin.project.godot.sweep.code import SweptCode
from playgoblin.project.godot.sweep.trees import Gap, Trees
from playgoblin.project.godot.sweep.values import Located, is_unknown
from playgoblin.project.godot.syntax import Call, Expression, Member, Name, StringLiteral, dotted_name

Likelihood = Literal["added", "perhaps", "no"]

_ARRANGERS = ("add_child", "add_sibling", "reparent", "replace_by")


class Addition(NamedTuple):
    """A statement after which a node has a child that it did not have before."""

    statement: Statement
    parent: str
    """Its path from the script's node. Empty where that is not known."""
    names: set[str]
    """The spellings of the child's name."""
    is_any_scene: bool = False
    """The child may also be the root of a scene that is not known."""


class Additions:
    def __init__(self, code: SweptCode, trees: Trees) -> None:
        self._code = code
        self._values = code.values
        self._trees = trees

    def likelihood(self, gap: Gap, use: Located) -> Likelihood:
        """Whether code fills a gap that the use would meet in a scene as it is saved."""
        found: Likelihood = "no"
        wanted = gap.name.removeprefix("%")
        for addition in self._all:
            names = [spelling for spelling in addition.names if may_become(spelling, wanted)]
            is_a_root = addition.is_any_scene and gap.name in self._roots
            if not (names or is_a_root) or _comes_too_late(addition.statement, use.statement):
                continue
            is_near = addition.statement.script is use.statement.script
            match self._is_under(addition, gap, is_near=is_near):
                case True if wanted in names:
                    return "added"
                case True:
                    found = "perhaps"
                # With the parent not known, the name or the script must tie it to this gap.
                case None if names and (is_near or not all(map(is_unknown, names))):
                    found = "perhaps"
                case None if is_a_root and not _runs_on_entering(use):
                    found = "perhaps"
        return found

    def may_move(self, use: Located) -> bool:
        """Whether the script moves its own node, after which nothing is known of what lies above it."""
        calls = self._values.calls("reparent")
        script = use.statement.script
        return any(at.statement.script is script and self._path(at, call.owner) == "." for call, at in calls)

    def _is_under(self, addition: Addition, gap: Gap, *, is_near: bool) -> bool | None:
        """Whether it adds to the node that lacks the child. None where that is not known."""
        if gap.name.startswith("%"):
            return None if self._code.usages.of("unique_name_in_owner", "write") else False
        if not addition.parent or addition.parent.startswith("/"):
            return None
        holders = gap.tree.by_script.get(addition.statement.script.address, [])
        parents = [gap.tree.follow(holder, addition.parent).node for holder in holders]
        if any(parent is gap.parent for parent in parents):
            return True
        # Code may put another node with that script anywhere, and it adds to whatever lies above it.
        return None if addition.parent.startswith("..") and not is_near else False

    @cached_property
    def _all(self) -> list[Addition]:
        additions = [*self._arranged(), *self._renamed_in_place()]
        return [each for each in additions if not self._code.reachability.obstacle(each.statement)]

    @cached_property
    def _roots(self) -> set[str]:
        return {self._root_of(scene) for scene in self._code.model.addresses(".tscn")}

    def _arranged(self) -> Iterator[Addition]:
        usages = (usage for name in _ARRANGERS for usage in self._code.usages.of(name))
        for statement in dict.fromkeys(usage.statement for usage in usages):
            for call in statement.calls():
                method, owner, arguments = _plain_call(call)
                if method not in _ARRANGERS or not arguments:
                    continue
                at = Located(call, statement)
                if method == "reparent":
                    names = self._names_of_moved(at, owner)
                    yield Addition(statement, self._path(at, arguments[0]), names)
                else:
                    parent = self._path(at, owner)
                    if parent and method != "add_child":
                        parent = posixpath.join(parent, "..")
                    yield self._added(at.at(arguments[0]), parent, is_readable=len(arguments) > 1)

    def _added(self, child: Located, parent: str, *, is_readable: bool) -> Addition:
        names, is_any_scene = set(self._given_names(child)), False
        for origin in self._values.origins(child):
            match origin.expression:
                case Call(name="new", owner=Expression() as maker):
                    names |= self._names_of_new(origin.at(maker), is_readable=is_readable)
                case Call(name="instantiate") as call if roots := self._roots_of(origin, call.owner):
                    names |= roots
                    if is_readable:
                        names |= {root + ANYTHING for root in roots}
                case Call(name="duplicate", owner=original):
                    names |= {name + ANYTHING for name in self._names_of_moved(origin, original)}
                case _ if self._values.node_path(origin):
                    names |= self._names_of_moved(origin, origin.expression)
                case _:
                    is_any_scene = True
        if is_any_scene:
            # Whoever made the child may have named it.
            names |= {name for _, given in self._namings for name in given if not is_unknown(name)}
        return Addition(child.statement, parent, names, is_any_scene)

    def _names_of_new(self, maker: Located, *, is_readable: bool) -> set[str]:
        """With no name of its own, a node gets one that no path spells, unless it is to be readable."""
        made = self._code.names.class_of(*maker)
        family = self._code.names.family(made) if made else []
        names = {
            name
            for node, given in self._namings
            if node.statement.function.owner in family and self._values.node_path(node) == "."
            for name in given
        }
        if is_readable:
            engine_class = family[-1].extends if family else dotted_name(maker.expression)
            names |= {engine_class, engine_class + ANYTHING}
        return names

    def _names_of_moved(self, at: Located, node: Expression | None) -> set[str]:
        path = self._path(at, node)
        if path == ".":
            script = at.statement.script.address
            return {
                self._root_of(scene) if holder.path == "." else posixpath.basename(holder.path)
                for scene, holder in self._trees.holders(script)
            } or {ANYTHING}
        name = posixpath.basename(path).removeprefix("%")
        return {name if name.strip(".") else ANYTHING}

    def _roots_of(self, at: Located, scene: Expression | None) -> set[str]:
        """The names of the roots of the scenes that it may be. Empty unless all of them are known."""
        roots = set()
        for origin in self._values.origins(at.at(scene)) if scene else ():
            match origin.expression:
                case Call(name="load" | "preload", arguments=(path, *_)):
                    written = self._values.text(origin.at(path))
                    address = self._code.model.resolve(written, origin.statement.script.address)
                    roots.add(self._root_of(address))
                case _:
                    return set()
        return set() if "" in roots else roots

    def _root_of(self, scene: str) -> str:
        root = self._code.model.resource(scene).nodes.get(".")
        return root.attribute("name") if root else ""

    def _given_names(self, node: Located) -> Iterator[str]:
        origins = set(self._values.origins(node))
        variable = self._values.variable_at(node)
        for named, names in self._namings:
            is_same_variable = variable is not None and variable == self._values.variable_at(named)
            if is_same_variable or origins.intersection(self._values.origins(named)):
                yield from names

    def _renamed_in_place(self) -> Iterator[Addition]:
        """A node that code has just made counts where it is added. Any other may be in the tree already."""
        for node, names in self._namings:
            origins = (origin.expression for origin in self._values.origins(node))
            if not all(isinstance(made, Call) and made.name in ("new", "instantiate") for made in origins):
                path = self._values.node_path(node)
                yield Addition(node.statement, posixpath.join(path, "..") if path else "", names)

    @cached_property
    def _namings(self) -> list[tuple[Located, set[str]]]:
        """Each node that is given a name, with the spellings of that name."""
        return [
            (name.at(node or Name(0, 0, "self")), self._values.spellings(name))
            for node, name in self._names_set()
        ]

    def _names_set(self) -> Iterator[tuple[Expression | None, Located]]:
        """Each node, which is None for the script's own, with the expression that it is named by."""
        for _, _, target, statement in self._code.usages.of("name", "write"):
            is_the_engines = self._code.names.definition(target, statement) is None
            if is_the_engines and statement.value:
                node = target.owner if isinstance(target, Member) else None
                yield node, Located(statement.value, statement)
        for call, at in self._values.calls("set_name"):
            if call.arguments:
                yield call.owner, at.at(call.arguments[0])

    def _path(self, at: Located, node: Expression | None) -> str:
        return self._values.node_path(at.at(node)) if node else "."


def _plain_call(call: Call) -> tuple[str, Expression | None, tuple[Expression, ...]]:
    """The method, its object and its arguments, also where the call is deferred."""
    if call.name in ("call_deferred", "call"):
        match call.owner, call.arguments:
            case owner, (StringLiteral(value=method), *arguments):
                return method, owner, tuple(arguments)
            case Name(name=method), arguments:
                return method, None, arguments
            case Member(name=method, owner=owner), arguments:
                return method, owner, arguments
    return call.name, call.owner, call.arguments


def _comes_too_late(addition: Statement, use: Statement) -> bool:
    """An @onready variable is set before `_ready` runs, and `_ready` runs from top to bottom."""
    function = addition.function.outermost
    if function.name != "_ready" or function.owner is not use.function.owner:
        return False
    is_in_a_loop = any(outer.kind in ("for", "while") for outer in use.around())
    is_earlier = use.function is function and use.start < addition.start and not is_in_a_loop
    return use.function.name == AT_READY or is_earlier


def _runs_on_entering(use: Located) -> bool:
    return use.statement.function.name in (AT_READY, "_ready")
