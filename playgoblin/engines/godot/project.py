"""A Godot project's folder: copying it, and putting the add-on into it."""

import os
import re
import shutil
import stat
from collections.abc import Collection
from pathlib import Path

from playgoblin.bundled import GODOT_ADDON
from playgoblin.engines.godot.cache import cache_folder
from playgoblin.engines.godot.listing import Entries, entries_below
from playgoblin.errors import GoblinError
from playgoblin.project.godot.edits import encoded, with_first_autoload
from playgoblin.project.godot.files import INSTALLED, PROJECT_FILE
from playgoblin.project.godot.model import read_settings
from playgoblin.protocol.files import write_whole

_LFS_POINTER = b"version https://git-lfs."
_TOOLS = r"\.(git|hg|svn|plastic|venv|vs|vscode|idea)"
"""Editors keep files in their folders locked, and Windows then lets nobody read them."""
_TESTS = r"playgoblin\.toml|test_.*\.py|.*_test\.py|conftest\.py|__pycache__|\.(pytest|mypy|ruff)_cache"
"""Writing or running a test must not make it another game, which would be imported again."""
_NOT_THE_GAME = re.compile(f"{_TOOLS}|{_TESTS}")


def install_addon(project: Path) -> None:
    shutil.copytree(GODOT_ADDON, project / INSTALLED, dirs_exist_ok=True, copy_function=shutil.copyfile)
    add_autoload(project, INSTALLED)


def add_autoload(project: Path, writer: str) -> None:
    """First among the autoloads, so that it hears the errors of the others."""
    settings = with_first_autoload(read_settings(project), "PlayGoblin", f"res://{writer}playgoblin.gd")
    write_whole(project / PROJECT_FILE, encoded(settings))


def files_of_game(project: Path, leave_out: Collection[Path]) -> Entries:
    """What a copy of the project has. Links are followed, unless they lead round in a circle."""
    left_out = {os.path.normcase(path) for path in (*leave_out, cache_folder().resolve())}

    def is_of_game(entry: os.DirEntry[str]) -> bool:
        if _NOT_THE_GAME.fullmatch(entry.name) or os.path.normcase(entry.path) in left_out:
            return False
        if entry.is_symlink():
            link = Path(entry)
            is_sound = link.is_file() or link.is_dir()
            return is_sound and not link.parent.resolve().is_relative_to(link.resolve())
        return entry.is_file() or (entry.is_dir() and not _is_ours(entry))

    return entries_below(project, is_of_game, follow_links=True)


def copy_project(project: Path, target: Path, leave_out: Collection[Path]) -> None:
    """Copies what links lead to, so that nothing written to the copy can reach the original."""
    try:
        target.mkdir(parents=True)
        for name, entry in files_of_game(project, leave_out).items():
            if entry.is_dir():
                (target / name).mkdir()
            else:
                shutil.copy2(entry, target / name)
                (target / name).chmod(entry.stat().st_mode | stat.S_IWUSR)  # Perforce keeps files read-only.
    except OSError as error:
        raise GoblinError(f"cannot copy {project} to a temporary folder: {str(error)[:300]}") from None


def _is_ours(folder: os.DirEntry[str]) -> bool:
    """Whether it holds reports, tapes or the like."""
    return folder.name.startswith("playgoblin-") or folder.name == "PlayGoblinRuns"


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
