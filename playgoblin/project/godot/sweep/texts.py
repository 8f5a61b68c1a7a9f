"""Tells which of the texts that are saved in a scene a player can come to see."""

import posixpath
from collections.abc import Iterator, Mapping
from functools import cached_property

from playgoblin.project.godot.sweep.code import SweptCode
from playgoblin.project.godot.sweep.values import Located
from playgoblin.project.godot.syntax import Call, Expression, Member, Name, NodeLookup
from playgoblin.protocol.messages import Inspection, TreeNode

_WRITE_TEXT = ("set_text", "append_text", "add_text", "parse_bbcode", "clear")


class SavedTexts:
    def __init__(self, code: SweptCode, inspections: Mapping[str, Inspection]) -> None:
        self._code = code
        self._inspections = inspections

    def is_shown(self, node: TreeNode, inspection: Inspection) -> bool:
        return not self._is_filled_in(node, inspection) and not self._stays_hidden(node, inspection)

    def _is_filled_in(self, node: TreeNode, inspection: Inspection) -> bool:
        """Whether code writes its text. What the editor shows there is then only filler."""
        return not self._written.isdisjoint([*self._names_of(node, inspection), *node.scripts])

    def _stays_hidden(self, node: TreeNode, inspection: Inspection) -> bool:
        """Whether it lies in a hidden node that nothing names, and so nothing shows."""
        return any(
            above.is_hidden
            and not above.scripts
            and not any(map(self._code.names_node, self._names_of(above, inspection)))
            for above in inspection.nodes
            if f"{node.path}/".startswith(f"{above.path}/")
        )

    def _names_of(self, node: TreeNode, inspection: Inspection) -> set[str]:
        """Its own, and those of the exported variables that hold it."""
        name = posixpath.basename(node.path)
        scenes = (inspection, self._inspections.get(node.scene, inspection))
        paths = (each for scene in scenes for each in scene.node_paths)
        return {name, *(variable for _, variable, path in paths if posixpath.basename(path) == name)}

    @cached_property
    def _written(self) -> set[str]:
        """The nodes and variables whose text code writes, by name, and the scripts that write their own."""
        usages = [*self._code.usages.of("text", "write"), *self._code.usages.of("bbcode_text", "write")]
        usages += (usage for method in _WRITE_TEXT for usage in self._code.usages.of(method, "call"))
        written = set()
        for usage in usages:
            match usage.expression:
                case Name() | Member(owner=Name(name="self")):
                    written.add(usage.statement.script.address)
                case Member(owner=node):
                    written.update(self._last_names(Located(node, usage.statement)))
        return written

    def _last_names(self, node: Located) -> Iterator[str]:
        """What each expression that may give the node calls it."""
        values = self._code.values
        for origin in (node, *values.origins(node)):
            match origin.expression:
                case NodeLookup(path=path) | Name(name=path) | Member(name=path):
                    paths = {path}
                case Call(arguments=(Expression() as argument, *_)):
                    paths = values.spellings(origin.at(argument))
                case _:
                    continue
            yield from (posixpath.basename(path).removeprefix("%") for path in paths)
