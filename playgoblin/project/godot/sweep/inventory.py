"""Lists what a project has, for project.json."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from playgoblin.project.godot.resources import TextResource
from playgoblin.project.godot.sweep.calls import actions_read
from playgoblin.project.godot.sweep.code import SweptCode
from playgoblin.protocol.messages import EngineNames, Inspection
from playgoblin.protocol.project import Connection, Project, Scene

PHONE, ULTRA_WIDE = 19.5 / 9, 32 / 9
USUAL_WINDOW = {"width": 1152, "height": 648}
"""Godot's default, in pixels."""

_SCENES = (".tscn", ".scn")
_UPRIGHT = ("1", "3", "5", "6")
"""DisplayServer's screen orientations that allow for portrait."""
_HASHED_BYTES = 4 << 20


def inventory(
    code: SweptCode, source: Path, inspections: Mapping[str, Inspection], names: EngineNames
) -> Project:
    """`source` is the project's own folder."""
    originals = {name: source / name.removeprefix("res://") for name in code.model.files}
    named = (mention.address for name in code.reachability.used for mention in code.mentions.within(name))
    read = {name for name, _, use in actions_read(code) if use.statement.script.file in code.used}
    return Project(
        files={
            name: _hash(path)
            for name, path in originals.items()
            if path.is_file() and path.suffix not in (".uid", ".import")
        },
        unused=[name for name in code.own_files(".gd", *_SCENES) if name not in code.used] + _uncalled(code),
        scenes=[_scene(name, inspections.get(name, Inspection())) for name in code.own_files(*_SCENES)],
        mentions=dict(Counter(address for address in named if address.endswith(_SCENES))),
        connections=[
            Connection(scene, wire.node, wire.signal, wire.script, wire.method)
            for scene, inspection in inspections.items()
            for wire in inspection.wires
        ],
        actions=sorted(name for name in read if names.actions.get(name)),
        unbound=sorted(name for name in read if names.actions and not names.actions.get(name)),
        languages=sorted(set(names.languages)),
        windows=_windows(code.model.settings),
    )


def _uncalled(code: SweptCode) -> list[str]:
    return sorted(
        f"{script.address}:{function.name}"
        for script in code.scripts
        for function in script.functions
        if script.address in code.used
        and function.kind == "method"
        and not code.reachability.is_called(function)
    )


def _scene(name: str, inspection: Inspection) -> Scene:
    scripts = {script for node in inspection.nodes if node.scene == name for script in node.scripts}
    nodes = tuple(node.path for node in inspection.nodes if node.owner == ".")
    return Scene(name, inspection.is_screen, tuple(sorted(scripts)), inspection.base, nodes)


def _hash(path: Path) -> str:
    """Line ends differ between checkouts. A large file is known by its size and its beginning."""
    with path.open("rb") as file:
        head = file.read(_HASHED_BYTES)
    rest = path.stat().st_size - len(head)
    return hashlib.sha256(b"%d " % rest + head.replace(b"\r\n", b"\n")).hexdigest()[:12]


def _windows(settings: TextResource) -> list[str]:
    """A phone's and an ultra-wide's, where the project's layout follows the window's shape."""

    def window(name: str) -> str:
        return settings.setting(f"display/window/{name}")

    def pixels(side: str) -> int:
        whole = window(f"size/viewport_{side}").partition(".")[0]
        return (int(whole) if whole.isdecimal() else 0) or USUAL_WINDOW[side]

    width, height, orientation = pixels("width"), pixels("height"), window("handheld/orientation")
    if window("stretch/mode") in ("", "disabled"):
        follows_the_window = bool(orientation)
    else:
        follows_the_window = window("stretch/aspect") in ("expand", "keep_width", "keep_height")
    if not follows_the_window:
        return []
    is_upright = orientation in _UPRIGHT or height > width
    widths = [round(height / PHONE if is_upright else height * PHONE)]
    if window("size/resizable") != "false":
        widths.append(round(height * ULTRA_WIDE))
    return [f"{across}x{height}" for across in widths if across != width]
