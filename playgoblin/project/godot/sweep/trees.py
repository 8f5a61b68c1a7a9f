"""Follows node paths through scenes as the engine built them."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from playgoblin.protocol.messages import Inspection, TreeNode


class Outcome(NamedTuple):
    """Where a path led from one node. With neither, it left the scene, which says nothing."""

    node: TreeNode | None = None
    missing: str = ""
    """The first name on the way that is not there."""


class Tree:
    def __init__(self, inspection: Inspection) -> None:
        self.nodes = {node.path: node for node in inspection.nodes}
        self._unique = {
            (node.unique_in, posixpath.basename(node.path)): node
            for node in inspection.nodes
            if node.unique_in
        }

    def follow(self, start: TreeNode, path: str) -> Outcome:
        here, names = start, path.partition(":")[0].split("/")
        for name in names if names[0] else [".."] * len(self.nodes):
            if name == ".." and here.path == ".":
                return Outcome()
            if name.startswith("%"):
                found = self._unique.get((here.path, name[1:])) or self._unique.get((here.owner, name[1:]))
                if not found and here.path == "." and here is not start:
                    return Outcome()
            else:
                found = self.nodes.get(posixpath.normpath(posixpath.join(here.path, name)))
            if found is None:
                return Outcome(missing=name)
            here = found
        return Outcome(here)


class Trees:
    def __init__(self, inspections: Mapping[str, Inspection]) -> None:
        self.by_scene = {scene: Tree(own) for scene, own in inspections.items() if own.nodes}
        bases = {own.base for own in inspections.values()}
        self._holders: dict[str, list[tuple[str, TreeNode]]] = {}
        for scene, tree in self.by_scene.items():
            # A scene that others inherit may leave nodes to them.
            for node in tree.nodes.values() if scene not in bases else ():
                for script in node.scripts:
                    self._holders.setdefault(script, []).append((scene, node))

    def scripts(self) -> list[str]:
        return sorted(self._holders)

    def outcomes(
        self, script: str, path: str, replaces_it: Callable[[str], bool]
    ) -> Iterator[tuple[str, list[Outcome]]]:
        """By the scene that a node with this script is saved in: where the path leads from each copy.

        A node is left out if a script that extends this one replaces the function with the path.
        """
        by_home: dict[str, list[Outcome]] = {}
        for scene, node in self._holders[script]:
            if not any(map(replaces_it, node.scripts[: node.scripts.index(script)])):
                by_home.setdefault(node.scene, []).append(self.by_scene[scene].follow(node, path))
        yield from by_home.items()
