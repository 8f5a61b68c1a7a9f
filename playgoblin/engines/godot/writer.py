"""Puts the writer into a project's copy, where the game does not come across it."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

import msgspec

from playgoblin.bundled import GODOT_ADDON
from playgoblin.engines.godot.project import add_autoload
from playgoblin.project.godot.files import INSTALLED, PROJECT_FILE
from playgoblin.project.godot.model import GodotProject

IN_THE_COPY = ".godot/playgoblin/"
"""A game that lists its own folders is not shown `.godot`."""
AS_INSTALLED = {f"res://{IN_THE_COPY}": f"res://{INSTALLED}"}
"""A run folder names the writer's scripts in one way, however it was started."""

_OVERRIDES = "override.cfg"
_SETTINGS = """
[physics]
2d/run_on_separate_thread=false
3d/run_on_separate_thread=false
[navigation]
world/map_use_async_iterations=false
world/region_use_async_iterations=false
[debug]
gdscript/warnings/unsafe_call_argument=0
[rendering]
rendering_device/fallback_to_opengl3=true
"""
"""Threads do not fast-forward, a wrapped argument is a Variant, and a machine may lack Vulkan."""


def hide_writer_in(copy: Path, model: GodotProject) -> None:
    write_writer(copy / IN_THE_COPY, model)
    add_autoload(copy, IN_THE_COPY)
    override_settings(copy)


def write_writer(folder: Path, model: GodotProject) -> None:
    """With what it needs to know of the game's scripts."""
    from playgoblin.project.godot.script_facts import script_facts  # A launch does not wait for the parser.

    shutil.copytree(GODOT_ADDON, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    (folder / "scripts.json").write_bytes(msgspec.json.encode(script_facts(model)))


def override_settings(folder: Path) -> None:
    """In the file that the engine reads last. A project is not given one that it did not have."""
    has_only_its_own = (folder / PROJECT_FILE).is_file() and not (folder / _OVERRIDES).is_file()
    with (folder / (PROJECT_FILE if has_only_its_own else _OVERRIDES)).open("a", encoding="utf-8") as file:
        file.write(_SETTINGS)


def leave_flags(mirror: Path, flags: Sequence[str]) -> None:
    """The writer reads them from there, and the command line stays the game's own."""
    (mirror / IN_THE_COPY).mkdir(parents=True, exist_ok=True)
    (mirror / IN_THE_COPY / "flags.json").write_text(json.dumps(flags), encoding="utf-8")
