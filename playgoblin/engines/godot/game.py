"""Readies a copy of a Godot project, and builds the command that plays it."""

import subprocess
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from playgoblin.engines.box.isolation import can_isolate
from playgoblin.engines.box.save_clock import date_save
from playgoblin.engines.box.saves import saves_in
from playgoblin.engines.git import commit_of
from playgoblin.engines.godot.editor import IMPORT_SECONDS
from playgoblin.engines.godot.importing import import_assets
from playgoblin.engines.godot.kept_imports import kept_import
from playgoblin.engines.godot.locate import OLDEST, major_minor, version_of
from playgoblin.engines.godot.marks import file_for_marks, marks_before
from playgoblin.engines.godot.mirrors import Mirrors
from playgoblin.engines.godot.project import copy_project, unfetched_asset
from playgoblin.engines.godot.project_saves import ProjectSaves
from playgoblin.engines.godot.shader_cache import shared_shaders
from playgoblin.engines.godot.stand_ins import STAND_INS
from playgoblin.engines.godot.writer import AS_INSTALLED, hide_writer_in, leave_flags
from playgoblin.engines.playable import FLAG, Launch, Playable
from playgoblin.errors import GoblinError
from playgoblin.project.godot import needs
from playgoblin.project.godot.edits import edited_files, write_files
from playgoblin.project.godot.files import hash_of_sources
from playgoblin.project.godot.letter_case import with_true_letter_case
from playgoblin.project.godot.levels import find_levels
from playgoblin.project.godot.meaning.statements import meanings_in
from playgoblin.project.godot.model import FEATURES, GodotProject, read_settings
from playgoblin.project.godot.outline import first_blocks, outline_of
from playgoblin.project.godot.rerouting import rerouted_calls
from playgoblin.project.godot.resources import TextResource
from playgoblin.project.godot.rule_names import HolderClasses
from playgoblin.project.godot.ways_out import ways_out
from playgoblin.project.meaning import Meanings
from playgoblin.protocol.code import Code
from playgoblin.protocol.run import TAPE_FPS
from playgoblin.variables.triggers import TriggerWords

_MARKED = "marked"


@dataclass(frozen=True, kw_only=True)
class GodotGame(Playable):
    project: Path
    """An imported copy of the source, with the writer in it."""
    model: GodotProject
    """What the project's files say, without the copy's changes."""
    mirrors: Mirrors
    marks: Path | None = None
    """Holds the marked scripts, which take the place of the copy's own."""
    reads_sound_positions: bool = False
    may_capture_mouse: bool = True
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
                save = Path(str(launch.flags["save"]))
                ProjectSaves(self.model, self.mirrors.copy, mirror).put_in(save)
                date_save(save, launch.save)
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

    def saved_files(self, home: Path) -> dict[str, Path]:
        in_project = ProjectSaves(self.model, self.mirrors.copy, self.project).written()
        folder = self.save_folder(home)
        return in_project | (saves_in(folder) if folder else {})

    def save_folder(self, home: Path) -> Path | None:
        data = home / "Library" / "Application Support"
        data = data if data.is_dir() else home
        if not self.custom_user_folder:
            return next(data.glob("[Gg]odot/app_userdata/*/"), None)
        folder = data / self.custom_user_folder
        return folder if folder.is_dir() and folder.resolve().is_relative_to(home) else None

    def meanings(self) -> Meanings:
        return meanings_in(self.model)

    def blocks_of(self, call: TriggerWords) -> list[int]:
        return first_blocks(HolderClasses(self.model).functions(call), self.code) if self.code else []

    def captures_mouse(self) -> bool:
        return self.may_capture_mouse


def prepare(godot: str, project: Path, scratch: Path, leave_out: Collection[Path]) -> GodotGame:
    version, settings = version_of(godot), read_settings(project)
    _check_project(project, settings, godot, version)
    copy = scratch / "game"
    copy_project(project, copy, leave_out)
    if pointer := unfetched_asset(copy):
        raise GoblinError(f"{project / pointer} is only a Git LFS pointer; run `git lfs pull`")
    model = GodotProject.read(copy)
    corrected = with_true_letter_case(model, model.texts)
    write_files(copy, {name: text for name, text in corrected.items() if text != model.texts[name]})
    can_be_isolated = can_isolate(godot, "--headless", "--version")
    kept = kept_import(copy, version)
    if "mono" in version:
        _build_c_sharp(copy, settings)
    kept.restore_or_make(lambda: import_assets(godot, copy, project, model, isolate=can_be_isolated))
    model.note_import(copy)
    code = _change_scripts(model, copy, scratch / _MARKED)
    name = settings.setting("application/config/name") or project.name
    return GodotGame(
        engine="godot",
        program=godot,
        name=name,
        source=project,
        scratch=scratch,
        version=version,
        commit=commit_of(project, leave_out),
        can_be_isolated=can_be_isolated,
        code=code,
        marks=scratch / _MARKED,
        levels=find_levels(model, code),
        project=copy,
        model=model,
        mirrors=Mirrors.of(copy, project, partial(needs.in_code, model)),
        reads_sound_positions=needs.reads_sound_positions(model),
        may_capture_mouse=needs.captures_mouse(model),
        reaches_only_the_network=True,
        ways_out=ways_out(model, model.files, lambda address: model.files[address].read_bytes()),
        asks_for_the_bot=needs.asks_for_the_bot(model),
        custom_user_folder=_custom_user_folder(settings, name),
        made_with=if_older(settings.setting(FEATURES), version),
    )


def _check_project(project: Path, settings: TextResource, godot: str, version: str) -> None:
    if settings.setting("config_version") in ("3", "4"):
        raise GoblinError(f"{project} is a Godot 3 project; convert it to Godot 4 first")
    check_version(project, settings.setting(FEATURES), godot, version)
    if not settings.setting("application/run/main_scene"):
        raise GoblinError(f"{project} has no main scene; set one in Project Settings, Application, Run")


def _change_scripts(model: GodotProject, copy: Path, marked: Path) -> Code:
    """Gives the copy the writer and its stand-ins. Scripts that have marks besides go into `marked`."""
    code, blocks = outline_of(model, hash_of_sources(copy))
    calls, marks = rerouted_calls(model, STAND_INS), marks_before(blocks)
    hide_writer_in(copy, model)
    write_files(copy, with_true_letter_case(model, edited_files(model, calls)))
    write_files(marked, with_true_letter_case(model, edited_files(model, marks, calls)))
    write_files(marked, file_for_marks(len(blocks)))
    return code


def _custom_user_folder(settings: TextResource, name: str) -> str:
    """Empty where the game keeps its saves in Godot's own folder."""
    if settings.setting("application/config/use_custom_user_dir") != "true":
        return ""
    return settings.setting("application/config/custom_user_dir_name") or name


def _build_c_sharp(copy: Path, settings: TextResource) -> None:
    """A fresh checkout has no assembly, and the editor's may be older than the source."""
    name = f"{settings.setting('dotnet/project/assembly_name')}.csproj"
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
