"""Saves that a game keeps among its own files, under `res://`.

A stored save may come from anyone, so it can add and replace only data: never a script, a scene, the
project's settings or the writer.
"""

import filecmp
import os
import shutil
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from playgoblin.engines.box.save_clock import CLOCK_NOTE
from playgoblin.engines.box.saves import plain_files
from playgoblin.errors import GoblinError
from playgoblin.project.godot import needs
from playgoblin.project.godot.files import PROJECT_FILE
from playgoblin.project.godot.model import GodotProject

USERS_FOLDER = "res"
"""In a save that the settings list, the folder whose files belong under `res://`."""
STORED_FOLDER = ".playgoblin-res"
"""The same in a run's copy of a save, where no folder of `user://` can be taken for it."""
WRITTEN_AT_S = 1_000_000_000
"""Long before any launch. The writer dates such a file by the game's calendar, alike in every replay."""

_SCRIPTS = (".gd", ".gdc", ".gde", ".cs", ".csproj", ".gdshader", ".gdshaderinc")
_LIBRARIES = (".gdextension", ".dll", ".so", ".dylib", ".pck")
_REDIRECTIONS = (".remap", ".import", ".uid")
_SETTINGS = (PROJECT_FILE, "project.binary", "override.cfg")
_SCENES = (".tscn", ".scn", ".escn")
_SAVED_RESOURCES = (".tres", ".res")


@dataclass(frozen=True)
class ProjectSaves:
    model: GodotProject
    original: Path
    """The game as every launch finds it."""
    mirror: Path
    """The game of one launch."""

    def put_in(self, save: Path) -> None:
        """Gives the launch its share of the run's copy of a save."""
        if not (save / CLOCK_NOTE).exists():  # No launch has had it yet, so it is as the user made it.
            self._sort(save)
        for name, file in plain_files(save / STORED_FOLDER).items():
            if self._is_data(name):
                (target := self.mirror / name).parent.mkdir(parents=True, exist_ok=True)
                target.unlink(missing_ok=True)  # It may be a link to the file of all launches.
                shutil.copyfile(file, target)
                os.utime(target, (WRITTEN_AT_S, WRITTEN_AT_S))

    def written(self) -> dict[str, Path]:
        """The data that the launch has added or changed, by its paths in a stored save."""
        return {
            f"{STORED_FOLDER}/{name}": file
            for name, file in plain_files(self.mirror, hidden=False).items()
            if not self._is_unchanged(name, file) and self._is_data(name)
        }

    def _sort(self, save: Path) -> None:
        """Sets apart what belongs under `res://`. For a game that has no use for `user://`, that is all."""
        stored = save / STORED_FOLDER
        if stored.exists():
            return
        if (save / USERS_FOLDER).is_dir():
            (save / USERS_FOLDER).rename(stored)
            for name, file in plain_files(stored, hidden=False).items():
                if not self._is_unchanged(name, file) and not self._is_data(name):
                    raise GoblinError(
                        f"a save may hold only data, and res://{name} would change the game itself; "
                        f"take {USERS_FOLDER}/{name} out of the save"
                    )
        elif needs.has_no_use_for_the_users_folder(self.model):
            for name, file in plain_files(save, hidden=False).items():
                (stored / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, stored / name)

    def _is_unchanged(self, name: str, file: Path) -> bool:
        return (self.original / name).is_file() and filecmp.cmp(self.original / name, file)

    def _is_data(self, name: str) -> bool:
        """Whether a file at that path would leave the game's code, scenes, assets and settings alone."""
        # Windows has other spellings of a name, such as PROJEC~1.GOD, which resolving undoes.
        mirror, target = self.mirror.resolve(), (self.mirror / name).resolve()
        if not target.is_relative_to(mirror) or target.is_dir() or any(map(Path.is_file, target.parents)):
            return False
        inside = target.relative_to(mirror).as_posix()
        path = PurePosixPath(inside.casefold())
        if path.parts[0] == "addons" or any(part.startswith(".") or ":" in part for part in path.parts):
            return False
        if path.name in _SETTINGS or path.suffix in (*_SCRIPTS, *_LIBRARIES, *_REDIRECTIONS):
            return False
        original = self.original / inside
        if path.suffix in _SAVED_RESOURCES and original.exists():
            return needs.may_save_over(self.model, f"res://{inside}")
        if path.suffix in _SCENES:
            return not original.exists()
        return not original.with_name(f"{original.name}.import").exists()
