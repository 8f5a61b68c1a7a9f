"""Prints which Godot and .NET SDK the Action has to install for a game, as a step's outputs.

The arguments are the game's folder, and the version that the workflow names, which may be empty.
"""

import os
import re
import sys
from pathlib import Path

from playgoblin.engines.godot.locate import OLDEST, Version, major_minor, version_for
from playgoblin.engines.programs import find_program, output_of
from playgoblin.project.godot.files import PROJECT_FILE
from playgoblin.project.godot.model import FEATURES, read_settings

BUILDS = "https://github.com/godotengine/godot-builds"
LEAST_DOTNET = "8.0"
"""Godot's own tools need it since 4.4, whatever a project was made for."""


def needs(game: Path, named: str) -> dict[str, str]:
    is_project = (game / PROJECT_FILE).is_file()
    if not named and (not is_project or os.environ.get("GODOT") or find_program("godot")):
        return {}
    features = read_settings(game).setting(FEATURES) if is_project else ""
    if '"C#"' not in features:
        return {"godot": named or _godot_for(features)}
    csproj = _text(game / f"{read_settings(game).setting('dotnet/project/assembly_name')}.csproj")
    global_json = _global_json(game)
    sdk = re.search(r'Godot\.NET\.Sdk(?:/|"\s*:\s*")(\d+\.\d+\.\d[\w.-]*)', csproj + _text(global_json))
    framework = re.search(r"<TargetFramework>\s*net(\d+\.\d+)", csproj)
    return {
        "godot": named or (sdk[1] if sdk and _line_of(sdk[1]) >= OLDEST else _godot_for(features)),
        "dotnet": max(LEAST_DOTNET, framework[1] if framework else LEAST_DOTNET, key=float) + ".x",
        "global-json": str(global_json or ""),
        "dotnet-folder": os.environ.get("DOTNET_INSTALL_DIR") or _dotnet_folder(),
    }


def _dotnet_folder() -> str:
    """Returns where .NET goes.

    Empty means setup-dotnet's folder, which a self-hosted runner may not write to.
    """
    if os.environ.get("RUNNER_ENVIRONMENT") != "self-hosted":
        return ""
    return str(Path(os.environ["RUNNER_TOOL_CACHE"], "dotnet"))


def _godot_for(features: str) -> str:
    """Returns the latest patch release of the project's Godot, since a project names none."""
    line = "{}.{}".format(*version_for(features))
    tags = output_of(["git", "ls-remote", "--tags", BUILDS, f"{line}.*-stable"])
    return f"{line}.{max(map(int, re.findall(r'([0-9]+)-stable', tags)), default=0)}"


def _line_of(version: str) -> Version:
    return major_minor(version) or OLDEST


def _global_json(game: Path) -> Path | None:
    """Finds the nearest global.json within the workspace, by its path from there."""
    folder = Path(os.path.relpath(game))
    return next(filter(Path.is_file, (place / "global.json" for place in (folder, *folder.parents))), None)


def _text(path: Path | None) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace") if path and path.is_file() else ""


if __name__ == "__main__":
    for name, value in needs(Path(sys.argv[1]), sys.argv[2]).items():
        print(f"{name}={value}")
