"""A Godot project's folder: copying it, and putting the add-on into it."""

import shutil
from collections.abc import Collection
from pathlib import Path

from playgoblin.bundled import GODOT_ADDON
from playgoblin.engines.game_files import copy_file, files_of_game, is_lfs_pointer
from playgoblin.errors import GoblinError
from playgoblin.project.godot.edits import encoded, with_first_autoload
from playgoblin.project.godot.files import INSTALLED, PROJECT_FILE
from playgoblin.project.godot.model import read_settings
from playgoblin.protocol.files import write_whole


def install_addon(project: Path) -> None:
    shutil.copytree(GODOT_ADDON, project / INSTALLED, dirs_exist_ok=True, copy_function=shutil.copyfile)
    add_autoload(project, INSTALLED)


def add_autoload(project: Path, writer: str) -> None:
    """First among the autoloads, so that it hears the errors of the others."""
    settings = with_first_autoload(read_settings(project), "PlayGoblin", f"res://{writer}playgoblin.gd")
    write_whole(project / PROJECT_FILE, encoded(settings))


def copy_project(project: Path, target: Path, leave_out: Collection[Path]) -> None:
    """Copies what links lead to, so that nothing written to the copy can reach the original."""
    try:
        target.mkdir(parents=True)
        for name, entry in files_of_game(project, leave_out).items():
            if entry.is_dir():
                (target / name).mkdir()
            else:
                copy_file(Path(entry), target / name)
    except OSError as error:
        raise GoblinError(f"cannot copy {project} to a temporary folder: {str(error)[:300]}") from None


def unfetched_asset(project: Path) -> Path | None:
    """A file that the game uses, and of which Git LFS has left only a pointer."""
    for path in sorted(project.rglob("*")):
        is_used = path.suffix in (".res", ".scn") or path.with_name(f"{path.name}.import").is_file()
        if is_used and is_lfs_pointer(path):
            return path.relative_to(project)
    return None
