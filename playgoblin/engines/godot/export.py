"""An exported game. A copy of its pack gets the writer, and is played by the Godot of this machine."""

import re
import shutil
import struct
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from playgoblin.engines.godot.binary_settings import (
    PackedSettings,
    as_value,
    decode_settings,
    encode_settings,
    is_on,
    text_of,
)
from playgoblin.engines.godot.game import GodotGame
from playgoblin.engines.godot.importing import export_pack
from playgoblin.engines.godot.locate import OLDEST, runs_isolated, version_of
from playgoblin.engines.godot.mirrors import Mirrors
from playgoblin.engines.godot.pack import Pack, read_pack
from playgoblin.engines.godot.preparing import check_version, if_older
from playgoblin.engines.godot.stand_ins import STAND_INS
from playgoblin.engines.godot.writer import IN_THE_COPY, override_settings, write_writer
from playgoblin.engines.playable import FLAG, Launch
from playgoblin.errors import GoblinError
from playgoblin.project.godot.edits import edited_files, encoded
from playgoblin.project.godot.files import INSTALLED, address_of, project_files
from playgoblin.project.godot.model import RESOURCES, GodotProject, decoded
from playgoblin.project.godot.rerouting import rerouted_calls
from playgoblin.project.godot.ways_out import ways_out
from playgoblin.protocol.files import write_whole

PRESETS = "export_presets.cfg"

_PACK, _SETTINGS = "game.pck", "project.binary"
_AUTOLOAD = "autoload/PlayGoblin"
_NATIVE_CODE = re.compile(r"\.(so|dll|dylib)$|\.framework/|^\.godot/mono/")


@dataclass(frozen=True, kw_only=True)
class ExportedGame(GodotGame):
    """Its mirrors hold little but the pack: Godot would find a file that the pack lacks beside it."""

    def command(self, launch: Launch) -> list[str]:
        program, *rest = super().command(launch)
        return [program, "--main-pack", str(self.project / _PACK), *rest]

    def writer_flags(self, launch: Launch) -> list[str]:
        return [*super().writer_flags(launch), f"{FLAG}-export=true"]


def check_preset(project: Path, preset: str) -> None:
    file = project / PRESETS
    text = file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""
    if preset not in (names := re.findall(r'^name="(.*)"', text, re.M)):
        known = f"it has {', '.join(map(repr, names))}" if names else "add one under Project, Export"
        raise GoblinError(f"{project} has no export preset named {preset!r}; {known}")


def exported(game: GodotGame, preset: str) -> ExportedGame:
    """From the marked copy, so that code is counted as in the project."""
    folder = game.scratch / "export"
    presets = re.sub(rb"(?m)^(encrypt_\w+)=true", rb"\1=false", (game.project / PRESETS).read_bytes())
    with game.mirrors.one(game.marks) as mirror:
        write_whole(mirror / PRESETS, presets)
        export_pack(game.program, mirror, preset, game.scratch / _PACK, isolate=game.can_be_isolated)
        pack = read_pack(game.scratch / _PACK)
        _lay_out(pack, _settings_of(pack), folder, mirror / IN_THE_COPY, {})
    pack.file.unlink()
    # Native code is loaded from disk, never from a pack.
    for path in (*project_files(game.project), *game.project.glob(".godot/mono/temp/bin/**/*.*")):
        if path.is_file() and _NATIVE_CODE.search((inside := path.relative_to(game.project)).as_posix()):
            (copy := folder / inside).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, copy)
    left_out = frozenset(
        address
        for address in (address_of(game.project, path) for path in project_files(game.project))
        if not any(address.removeprefix("res://") + end in pack.entries for end in ("", ".remap", ".import"))
    )
    return replace(
        ExportedGame(**vars(game)), mirrors=Mirrors.of(folder, folder), marks=None, left_out=left_out
    )


def prepare_pack(godot: str, file: Path, scratch: Path, commit: str) -> ExportedGame:
    pack, version, folder = read_pack(file), version_of(godot), scratch / "export"
    settings, made_with = _settings_of(pack), "{}.{}".format(*pack.engine)
    check_version(file, made_with, godot, version)
    is_compiled = any(name.endswith(".gdc") for name in pack.entries)
    if is_compiled and pack.engine < OLDEST:
        raise GoblinError(
            f"{file} has scripts that only Godot {made_with} reads; name its project instead, with --export"
        )
    if "dotnet" in text_of(settings, "_custom_features") or any(
        name.endswith((".gdextension", ".cs")) for name in pack.entries
    ):
        raise GoblinError(f"{file} needs C# or a native extension; name its project instead, with --export")
    files = {f"res://{name}": name for name in pack.entries if not name.startswith(INSTALLED)}
    model = GodotProject(
        {
            address: decoded(pack.read(name))
            for address, name in files.items()
            if name.endswith((".gd", *RESOURCES))
        }
    )
    rerouted = edited_files(model, rerouted_calls(model, STAND_INS))
    write_writer(scratch / "writer", model)
    _lay_out(
        pack,
        settings,
        folder,
        scratch / "writer",
        {files[address]: encoded(text) for address, text in rerouted.items()},
    )
    name = text_of(settings, "application/config/name") or file.stem
    user_folder = text_of(settings, "application/config/custom_user_dir_name") or name
    can_be_isolated = runs_isolated(godot)
    return ExportedGame(
        engine="godot",
        program=godot,
        name=name,
        source=file.parent,
        scratch=scratch,
        version=version,
        commit=commit,
        can_be_isolated=can_be_isolated,
        reaches_only_the_network=True,
        ways_out=ways_out(model, files, lambda address: pack.read(files[address])),
        project=folder,
        model=model,
        mirrors=Mirrors.of(folder, folder),
        has_sources=False,
        custom_user_folder=user_folder if is_on(settings, "application/config/use_custom_user_dir") else "",
        made_with=if_older(made_with, version),
    )


def _settings_of(pack: Pack) -> PackedSettings:
    if _SETTINGS not in pack.entries:
        raise GoblinError(f"{pack.file} holds no project settings, so it is a patch or a mod, and no game")
    try:
        return decode_settings(pack.read(_SETTINGS))
    except struct.error:
        raise GoblinError(f"{pack.file} is not a whole Godot pack; export it again") from None


def _lay_out(
    pack: Pack, settings: PackedSettings, folder: Path, writer: Path, scripts: Mapping[str, bytes]
) -> None:
    features = filter(None, (text_of(settings, "_custom_features"), "template"))
    ours = {
        _AUTOLOAD: as_value(f"*res://{IN_THE_COPY}playgoblin.gd"),
        "_custom_features": as_value(",".join(features)),
    }
    settings = ours | settings | ours  # Autoloads start in the order of their keys.
    settings.pop("application/config/disable_project_settings_override", None)
    changes: dict[str, bytes | None] = {name: None for name in pack.entries if name.startswith(IN_THE_COPY)}
    changes |= {
        IN_THE_COPY + path.relative_to(writer).as_posix(): path.read_bytes() for path in project_files(writer)
    }
    folder.mkdir()
    pack.write(folder / _PACK, {**changes, **scripts, _SETTINGS: encode_settings(settings)})
    override_settings(folder)
