"""Readies a copy of a Godot project, and builds the command that plays it."""

import subprocess
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from playgoblin.engines.box.isolation import can_isolate
from playgoblin.engines.box.save_clock import date_save
from playgoblin.engines.git import commit_of
from playgoblin.engines.godot.calls import reroute_calls
from playgoblin.engines.godot.editor import IMPORT_SECONDS
from playgoblin.engines.godot.importing import import_assets
from playgoblin.engines.godot.kept_imports import kept_import
from playgoblin.engines.godot.locate import OLDEST, major_minor, version_of
from playgoblin.engines.godot.marks import mark_scripts
from playgoblin.engines.godot.mirrors import Mirrors
from playgoblin.engines.godot.project import copy_project, unfetched_asset
from playgoblin.engines.godot.shader_cache import shared_shaders
from playgoblin.engines.godot.writer import AS_INSTALLED, asks_for_the_bot, hide_writer_in, leave_flags
from playgoblin.engines.playable import FLAG, Launch, Playable
from playgoblin.errors import GoblinError
from playgoblin.project.godot.files import captures_mouse, project_files, read_settings, setting
from playgoblin.project.godot.letter_case import correct_letter_case
from playgoblin.project.godot.levels import find_levels
from playgoblin.project.godot.ways_out import ways_out_of_project
from playgoblin.protocol.run import TAPE_FPS

_MARKED = "marked"


@dataclass(frozen=True, kw_only=True)
class GodotGame(Playable):
    project: Path
    """An imported copy of the source, with the writer in it."""
    mirrors: Mirrors
    marks: Path | None = None
    """Holds the marked scripts, which take the place of the copy's own."""
    reads_sound_positions: bool = False
    asks_for_the_bot: bool = True
    has_sources: bool = True
    left_out: frozenset[str] = frozenset()
    """The project's files that its export lacks."""
    custom_user_folder: str = ""
    made_with: str = ""
    """The version of Godot that saved the project, if that is older than this one."""

    @contextmanager
    def readied(self, launch: Launch) -> Iterator[Playable]:
        is_marked = self.code is not None and not launch.is_timed
        with ExitStack() as stack:
            if launch.display != "none" and not launch.is_timed:
                stack.enter_context(shared_shaders(self.scratch / "shaders", launch.home, self.save_folder))
            mirror = stack.enter_context(self.mirrors.one(self.marks if is_marked else None))
            leave_flags(mirror, self.writer_flags(launch))
            if launch.save:
                date_save(Path(str(launch.flags["save"])), launch.save)
            yield replace(self, project=mirror, code=self.code if is_marked else None)

    def places(self) -> dict[str, str]:
        return {f"{self.project.as_posix()}/": "res://"} | AS_INSTALLED

    def command(self, launch: Launch) -> list[str]:
        engine = ["--path", str(self.project), "--fixed-fps", str(TAPE_FPS)]
        if not launch.sound:
            engine += ["--audio-driver", "Dummy"]
        if launch.scene:
            engine += ["--scene", launch.scene]
        if launch.display == "none":
            engine.append("--headless")
        else:
            engine += ["--windowed", "--disable-vsync"]
        if launch.display == "virtual":
            engine += ["--display-driver", "x11"]
        return [self.program, *engine, "--", *launch.args]

    def writer_flags(self, launch: Launch) -> list[str]:
        more = {
            "copy": True,
            "draw": "pictures" if "draw" not in launch.flags else "",
            "own-display": launch.display == "virtual",
            "sound-positions": self.reads_sound_positions,
            "unasked": not self.asks_for_the_bot,
            "made-with": self.made_with,
        }
        ours = [f"{FLAG}-{name}={value}" for name, value in more.items() if value]
        return super().writer_flags(launch) + ours

    def save_folder(self, home: Path) -> Path | None:
        data = home / "Library" / "Application Support"
        data = data if data.is_dir() else home
        if not self.custom_user_folder:
            return next(data.glob("[Gg]odot/app_userdata/*/"), None)
        folder = data / self.custom_user_folder
        return folder if folder.is_dir() and folder.resolve().is_relative_to(home) else None

    def captures_mouse(self) -> bool:
        return captures_mouse(self.source)


