"""Finds the scenes that a game switches to, so that a run can begin in one that play has not reached."""

from collections.abc import Iterator

from playgoblin.project.godot.files import is_games_own
from playgoblin.project.godot.mentions import Mentions, as_pattern
from playgoblin.project.godot.model import RESOURCES, GodotProject
from playgoblin.protocol.code import Code
from playgoblin.protocol.start import Level

_GROUND = ("TileMap", "GridMap", "StaticBody", "CSG")
"""How the names of such nodes' types begin."""


def find_levels(project: GodotProject, code: Code) -> tuple[Level, ...]:
    """A level is no part of another scene. The game names its path, or it has ground and reads input."""
    scenes = list(filter(is_games_own, project.addresses(".tscn")))
    named, loaded, mentions = set[str](), set[str](), Mentions(project)
    for address in filter(is_games_own, {*project.addresses(".cs", *RESOURCES), *project.script_sources}):
        for mention in mentions.within(address):
            meant = filter(as_pattern(mention).fullmatch, scenes) if mention.is_part else [mention.address]
            (loaded if mention.is_loaded else named).update(meant)
    parts = {project.main_scene, *(part for scene in scenes for part in _instances_in(project, scene))}
    readers = code.scripts_that_use("input")
    levels = []
    for scene in sorted((named | loaded).intersection(scenes) - parts):
        inside = _all_within(project, scene)
        has_ground = any(_has_ground(project, address) for address in inside)
        is_walkable = has_ground and not readers.isdisjoint(inside)
        if scene in named or is_walkable:
            levels.append(Level(scene, frozenset(inside.intersection(project.script_sources)), is_walkable))
    return tuple(levels)


def _instances_in(project: GodotProject, address: str) -> Iterator[str]:
    scene = project.resource(address)
    return filter(None, (project.instanced_at(scene, node) for node in scene.nodes.values()))


def _has_ground(project: GodotProject, address: str) -> bool:
    return any(
        node.attribute("type").startswith(_GROUND) for node in project.resource(address).nodes.values()
    )


def _all_within(project: GodotProject, scene: str) -> set[str]:
    """Without the scenes that it only holds in a property, as a door holds the next level."""
    inside, queue = {scene}, [scene]
    for address in queue:
        resource = project.resource(address)
        needs = (project.file_of(resource, external) for external in resource.external.values())
        parts = [need for need in needs if not need.endswith(".tscn")]
        parts += [f"{address}::{script.id}" for script in resource.built_in_scripts()]
        for part in (*parts, *_instances_in(project, address)):
            if part not in inside and is_games_own(part):
                inside.add(part)
                queue.append(part)
    return inside
