"""Finds the files that only a scene's default value leads to, which each user of that scene replaces."""

import posixpath
from functools import cached_property
from typing import NamedTuple

from playgoblin.project.godot.mentions import Mention
from playgoblin.project.godot.reach.reachability import Reachability


class _Default(NamedTuple):
    """A property of a node that holds a path."""

    node: str
    key: str


class ReplacedDefaults:
    def __init__(self, reachability: Reachability) -> None:
        self._reachability = reachability
        self._model = reachability.project
        self._is_cut_off: dict[str, bool] = {}

    def cut_off(self, file: str) -> bool:
        """Whether each way from the settings to a used file goes through a value that is replaced."""
        if file not in self._is_cut_off:
            self._is_cut_off[file] = not self._has_a_way_back(file)
        return self._is_cut_off[file]

    def _has_a_way_back(self, start: str) -> bool:
        queue: list[tuple[str, _Default | None]] = [(start, None)]
        seen = set(queue)
        for file, default in queue:
            script = self._model.script(file)
            is_named_as_a_class = script and script.top.name
            is_known_to_be_reached = default is None and self._is_cut_off.get(file) is False
            if file not in self._namers or is_named_as_a_class or is_known_to_be_reached:
                return True
            for namer, mention in self._namers[file]:
                for step in self._steps_back(file, default, namer, mention):
                    if (namer, step) not in seen:
                        seen.add((namer, step))
                        queue.append((namer, step))
        return False

    def _steps_back(
        self, file: str, default: _Default | None, namer: str, mention: Mention
    ) -> list[_Default | None]:
        """For each use of the file in the namer, the value there that must not be replaced either."""
        section, scene = mention.section, self._model.resource(namer)
        if section and section.tag == "node":
            return [_Default(section.node_path, section.key_at(mention.start))]
        if default is None:
            return [None]
        copies = [path for path, node in scene.nodes.items() if self._model.instanced_at(scene, node) == file]
        steps = (_Default(posixpath.normpath(f"{copy}/{default.node}"), default.key) for copy in copies)
        kept: list[_Default | None] = [
            step
            for step in steps
            if step.node not in scene.nodes or step.key not in scene.nodes[step.node].properties
        ]
        return kept if copies else [None]

    @cached_property
    def _namers(self) -> dict[str, list[tuple[str, Mention]]]:
        """For each file, the used files that name it."""
        mentions, namers = self._reachability.mentions, dict[str, list[tuple[str, Mention]]]()
        for namer in self._reachability.used:
            for mention in mentions.within(namer):
                for file in mentions.meant_by(mention):
                    namers.setdefault(file, []).append((namer, mention))
        return namers