def prepare(godot: str, project: Path, scratch: Path, leave_out: Collection[Path]) -> GodotGame:
    version, settings = version_of(godot), read_settings(project)
    if setting(settings, "config_version") in ("3", "4"):
        raise GoblinError(f"{project} is a Godot 3 project; convert it to Godot 4 first")
    check_version(project, setting(settings, "config/features"), godot, version)
    if not setting(settings, "run/main_scene"):
        raise GoblinError(f"{project} has no main scene; set one in Project Settings, Application, Run")
    copy = scratch / "game"
    copy_project(project, copy, leave_out)
    if pointer := unfetched_asset(copy):
        raise GoblinError(f"{project / pointer} is only a Git LFS pointer; run `git lfs pull`")
    correct_letter_case(copy)
    can_be_isolated = can_isolate(godot, "--headless", "--version")
    kept = kept_import(copy, version)
    if "mono" in version:
        _build_c_sharp(copy, settings)
    kept.restore_or_make(lambda: import_assets(godot, copy, project, isolate=can_be_isolated))
    code = mark_scripts(copy, scratch / _MARKED)
    levels, ways_out = find_levels(copy, code), ways_out_of_project(copy)
    is_asked = asks_for_the_bot(copy)
    hide_writer_in(copy)
    reroute_calls(copy, scratch / _MARKED)
    scripts = (path for path in project_files(copy) if path.suffix in (".gd", ".cs"))
    text = "\n".join(path.read_text(encoding="utf-8", errors="replace") for path in scripts)
    return GodotGame(
        engine="godot",
        program=godot,
        name=(name := setting(settings, "config/name") or project.name),
        source=project,
        scratch=scratch,
        version=version,
        commit=commit_of(project, leave_out),
        can_be_isolated=can_be_isolated,
        code=code,
        marks=scratch / _MARKED,
        levels=levels,
        project=copy,
        mirrors=Mirrors.of(copy, project, text),
        reads_sound_positions="get_playback_position" in text,
        reaches_only_the_network=True,
        ways_out=ways_out,
        asks_for_the_bot=is_asked,
        custom_user_folder=(setting(settings, "config/custom_user_dir_name") or name)
        * (setting(settings, "config/use_custom_user_dir") == "true"),
        made_with=if_older(setting(settings, "config/features"), version),
    )


def _build_c_sharp(copy: Path, settings: str) -> None:
    """A fresh checkout has no assembly, and the editor's may be older than the source."""
    name = f"{setting(settings, 'project/assembly_name')}.csproj"
    if not (copy / name).is_file():
        return
    try:
        done = subprocess.run(
            ["dotnet", "build", str(copy / name), "--nologo", "--verbosity", "quiet"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=IMPORT_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GoblinError(f"cannot build {name} with the .NET SDK's `dotnet`: {error}") from None
    if done.returncode:
        raise GoblinError(f"{name} does not build:\n{(done.stdout + done.stderr).strip()[-1500:]}")


def check_version(game: Path, features: str, godot: str, version: str) -> None:
    if (have := major_minor(version)) is None:
        raise GoblinError(f"{godot} does not answer --version as Godot does")
    if have < OLDEST:
        raise GoblinError(f"{godot} is Godot {version}, and PlayGoblin needs 4.5 or newer")
    if (wanted := major_minor(features)) and wanted > have:
        raise GoblinError(
            f"{game} needs Godot {wanted[0]}.{wanted[1]}, and {godot} is {version}; use --godot"
        )
    if '"C#"' in features and "mono" not in version:
        raise GoblinError(f"{game} uses C#, which needs the .NET build of Godot; name it with --godot")


def if_older(features: str, version: str) -> str:
    made, have = major_minor(features), major_minor(version)
    return f"{made[0]}.{made[1]}" if made and have and made < have else ""
