"""From the GAME that the user names to something that can be played.

Each engine is imported when it comes into question, so that a launch waits only for its own.
"""

from pathlib import Path

from playgoblin.config import Config, find_config, load_config
from playgoblin.engines.godot.locate import NO_GODOT, ask, find_godot
from playgoblin.engines.link import Listener
from playgoblin.engines.programs import find_program
from playgoblin.engines.target import GameTarget, is_address
from playgoblin.errors import EngineMissingError, GoblinError
from playgoblin.project.godot.files import PROJECT_FILE
from playgoblin.project.godot.model import FEATURES, GodotProject, read_settings
from playgoblin.protocol.messages import TellScripts

_PROJECT_SIGNS = (PROJECT_FILE, "*.uproject", "ProjectSettings", "index.html")


def find_target(given: str | Path, program: str | None) -> GameTarget:
    """Finds out which engine's game that is. `program` is the engine itself, if the user has named one."""
    if is_address(given) or not (project := _godot_project(_existing(given))):
        return _other_target(given, program)
    godot = _godot(program, project, read_settings(project).setting(FEATURES))
    ask(godot)  # It answers while the rest is imported.
    from playgoblin.engines.godot.target import GodotProjectTarget

    return GodotProjectTarget(str(project), project, godot)


def _other_target(given: str | Path, program: str | None) -> GameTarget:
    """Any game that is no Godot project."""
    from playgoblin.engines.godot.pack import find_pack, read_pack
    from playgoblin.engines.godot.target import GodotPackTarget
    from playgoblin.engines.unity import game as unity_game
    from playgoblin.engines.unreal.game import UnrealTarget, find_editor
    from playgoblin.engines.web import game as web
    from playgoblin.project.unity import files as unity
    from playgoblin.project.unreal import files as unreal

    if is_address(given):
        web.check_playwright()
        return web.WebTarget(str(given), Path(), str(given))
    path = _existing(given)
    if project := unreal.find_project(path):
        return UnrealTarget(str(project), project.parent, find_editor(project))
    if unity.is_project(path):
        raise GoblinError(
            f"{given} is a Unity project: name a built player, or leave GAME out and press Play in the editor"
        )
    if player := unity.find_player(path):
        unity.check_writer(player)
        return unity_game.UnityTarget.of_program(player)
    if starter := unreal.find_package(path):
        return UnrealTarget.of_program(starter)
    if page := web.find_page(path):
        web.check_playwright()
        return web.WebTarget.of_program(page)
    if pack := find_pack(path):
        version = "{}.{}".format(*read_pack(pack).engine)
        return GodotPackTarget(str(pack), pack.parent, _godot(program, None, version))
    if find_program(str(path)):
        return GameTarget.of_program(path)
    raise GoblinError(
        f"{given} is not a game: it has no {PROJECT_FILE}, .pck, .uproject, index.html or player{_hint(path)}"
    )


def tell_of_scripts(link: Listener) -> None:
    """For a game that somebody else started. A launch leaves its writer the same in a file."""
    from playgoblin.project.godot.script_facts import script_facts

    if link.project and (project := _godot_project(Path(link.project))):
        link.ask(TellScripts(script_facts(GodotProject.read(project))))


def install_writer(given: str | Path) -> tuple[str, Path]:
    """Returns the engine, and the folder that was written."""
    from playgoblin.engines.godot.project import install_addon
    from playgoblin.engines.unity import game as unity_game
    from playgoblin.engines.unreal import installing as unreal_writer
    from playgoblin.project.unity import files as unity
    from playgoblin.project.unreal import files as unreal

    path = _existing(given)
    try:
        if project := _godot_project(path):
            install_addon(project)
            return "godot", project / "addons" / "playgoblin"
        if project := unreal.find_project(path):
            return "unreal", unreal_writer.install(project)
        if unity.is_project(path):
            return "unity", unity_game.install(path)
    except OSError as error:
        raise GoblinError(f"cannot install into {path}: {error}") from None
    raise GoblinError(f"{given} is not a Godot, Unity or Unreal project{_hint(path)}")


def _existing(given: str | Path) -> Path:
    if not Path(given).exists():
        raise GoblinError(f"{given} does not exist")
    return Path(given).resolve()


def _godot(given: str | None, project: Path | None, features: str) -> str:
    if not (program := find_godot(given, project, features)):
        raise EngineMissingError(NO_GODOT)
    return program


def _godot_project(path: Path) -> Path | None:
    folder = path.parent if path.name == PROJECT_FILE else path
    return folder if (folder / PROJECT_FILE).is_file() else None


def _hint(folder: Path) -> str:
    patterns = [depth + sign for depth in ("*/", "*/*/") for sign in _PROJECT_SIGNS]
    below = min((path.parent for pattern in patterns for path in folder.glob(pattern)), default=None)
    return f"; did you mean {below}?" if below else ""


def open_project(
    game: str, program: str | None, config: Path | None, export: str | None = None
) -> tuple[GameTarget, Config]:
    """The game and its settings, each checked before anything is played."""
    from playgoblin.analysis.findings.intended import check_rules

    target, settings = find_project(game, program, config, export)
    check_rules(settings)
    return target, settings


def find_project(
    game: str, program: str | None, config: Path | None, export: str | None = None
) -> tuple[GameTarget, Config]:
    """The game and its settings, without loading the checks, which a test may never run."""
    target = find_target(game, program)
    target = target.exported(export) if export else target
    settings = load_config(find_config(config, target.folder))
    if settings.variable_rules:
        target.names().check(settings)
    return target, settings
