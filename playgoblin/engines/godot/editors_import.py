"""Tells whether what the developer's own editor left in `.godot` is up to date, and needs no import."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from playgoblin.engines.godot.locate import major_minor
from playgoblin.project.godot.files import project_files
from playgoblin.project.godot.model import FEATURES, read_settings

_FILE_LIST = ".godot/editor/filesystem_cache10"
"""The editor's record of its last scan. Its number changes with its format."""
_UNFINISHED = ".godot/editor/filesystem_update4"
_CACHES = (".godot/global_script_class_cache.cfg", ".godot/uid_cache.bin")


class _Scanned(NamedTuple):
    path: Path
    modified_s: int
    import_modified_s: int
    """Of its `.import` file. Zero where it has none."""
    is_valid: bool
    results: list[Path]


def is_up_to_date(project: Path, godot_version: str) -> bool:
    """Whether this version's editor has scanned every file as it is now. Any doubt means no."""
    if major_minor(read_settings(project).setting(FEATURES)) != major_minor(godot_version):
        return False
    if (project / _UNFINISHED).exists() or not all((project / cache).is_file() for cache in _CACHES):
        return False
    try:
        scanned = {file.path: file for file in _read_list(project)}
        scanned_at = (project / _FILE_LIST).stat().st_mtime
        # The editor lists only the kinds of file that it can load.
        kinds = {path.suffix for path in scanned}
        return all(map(_is_unchanged, scanned.values())) and all(
            path.suffix not in kinds and path.stat().st_mtime <= scanned_at
            for path in project_files(project)
            if path not in scanned
        )
    except (OSError, ValueError):
        return False


def _read_list(project: Path) -> Iterator[_Scanned]:
    """After a first line, each names a folder or a file in the last folder."""
    folder = project
    for line in (project / _FILE_LIST).read_text(encoding="utf-8").splitlines()[1:]:
        if line.startswith("::"):
            folder = project / line.split("::")[1].removeprefix("res://")
            continue
        name, _type, _uid, modified, import_modified, is_valid, _group, details, _uses = line.split("::", 8)
        addresses = filter(None, details.split("<>")[-1].split("<*>"))
        results = [project / address.removeprefix("res://") for address in addresses]
        yield _Scanned(folder / name, int(modified), int(import_modified), is_valid == "1", results)


def _is_unchanged(file: _Scanned) -> bool:
    if not file.is_valid or int(file.path.stat().st_mtime) != file.modified_s:
        return False
    if file.import_modified_s and int(Path(f"{file.path}.import").stat().st_mtime) != file.import_modified_s:
        return False
    return all(result.is_file() for result in file.results)
