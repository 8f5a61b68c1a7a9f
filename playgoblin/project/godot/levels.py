"""Finds the scenes that a game switches to, so that a run can begin in one that play has not reached."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from playgoblin.project.godot.files import (
    NOT_THE_GAMES_CODE,
    address_of,
    project_files,
    read_settings,
    setting,
)
from playgoblin.protocol.code import Code
from playgoblin.protocol.start import Level

_OWN_UID = re.compile(r'\A\[gd_\w+ [^\n]*uid="(uid://\w+)"')
_RESOURCE = re.compile(r'^\[ext_resource .*\bpath="(.+?)".* id="(.+?)"', re.M)
_INSTANCE = re.compile(r'^\[node .*instance=ExtResource\("(.+?)"\)', re.M)
_GROUND = re.compile(r'^\[node .*type="(TileMapLayer|TileMap|GridMap|StaticBody[23]D|CSG\w+3D)"', re.M)
_ADDRESS = re.compile(r"""(load\(\s*)?["']((?:res|uid)://[^"'\n]+)["'](\s*\+)?""")
_FILLED_IN = re.compile(r"%\d*[ds]|\{\w*\}")
_COMMENT_OR_RESOURCE = re.compile(r"^\s*(#|\[ext_resource |\[gd_).*", re.M)


@dataclass(frozen=True)
class _File:
    needs: list[str]
    instances: set[str]
    has_ground: bool


def find_levels(project: Path, code: Code) -> tuple[Level, ...]:
    """A level is no part of another scene. The game names its path, or it has ground and reads input."""
    texts = {
        address_of(project, path): path.read_text(encoding="utf-8-sig", errors="replace")
        for path in project_files(project)
        if path.suffix in (".tscn", ".tres", ".gd", ".cs")
        and not NOT_THE_GAMES_CODE.intersection(path.relative_to(project).parts)
    }
    by_uid = {found[1]: address for address, text in texts.items() if (found := _OWN_UID.match(text))}
    files = {address: _read(text) for address, text in texts.items()}
    scenes = [address for address in files if address.endswith(".tscn")]
    named, loaded = set[str](), {need for file in files.values() for need in file.needs}
    for load, address, plus in {own for text in texts.values() for own in _addresses(text)}:
        (loaded if load else named).update(
            _meant_by(by_uid.get(address, address), scenes, is_prefix=bool(plus))
        )
    main = setting(read_settings(project), "run/main_scene")
    parts = {by_uid.get(main, main)}.union(*(file.instances for file in files.values()))
    readers, levels = {function.script for function in code.functions if "input" in function.uses}, []
    for scene in sorted((named | loaded).intersection(scenes) - parts):
        inside = _all_within(scene, files)
        is_walkable = any(files[own].has_ground for own in inside) and not readers.isdisjoint(inside)
        if scene in named or is_walkable:
            scripts = frozenset(own for own in inside if own.endswith(".gd"))
            levels.append(Level(scene, scripts, is_walkable))
    return tuple(levels)


def _read(text: str) -> _File:
    paths = {name: path for path, name in _RESOURCE.findall(text)}
    instances = {paths[name] for name in _INSTANCE.findall(text) if name in paths}
    return _File(list(paths.values()), instances, bool(_GROUND.search(text)))


def _addresses(text: str) -> list[tuple[str, str, str]]:
    return _ADDRESS.findall(_COMMENT_OR_RESOURCE.sub("", text))


def _meant_by(address: str, scenes: list[str], *, is_prefix: bool) -> Iterator[str]:
    """Such as res://levels/level%d.tscn, or res://levels/level_ with a number added."""
    if is_prefix or _FILLED_IN.search(address):
        pattern = r"[^/]+".join(map(re.escape, _FILLED_IN.split(address))) + r"[^/]+" * is_prefix
        yield from filter(re.compile(pattern).fullmatch, scenes)
    else:
        yield address


def _all_within(scene: str, files: dict[str, _File]) -> set[str]:
    """Without the scenes that it only holds in a property, as a door holds the next level."""
    inside, queue = {scene}, [scene]
    for address in queue:
        for need in files[address].needs:
            is_part = not need.endswith(".tscn") or need in files[address].instances
            if is_part and need in files and need not in inside:
                inside.add(need)
                queue.append(need)
    return inside
