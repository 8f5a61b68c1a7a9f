"""The files of a Godot project, and their addresses."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

PROJECT_FILE = "project.godot"
INSTALLED = "addons/playgoblin/"
NOT_THE_GAMES_CODE = {"addons", "test", "tests", "script_templates"}


def read_settings(project: Path) -> str:
    """With its own line ends and bytes, so that it can be written back unchanged."""
    return (project / PROJECT_FILE).read_bytes().decode("utf-8-sig", "surrogateescape")


def setting(settings: str, key: str) -> str:
    match = re.search(rf"^{re.escape(key)}\s*=\s*(.*?)\s*$", settings, re.MULTILINE)
    return match[1].strip('"') if match else ""


def project_files(project: Path) -> Iterator[Path]:
    """Those that Godot looks at."""
    for folder, folders, names in os.walk(project):
        is_ignored = ".gdignore" in names
        folders[:] = [] if is_ignored else sorted(name for name in folders if not name.startswith("."))
        if not is_ignored:
            yield from (Path(folder, name) for name in sorted(names))


def address_of(project: Path, file: Path) -> str:
    return f"res://{file.relative_to(project).as_posix()}".encode("utf-8", "replace").decode()


def captures_mouse(project: Path) -> bool:
    scripts = (
        path
        for suffix in ("*.gd", "*.cs")
        for path in project.rglob(suffix)
        if path.is_file() and "playgoblin" not in path.parts[len(project.parts) :]
    )
    return any(re.search(rb"MOUSE_MODE_C[AO]|MouseModeEnum\.C[ao]", path.read_bytes()) for path in scripts)


def is_games_own(address: str) -> bool:
    """Whether it is neither an add-on's nor a test's."""
    return NOT_THE_GAMES_CODE.isdisjoint(address.split("/"))
