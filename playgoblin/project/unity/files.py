"""Finds a Unity project or built player, and reads what a player's data folder says of it."""

from pathlib import Path

from playgoblin.errors import GoblinError
from playgoblin.project.app_bundle import bundled_programs


def is_project(folder: Path) -> bool:
    return (folder / "ProjectSettings" / "ProjectVersion.txt").is_file()


def find_player(given: Path) -> Path | None:
    """`given` is the program or its macOS bundle, or the folder that holds either."""
    places = [given] if given.is_file() else [*sorted(given.glob("*")), *bundled_programs(given)]
    return next((path for path in places if path.is_file() and data_folder(path).is_dir()), None)


def check_writer(player: Path) -> None:
    assemblies = data_folder(player) / "ScriptingAssemblies.json"
    if assemblies.is_file() and b"PlayGoblin" not in assemblies.read_bytes():
        raise GoblinError(f"{player} was built without the writer: `goblin install` it, and build again")


def data_folder(program: Path) -> Path:
    if program.parent.name == "MacOS":
        return program.parents[1] / "Resources" / "Data"
    # Any other dot is part of the name, as in "Hero v1.2".
    name = program.stem if program.suffix.lower() in (".exe", ".x86_64") else program.name
    return program.with_name(f"{name}_Data")


def names_of(data: Path) -> list[str]:
    """The company and the product. Without both, a key would take in other programs' settings."""
    info = data / "app.info"
    names = info.read_text("utf-8", "replace").splitlines()[:2] if info.is_file() else []
    if len(names) < 2 or not all(name.strip(" ./\\") for name in names):
        raise GoblinError(f"cannot tell where the game saves: {info} names no company and product")
    return names
