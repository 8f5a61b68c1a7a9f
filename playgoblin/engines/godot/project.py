"""A Godot project's folder: copying it, and putting the add-on into it."""

import shutil
from collections.abc import Collection
from pathlib import Path

from playgoblin.bundled import GODOT_ADDON
from playgoblin.errors import GoblinError
from playgoblin.project.godot.edits import encoded, with_first_autoload
from playgoblin.project.godot.files import INSTALLED, PROJECT_FILE
from playgoblin.project.godot.model import read_settings
from playgoblin.protocol.files import write_whole

_LFS_POINTER = b"version https://git-lfs."
# Editors keep files in their folders locked, and Windows then lets nobody read them.
_NOT_THE_GAME = {".git", ".hg", ".svn", ".venv", ".vs", ".vscode", ".idea", ".plastic", "PlayGoblinRuns"}


def install_addon(project: Path) -> None:
    shutil.copytree(GODOT_ADDON, project / INSTALLED, dirs_exist_ok=True, copy_function=shutil.copyfile)
    add_autoload(project, INSTALLED)


def add_autoload(project: Path, writer: str) -> None:
    """First among the autoloads, so that it hears the errors of the others."""
    settings = with_first_autoload(read_settings(project), "PlayGoblin", f"res://{writer}playgoblin.gd")
    write_whole(project / PROJECT_FILE, encoded(settings))


def copy_project(project: Path, target: Path, leave_out: Collection[Path]) -> None:
    """Follows links, so that nothing written to the copy can reach the original."""

    def ignored(folder: str, names: list[str]) -> list[str]:
        return [
            name
            for name in names
            if name in _NOT_THE_GAME
            or (path := Path(folder, name)) in leave_out
            or not (path.is_file() or path.is_dir())
            or (path.is_symlink() and Path(folder).resolve().is_relative_to(path.resolve()))
        ]

    try:
        shutil.copytree(project, target, ignore=ignored)
    except OSError as error:
        raise GoblinError(f"cannot copy {project} to a temporary folder: {str(error)[:300]}") from None
    for path in [target, *target.rglob("*")]:
        path.chmod(path.stat().st_mode | 0o200)  # Perforce keeps files read-only.


def unfetched_asset(project: Path) -> Path | None:
    """A file that the game uses, and of which Git LFS has left only a pointer."""
    for path in sorted(project.rglob("*")):
        is_used = path.suffix in (".res", ".scn") or path.with_name(f"{path.name}.import").is_file()
        if (
            is_used
            and path.is_file()
            and path.stat().st_size < 1024
            and path.read_bytes().startswith(_LFS_POINTER)
        ):
            return path.relative_to(project)
    return None
