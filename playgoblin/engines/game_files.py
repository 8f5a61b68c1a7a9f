"""Which files in a game's folder are the game's, and copying them."""

import os
import re
import shutil
import stat
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from playgoblin.engines.cache import cache_folder
from playgoblin.engines.listing import Entries, entries_below

Files = dict[str, Path]
"""Where each file of a build is to be had, by its path within the build. Of folders, only the empty ones."""

_LFS_POINTER, _LFS_POINTER_BYTES = b"version https://git-lfs.", 1024
_TOOLS = r"\.(git|hg|svn|plastic|venv|vs|vscode|idea)"
"""Editors keep files in their folders locked, and Windows then lets nobody read them."""
_TESTS = r"playgoblin\.toml|test_.*\.py|.*_test\.py|conftest\.py|__pycache__|\.(pytest|mypy|ruff)_cache"
"""Writing or running a test must not make it another game, which would be imported again."""
_NOT_THE_GAME = re.compile(f"{_TOOLS}|{_TESTS}")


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


def own_files(folder: Path, leave_out: Collection[Path]) -> Files:
    """What an old build is made of: the game's files, without any report."""
    from playgoblin.analysis.findings.stored import FINDINGS  # A launch does not wait for the analysis.

    entries = files_of_game(folder, leave_out)
    reports = tuple(name.removesuffix(FINDINGS) for name in entries if name.endswith(f"/{FINDINGS}"))
    filled = {str(PurePosixPath(name).parent) for name in entries}
    return {
        name: Path(entry)
        for name, entry in entries.items()
        if name not in filled and not name.startswith(reports)
    }


def copy_file(original: Path, copy: Path) -> None:
    """With its time and its mode, but never read-only, as Perforce keeps files."""
    shutil.copy2(original, copy)
    copy.chmod(copy.stat().st_mode | stat.S_IWUSR)


def is_lfs_pointer(path: Path) -> bool:
    is_small = path.is_file() and path.stat().st_size < _LFS_POINTER_BYTES
    return is_small and path.read_bytes().startswith(_LFS_POINTER)


def _is_ours(folder: os.DirEntry[str]) -> bool:
    """Whether it holds reports, tapes or the like."""
    return folder.name.startswith("playgoblin-") or folder.name == "PlayGoblinRuns"
