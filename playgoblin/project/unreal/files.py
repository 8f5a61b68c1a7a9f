"""Finds an Unreal project or package, and reads its .uproject."""

import json
import re
from pathlib import Path
from typing import Any

from playgoblin.project.app_bundle import bundled_programs

PLUGIN = "PlayGoblin"


def find_project(given: Path) -> Path | None:
    return given if given.suffix == ".uproject" else min(given.glob("*.uproject"), default=None)


def find_package(given: Path) -> Path | None:
    """The starter beside Engine/ or a macOS bundle's program, named itself or by a folder that holds it."""
    for program in bundled_programs(given):
        if (program.parents[1] / "UE").is_dir():
            return program
    starters = [given] if given.is_file() else sorted([*given.glob("*.exe"), *given.glob("*.sh")])
    return next(
        (
            starter
            for starter in starters
            if starter.with_name("Engine").is_dir() and any(starter.parent.glob("*/Binaries"))
        ),
        None,
    )


def engine_version(project: Path) -> str:
    """Such as 5.4. Empty for an engine that was built from source."""
    # Read as bytes, since the editor saves UTF-16 when a name in the file is not ASCII.
    association = re.search(rb'"EngineAssociation":\s*"(\d+\.\d+)"', project.read_bytes().replace(b"\0", b""))
    return association[1].decode() if association else ""


def find_writer(project: Path) -> Path | None:
    return next(project.parent.glob(f"Plugins/**/{PLUGIN}.uplugin"), None)


def read_descriptor(path: Path) -> dict[str, Any]:
    """A .uproject or a .uplugin. Empty where it is not plain JSON, which the engine may still read."""
    try:
        # From bytes, since the editor saves UTF-16 when a name in the file is not ASCII.
        descriptor = json.loads(path.read_bytes())
    except ValueError:
        return {}
    return descriptor if isinstance(descriptor, dict) else {}


def is_writer_off(project: Path, plugin: Path) -> bool:
    """Whether the engine will plainly leave that .uplugin unloaded."""
    if not (descriptor := read_descriptor(project)):
        return False
    if entry := writers_entry(descriptor):
        return not entry.get("Enabled")
    return read_descriptor(plugin).get("EnabledByDefault") is False


def writers_entry(descriptor: dict[str, Any]) -> dict[str, Any] | None:
    plugins = descriptor.get("Plugins")
    entries = [entry for entry in plugins if isinstance(entry, dict)] if isinstance(plugins, list) else []
    return next((entry for entry in entries if str(entry.get("Name")).lower() == PLUGIN.lower()), None)
