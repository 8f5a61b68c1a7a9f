"""From the GAME that the user names to something that can be played."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from playgoblin.analysis.findings.intended import check_rules
from playgoblin.config import Config, find_config, load_config
from playgoblin.engines import unreal
from playgoblin.engines.box.isolation import can_isolate
from playgoblin.engines.box.scratch import scratch_folder
from playgoblin.engines.git import commit_of
from playgoblin.engines.godot import game as godot
from playgoblin.engines.godot.export import check_preset, exported, prepare_pack
from playgoblin.engines.godot.locate import NO_GODOT, find_godot
from playgoblin.engines.godot.pack import find_pack, read_pack
from playgoblin.engines.godot.project import install_addon
from playgoblin.engines.playable import Playable
from playgoblin.engines.programs import find_program
from playgoblin.engines.unity import game as unity
from playgoblin.engines.web import game as web
from playgoblin.errors import GoblinError
from playgoblin.project.godot.files import PROJECT_FILE, read_settings, setting

_PROJECT_SIGNS = (PROJECT_FILE, "*.uproject", "ProjectSettings", "index.html")


@dataclass(frozen=True)
class Target:
    engine: str
    """Empty for a program of an engine that is not known here."""
    address: str
    """What names it again."""
    folder: Path
    program: str
    preset: str = ""
    """The Godot project is played as this export of it."""

    @property
    def is_pack(self) -> bool:
        return self.engine == "godot" and Path(self.address) != self.folder

    @property
    def opening(self) -> str:
        is_project = self.engine == "godot" and not self.is_pack
        verb = "Exporting a copy of" if self.preset else "Importing a copy of" if is_project else "Opening"
        return f"{verb} {Path(self.address).name}..."

    def exported(self, preset: str) -> "Target":
        if self.engine != "godot" or self.is_pack:
            raise GoblinError("--export needs a Godot project")
        check_preset(self.folder, preset)
        return replace(self, preset=preset)

    @contextmanager
    def opened(self, leave_out: Collection[Path] = ()) -> Iterator[Playable]:
        with scratch_folder() as scratch:
            yield self._open(scratch, [path.resolve() for path in (*leave_out, scratch)])

    def _open(self, scratch: Path, leave_out: Collection[Path]) -> Playable:
        path = Path(self.address)
        if self.is_pack:
            return prepare_pack(self.program, path, scratch, commit_of(self.folder, leave_out))
        if self.engine == "godot":
            game = godot.prepare(self.program, self.folder, scratch, leave_out)
            return exported(game, self.preset) if self.preset else game
        facts: dict[str, Any] = {"program": self.program, "source": self.folder, "scratch": scratch}
        facts |= {
            "engine": self.engine or "unknown",
            "name": path.name if path.parent.name == "MacOS" else path.stem,
            "commit": commit_of(self.folder, leave_out),
        }
        # A page may fetch its scripts from other hosts, so the browser's writer keeps it in by itself.
        facts["can_be_isolated"] = self.engine != "web" and can_isolate()
        facts["reaches_only_the_network"] = self.engine == "web" and not web.is_address(self.address)
        if self.engine == "unreal":
            return unreal.UnrealGame(project=path if path.suffix == ".uproject" else None, **facts)
        kinds: dict[str, type[Playable]] = {"unity": unity.UnityGame, "web": web.WebGame}
        return kinds.get(self.engine, Playable)(**facts)


def find_target(given: str | Path, godot_program: str | None) -> Target:
    if web.is_address(given):
        web.check_playwright()
        return Target("web", str(given), Path(), str(given))
    path = _existing(given)
    if project := _godot_project(path):
        features = setting(read_settings(project), "config/features")
        return Target("godot", str(project), project, _godot(godot_program, project, features))
    if project := unreal.find_project(path):
        return Target("unreal", str(project), project.parent, unreal.find_editor(project))
    if unity.is_project(path):
        raise GoblinError(
            f"{given} is a Unity project: name a built player, or leave GAME out and press Play in the editor"
        )
    if player := unity.find_player(path):
        unity.check_writer(player)
        return _built("unity", player)
    if starter := unreal.find_package(path):
        return _built("unreal", starter)
    if page := web.find_page(path):
        web.check_playwright()
        return _built("web", page)
    if pack := find_pack(path):
        program = _godot(godot_program, None, "{}.{}".format(*read_pack(pack).engine))
        return Target("godot", str(pack), pack.parent, program)
    if find_program(str(path)):
        return _built("", path)
    raise GoblinError(
        f"{given} is not a game: it has no {PROJECT_FILE}, .pck, .uproject, index.html or player{_hint(path)}"
    )


def install_writer(given: str | Path) -> tuple[str, Path]:
    """Returns the engine, and the folder that was written."""
    path = _existing(given)
    try:
        if project := _godot_project(path):
            install_addon(project)
            return "godot", project / "addons" / "playgoblin"
        if project := unreal.find_project(path):
            return "unreal", unreal.install(project)
        if unity.is_project(path):
            return "unity", unity.install(path)
    except OSError as error:
        raise GoblinError(f"cannot install into {path}: {error}") from None
    raise GoblinError(f"{given} is not a Godot, Unity or Unreal project{_hint(path)}")


def _existing(given: str | Path) -> Path:
    if not Path(given).exists():
        raise GoblinError(f"{given} does not exist")
    return Path(given).resolve()


def _godot(given: str | None, project: Path | None, features: str) -> str:
    if not (program := find_godot(given, project, features)):
        raise GoblinError(NO_GODOT)
    return program


def _godot_project(path: Path) -> Path | None:
    folder = path.parent if path.name == PROJECT_FILE else path
    return folder if (folder / PROJECT_FILE).is_file() else None


def _built(engine: str, program: Path) -> Target:
    folder = program.parents[3] if program.parent.name == "MacOS" else program.parent
    return Target(engine, str(program), folder, str(program))


def _hint(folder: Path) -> str:
    patterns = [depth + sign for depth in ("*/", "*/*/") for sign in _PROJECT_SIGNS]
    below = min((path.parent for pattern in patterns for path in folder.glob(pattern)), default=None)
    return f"; did you mean {below}?" if below else ""


def open_project(
    game: str, godot_program: str | None, config: Path | None, export: str | None = None
) -> tuple[Target, Config]:
    """The game and its settings, each checked before anything is played."""
    target = find_target(game, godot_program)
    target = target.exported(export) if export else target
    check_rules(settings := load_config(find_config(config, target.folder)))
    return target, settings
