"""Follows node paths through scenes as the engine built them."""

import posixpath
from collections.abc import Mapping
from typing import NamedTuple

from playgoblin.protocol.messages import Inspection, TreeNode


class Gap(NamedTuple):
    """The first step of a path that leads nowhere."""

    tree: "Tree"
    parent: TreeNode
    name: str


class PathEnd(NamedTuple):
    """Where a path led from one node. With neither, it left the scene, which says nothing."""

    node: TreeNode | None = None
    gap: Gap | None = None


class Tree:
    def __init__(self, scene: str, inspection: Inspection) -> None:
        self.scene = scene
        self.nodes = {node.path: node for node in inspection.nodes}
        self._unique = {
            (node.unique_in, posixpath.basename(node.path)): node
            for node in inspection.nodes
            if node.unique_in
        }
        self.by_script: dict[str, list[TreeNode]] = {}
        """The nodes that have each script, or one that extends it."""
        for node in inspection.nodes:
            for script in node.scripts:
                self.by_script.setdefault(script, []).append(node)

    def follow(self, start: TreeNode, path: str) -> PathEnd:
        if path.startswith("/"):
            return PathEnd()
        here = start
        for name in filter(None, path.partition(":")[0].split("/")):
            if name == ".." and here.path == ".":
                return PathEnd()
            if name.startswith("%"):
                found = self._unique.get((here.path, name[1:])) or self._unique.get((here.owner, name[1:]))
                if not found and here.path == "." and here is not start:
                    return PathEnd()
            else:
                found = self.nodes.get(posixpath.normpath(posixpath.join(here.path, name)))
            if found is None:
                return PathEnd(gap=Gap(self, here, name))
            here = found
        return PathEnd(here)


class Trees:
    def __init__(self, inspections: Mapping[str, Inspection]) -> None:
        self.by_scene = {scene: Tree(scene, each) for scene, each in inspections.items() if each.nodes}
        bases = {inspection.base for inspection in inspections.values()}
        self._holders: dict[str, list[tuple[str, TreeNode]]] = {}
        for scene, tree in self.by_scene.items():
            # A scene that others inherit may leave nodes to them.
            for script, nodes in tree.by_script.items() if scene not in bases else ():
                self._holders.setdefault(script, []).extend((scene, node) for node in nodes)

    def holders(self, script: str) -> list[tuple[str, TreeNode]]:
        """Each node that has the script, after its scene."""
        return self._holders.get(script, [])
