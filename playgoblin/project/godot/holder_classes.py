"""Finds the scripts of a Godot project that a root or a call in a rule stands for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from string import digits

from playgoblin.analysis.derived.game_events import is_scene
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.names import Names
from playgoblin.project.godot.scripts import Function, ScriptClass
from playgoblin.variables.triggers import TriggerWords

_NOT_OF_A_ROOT = re.compile(r"^[\W\d]+|\W")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W_]+")


class HolderClasses:
    """Finds the scripts behind a name: an autoload's, a class's, a script's or a node's."""

    def __init__(self, project: GodotProject) -> None:
        self._project = project
        self.names = Names(project)

    def called(self, root: str) -> list[ScriptClass]:
        return list(dict.fromkeys(filter(None, self._by_root.get(root, ()))))

    def owners(self, name: str) -> list[ScriptClass]:
        """Those that a call may name: as a root, or by their file."""
        in_file = (each for each in self._all if not each.outer and is_scene(each.script.address, name))
        return self.called(name) or list(in_file)

    def has_node(self, root: str) -> bool:
        """Godot numbers the copies of a node."""
        return root in self._by_root or root.rstrip(digits) in self._by_root

    def roots(self) -> Iterator[str]:
        return (root for root, _ in self._named if root.isidentifier())

    def by_main_root(self) -> dict[str, list[ScriptClass]]:
        """Each class under the first name that it has."""
        first = {each: root for root, each in reversed(self._named) if each}
        classes = defaultdict(list)
        for each, root in first.items():
            classes[root].append(each)
        return classes

    def relatives(self, classes: Sequence[ScriptClass]) -> list[ScriptClass]:
        """Those classes with their bases and their subclasses."""
        bases = (base for each in classes for base in self.names.family(each))
        heirs = (each for each in self._all if any(base in classes for base in self.names.family(each)))
        return list(dict.fromkeys([*bases, *heirs]))

    def functions(self, call: TriggerWords) -> list[Function]:
        """Those that a call of it may run: the class's, or the one that it inherits, and its overrides."""
        owner, name = call.function
        classes = self.owners(owner) if owner else self._all
        heirs = (each for each in self._all if any(base in classes for base in self.names.family(each)))
        found = (self.names.member(each, name) for each in (heirs if owner else classes))
        members = (definition.member for definition in found if definition)
        return list(dict.fromkeys(member for member in members if isinstance(member, Function)))

    @cached_property
    def _all(self) -> list[ScriptClass]:
        return [each for script in self._project.scripts() for each in script.classes]

    @cached_property
    def _named(self) -> list[tuple[str, ScriptClass | None]]:
        """Autoloads, then classes, then nodes, then files."""
        project, class_at = self._project, self.names.class_at
        named = [(name, class_at(address)) for name, address in project.autoloads.items()]
        named += [(each.name, each) for each in self._all if each.name]
        for scene in project.addresses(".tscn"):
            for path, node in project.resource(scene).nodes.items():
                named.append((as_root(node.attribute("name")), class_at(project.script_at(scene, path))))
        return named + [(_root_of_file(address), class_at(address)) for address in project.addresses(".gd")]

    @cached_property
    def _by_root(self) -> dict[str, list[ScriptClass | None]]:
        classes = defaultdict(list)
        for root, each in self._named:
            classes[root].append(each)
        return classes


def as_root(name: str) -> str:
    """Spells a node's name as the writer does."""
    return _NOT_OF_A_ROOT.sub("", name)


def _root_of_file(address: str) -> str:
    return as_root("".join(word.capitalize() for word in _WORD.findall(PurePosixPath(address).stem)))
