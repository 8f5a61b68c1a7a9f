"""Gives one build's copy the import of another, so that only the assets which differ are imported."""

import os
import re
import shutil
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from playgoblin.engines.game_files import copy_file
from playgoblin.engines.godot.game import GodotGame
from playgoblin.project.build_sources import are_same_files
from playgoblin.project.godot.build_sources import SIDECARS
from playgoblin.project.godot.imports import declarations_in, import_records, scripts_that_import
from playgoblin.project.godot.model import SETTINGS, GodotProject

_NOT_THE_IMPORT = ("playgoblin", "mono", "shader_cache", "exported")
_KNOWN_TO_THE_EDITOR = (".gd", ".cs", ".gdextension")
"""It keeps lists of their classes."""
_SECONDS_APART = 2
_IMPORTED_SETTINGS = "imported-settings"


@dataclass(frozen=True)
class SeededImport:
    copy: Path
    model: GodotProject
    seed: GodotGame
    outdated: Collection[str] = ()
    """The files in the seed's source that have come, gone or changed since it was made."""

    def restore_or_make(self, run_import: Callable[[], bool]) -> bool:
        """Returns whether it is whole, as `run_import` does."""
        try:
            is_whole = _seed(self.copy, self.model, self.seed, self.outdated)
        except OSError:
            shutil.rmtree(self.copy / ".godot" / "editor", ignore_errors=True)
            shutil.rmtree(self.copy / ".godot" / "imported", ignore_errors=True)
            is_whole = False
        return is_whole or run_import()


def keep_settings(copy: Path) -> None:
    """Editor plugins add autoloads and settings during an import, which a copy that skips it needs too."""
    copy_file(_in(copy, SETTINGS), copy.with_name(_IMPORTED_SETTINGS))


def _seed(copy: Path, model: GodotProject, seed: GodotGame, outdated: Collection[str]) -> bool:
    """Returns whether that is all the import that the copy needs."""
    ours, theirs = model.files, seed.model.files
    made = {name for name in theirs if not (name in outdated or _in(seed.source, name).exists())}
    differing = {name for name in ours if not _is_same(name, model, seed, outdated)}
    if not differing.isdisjoint(scripts_that_import(model)):  # Every asset may differ.
        return False
    stale = {name.removesuffix(".import") for name in differing}
    # A model's buffers and materials lie beside it, and the editor does not look at them.
    beside = {PurePosixPath(name).parent for name in differing if name.endswith((".bin", ".mtl"))}
    for name in theirs:
        if name in ours and name.endswith(".import") and name.removesuffix(".import") not in stale:
            copy_file(theirs[name], ours[name])
        elif name in made and name not in ours and _is_of_use(name, model):
            _in(copy, name).parent.mkdir(parents=True, exist_ok=True)
            copy_file(theirs[name], _in(copy, name))
    if SETTINGS not in differing:
        copy_file(seed.project.with_name(_IMPORTED_SETTINGS), ours[SETTINGS])
    ignored = shutil.ignore_patterns(*_NOT_THE_IMPORT)
    shutil.copytree(seed.project / ".godot", copy / ".godot", ignore=ignored, dirs_exist_ok=True)
    gone = theirs.keys() - ours.keys() - made
    has_lost_classes = any(name.endswith(_KNOWN_TO_THE_EDITOR) for name in gone)
    if not has_lost_classes and all(_is_read_alike(name, model, seed.model) for name in differing):
        return True
    for record in import_records(copy):
        if record.address in stale or (
            record.importer == "scene" and PurePosixPath(record.address).parent in beside
        ):
            for result in record.results:
                if result.resolve().is_relative_to(copy / ".godot"):
                    result.unlink(missing_ok=True)
    for name in differing & theirs.keys():  # The editor goes by whole seconds.
        os.utime(ours[name], (time := theirs[name].stat().st_mtime - _SECONDS_APART, time))
    return False


def _in(folder: Path, address: str) -> Path:
    return folder / address.removeprefix("res://")


def _is_same(name: str, model: GodotProject, seed: GodotGame, outdated: Collection[str]) -> bool:
    """The seed's import may have rewritten the file in its copy."""
    if name in model.texts:
        return model.texts[name] == seed.model.texts.get(name)
    folders = [seed.project] if name in outdated else [seed.project, seed.source]
    return any(are_same_files(model.files[name], _in(folder, name)) for folder in folders)


def _is_of_use(made: str, model: GodotProject) -> bool:
    """What describes a file that the copy lacks is not."""
    return not made.endswith(SIDECARS) or made.rpartition(".")[0] in model.files


def _own_uids(text: str) -> list[str]:
    return re.findall(r"uid://\w+", text.partition("\n")[0])


def _is_read_alike(name: str, model: GodotProject, other: GodotProject) -> bool:
    """Whether the file differs only in what an import does not read."""
    ours, theirs = model.texts.get(name), other.texts.get(name)
    if ours is None or theirs is None or name == SETTINGS or f"{name}.import" in other.files:
        return False
    if name.endswith(".gd"):
        return declarations_in(ours) == declarations_in(theirs)
    return not name.endswith(_KNOWN_TO_THE_EDITOR) and _own_uids(ours) == _own_uids(theirs)
