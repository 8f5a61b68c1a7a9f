"""The files of a Godot project, and their addresses."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

PROJECT_FILE = "project.godot"
INSTALLED = "addons/playgoblin/"
NOT_THE_GAMES_CODE = {"addons", "test", "tests", "script_templates"}
_IGNORE = ".gdignore"
_SOURCES = (".gd", ".cs", ".tscn", ".tres", ".scn", ".res", ".godot", ".gdshader")


def project_files(project: Path) -> Iterator[Path]:
    """Those that Godot looks at."""
    for folder, names in _folders(project):
        if _IGNORE not in names:
            yield from (folder / name for name in sorted(names))


def ignored_folders(project: Path) -> Iterator[Path]:
    return (folder for folder, names in _folders(project) if _IGNORE in names)


def _folders(project: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each with the names of its files. It enters neither hidden folders nor those within an ignored one."""
    for folder, folders, names in os.walk(project):
        folders[:] = [] if _IGNORE in names else sorted(name for name in folders if not name.startswith("."))
        yield Path(folder), names


def address_of(project: Path, file: Path) -> str:
    return f"res://{file.relative_to(project).as_posix()}".encode("utf-8", "replace").decode()


def hash_of_sources(project: Path) -> str:
    """Of its scripts, scenes, resources and settings."""
    whole = hashlib.sha256()
    for path in project_files(project):
        if path.suffix in _SOURCES:
            with path.open("rb") as file:
                whole.update(
                    address_of(project, path).encode() + hashlib.file_digest(file, "sha256").digest()
                )
    return whole.hexdigest()[:16]


def is_games_own(address: str) -> bool:
    """Whether it is neither an add-on's nor a test's."""
    return NOT_THE_GAMES_CODE.isdisjoint(address.split("/"))
