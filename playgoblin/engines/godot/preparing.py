"""Makes the copy of a Godot project that is played: imported, marked, and with the writer in it."""

import subprocess
from collections.abc import Collection
from functools import partial
from pathlib import Path

from playgoblin.engines.godot.editor import IMPORT_SECONDS
from playgoblin.engines.godot.game import GodotGame
from playgoblin.engines.godot.importing import import_assets
from playgoblin.engines.godot.kept_copies import EarlierCopy
from playgoblin.engines.godot.kept_imports import kept_import
from playgoblin.engines.godot.locate import OLDEST, major_minor, runs_isolated, version_of
from playgoblin.engines.godot.marks import file_for_marks, marks_before
from playgoblin.engines.godot.mirrors import Mirrors
from playgoblin.engines.godot.project import copy_project, unfetched_asset
from playgoblin.engines.godot.seeding import SeededImport, keep_settings
from playgoblin.engines.godot.stand_ins import STAND_INS
from playgoblin.engines.godot.writer import hide_writer_in
from playgoblin.errors import GoblinError
from playgoblin.project.godot import needs
from playgoblin.project.godot.edits import edited_files, write_files
from playgoblin.project.godot.files import address_of, hash_of_sources
from playgoblin.project.godot.letter_case import with_true_letter_case
from playgoblin.project.godot.levels import find_levels
from playgoblin.project.godot.model import FEATURES, GodotProject, read_settings
from playgoblin.project.godot.outline import outline_of
from playgoblin.project.godot.rerouting import rerouted_calls
from playgoblin.project.godot.resources import TextResource
from playgoblin.project.godot.ways_out import ways_out
from playgoblin.protocol.code import Code

_MARKED = "marked"


def prepare(
    godot: str,
    project: Path,
    scratch: Path,
    leave_out: Collection[Path],
    seed: GodotGame | None = None,
    earlier: EarlierCopy | None = None,
) -> GodotGame:
    """Makes it in `scratch`. Its import starts from `seed`, another build, or from an `earlier` copy."""
    version, settings = version_of(godot), read_settings(project)
    _check_project(project, settings, godot, version)
    copy = scratch / "game"
    copy_project(project, copy, leave_out)
    if pointer := unfetched_asset(copy):
        raise GoblinError(f"{project / pointer} is only a Git LFS pointer; run `git lfs pull`")
    model = GodotProject.read(copy)
    corrected = with_true_letter_case(model, model.texts)
    write_files(copy, {name: text for name, text in corrected.items() if text != model.texts[name]})
    can_be_isolated = runs_isolated(godot)
    kept = SeededImport(copy, model, seed) if seed else kept_import(copy, version, model)
    if "mono" in version:
        _build_c_sharp(copy, settings)
    run_import = partial(import_assets, godot, copy, project, model, isolate=can_be_isolated)
    if not seed and earlier and (seeded := _seeded_by(earlier, copy, model)):
        run_import = partial(seeded.restore_or_make, run_import)
    is_whole = kept.restore_or_make(run_import)
    model.note_import(copy)
    keep_settings(copy)
    code = _change_scripts(model, copy, scratch / _MARKED)
    name = settings.setting("application/config/name") or project.name
    return GodotGame(
        engine="godot",
        program=godot,
        name=name,
        source=project,
        scratch=scratch,
        version=version,
        can_be_isolated=can_be_isolated,
        code=code,
        marks=scratch / _MARKED,
        levels=find_levels(model, code),
        project=copy,
        model=model,
        is_fully_imported=is_whole,
        mirrors=Mirrors.of(copy, project, partial(needs.in_code, model)),
        reads_sound_positions=needs.reads_sound_positions(model),
        may_capture_mouse=needs.captures_mouse(model),
        reaches_only_the_network=True,
        ways_out=ways_out(model, model.files, lambda address: model.files[address].read_bytes()),
        asks_for_the_bot=needs.asks_for_the_bot(model),
        custom_user_folder=_custom_user_folder(settings, name),
        made_with=if_older(settings.setting(FEATURES), version),
    )


def _seeded_by(earlier: EarlierCopy, copy: Path, model: GodotProject) -> SeededImport | None:
    """None once a file is gone, since its import would go on standing in for it."""
    project = earlier.game.source
    paths = [path for path in map(Path, earlier.changed) if path.is_relative_to(project)]
    outdated = {address_of(project, path) for path in paths if not path.is_relative_to(project / ".godot")}
    if any(name in earlier.game.model.files and name not in model.files for name in outdated):
        return None
    return SeededImport(copy, model, earlier.game, outdated)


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
