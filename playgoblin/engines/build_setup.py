"""What a repository needs before a night can play the game that it holds."""

import re
from dataclasses import dataclass
from pathlib import Path

from playgoblin.engines.godot.locate import version_for
from playgoblin.errors import GoblinError
from playgoblin.project.godot.files import PROJECT_FILE
from playgoblin.project.godot.model import FEATURES, read_settings
from playgoblin.project.unity import files as unity
from playgoblin.project.unreal import files as unreal


@dataclass(frozen=True)
class BuildSetup:
    engine: str
    """As a person would name it."""
    played: Path
    build: str = ""
    """The command that makes what is played."""
    needs_own_runner: bool = False
    remark: str = ""
    """A sentence for the head of the workflow."""


def setup_of(folder: Path) -> BuildSetup:
    if (folder / PROJECT_FILE).is_file():
        features = read_settings(folder).setting(FEATURES)
        engine = "Godot {}.{}".format(*version_for(features))
        if '"C#"' in features:
            engine += " .NET"
        return BuildSetup(engine, folder, remark=f"Each night takes the version from {PROJECT_FILE}.")
    if unity.is_project(folder):
        return BuildSetup("Unity", folder, needs_own_runner=True)
    if unreal.find_project(folder):
        return BuildSetup("Unreal", folder, needs_own_runner=True)
    package = folder / "package.json"
    if package.is_file() and re.search(rb'"build"\s*:', package.read_bytes()):
        install = "npm ci" if (folder / "package-lock.json").is_file() else "npm install"
        return BuildSetup("browser", folder / "dist", f"{install} && npm run build")
    if (folder / "index.html").is_file():
        return BuildSetup("browser", folder)
    raise GoblinError(f"{folder} holds no Godot, Unity, Unreal or browser project; name the game's folder")
