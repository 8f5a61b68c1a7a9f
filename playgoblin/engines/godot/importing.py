"""Has the editor import or export a project's copy. Refuses a game whose assets need an absent program."""

import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from playgoblin.engines.box.home import throwaway_home
from playgoblin.engines.box.isolation import isolated
from playgoblin.engines.godot.editor import run_editor
from playgoblin.engines.programs import find_program
from playgoblin.errors import GoblinError
from playgoblin.project.godot.files import PROJECT_FILE
from playgoblin.project.godot.imports import first_loaded, import_records
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.resources import TextResource

_BLENDER = "filesystem/import/blender"
_NO_EDITOR_SETTINGS = '[gd_resource type="EditorSettings" format=3]\n\n[resource]\n'
_GODOTS_IMPORTERS = re.compile(
    r"(\w+_)?texture|font_data_\w+|scene|animation_library|wavefront_obj|wav|oggvorbisstr|mp3"
    r"|image|bitmap|svg|texture_atlas|csv_translation|glsl"
)


def import_assets(godot: str, copy: Path, project: Path, model: GodotProject, *, isolate: bool) -> bool:
    """Returns whether the editor ended well. It runs tool scripts, so it is boxed like a game."""
    command = [godot, "--headless", "--path", str(copy), "--import"]
    command = isolated(command) if isolate else command
    env = throwaway_home(copy.with_name("editor"))
    has_blender = _carry_editor_settings(env)
    if not has_blender and any(copy.rglob("*.blend")):
        # Otherwise Godot asks where Blender is, and imports nothing at all.
        with (copy / PROJECT_FILE).open("a", encoding="utf-8") as settings:
            settings.write("\n[filesystem]\nimport/blender/enabled=false\n")
    # A first import runs editor plugins before their own files are known, and some then drop their settings.
    has_plugins = "res://addons/" in model.settings.setting("editor_plugins/enabled")
    passes = 2 if has_plugins and not (copy / ".godot").is_dir() else 1
    done = [run_editor(command, project, env) for _ in range(passes)]
    if done[-1].returncode and first_loaded(model, _left_undone(copy)):
        done.append(run_editor(command, project, env))  # It goes on from where it stopped.
        if done[-1].returncode and (undone := first_loaded(model, _left_undone(copy))):
            raise GoblinError(
                f"Godot crashed or froze while it imported {project}, and did not get to "
                f"{_inside(undone[0])}, which {_inside(undone[1]).name} uses. "
                "That file or another may be damaged: open the project in the editor to see which."
            )
    if not (found := first_loaded(model, _unimported(copy, model))):
        return done[-1].returncode == 0
    asset, user = found
    if asset.endswith(".blend") and not has_blender:
        cause = "Put `blender` on the path, or name it in Godot's editor settings."
    else:
        cause = "Its importer may need a program that is missing or too old."
        cause += _complaint("".join(attempt.stdout for attempt in done), asset)
    raise GoblinError(
        f"Godot could not import {project / _inside(asset)}, which {_inside(user).name} uses. {cause}"
    )


def export_pack(godot: str, copy: Path, preset: str, pack: Path, *, isolate: bool) -> None:
    command = [godot, "--headless", "--path", str(copy), "--export-pack", preset, str(pack)]
    _carry_editor_settings(env := throwaway_home(copy.with_name("editor")))
    said = run_editor(isolated(command) if isolate else command, copy, env).stdout
    if not pack.is_file():
        reasons = "".join(f"\n  {line.strip()[:300]}" for line in said.strip().splitlines()[-6:])
        raise GoblinError(f"Godot did not export the preset {preset!r}:{reasons}")


def _carry_editor_settings(env: Mapping[str, str]) -> bool:
    """They say where Blender and the programs of import plugins are. Returns whether Blender is known."""
    settings = {path.name: _text(path) for path in _editor_folder(os.environ).glob("editor_settings-4*.tres")}
    newest_first = (TextResource(name, settings[name]) for name in sorted(settings, reverse=True))
    named = (each.setting(f"resource/{_BLENDER}/blender_path") for each in newest_first)
    blender = next(filter(None, map(find_program, (*named, "blender"))), None)
    # With a port, the import would go to the Blender of an editor that is open.
    added = (
        f'\n{_BLENDER}/rpc_port = 0\n{_BLENDER}/blender_path = "{Path(blender).as_posix()}"\n'
        if blender
        else ""
    )
    folder = _editor_folder(env)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in (settings or {"editor_settings-4.tres": _NO_EDITOR_SETTINGS}).items():
        (folder / name).write_text(text + added, encoding="utf-8")
    return blender is not None


def _editor_folder(env: Mapping[str, str]) -> Path:
    if sys.platform == "win32":
        return Path(env.get("APPDATA", ""), "Godot")
    if sys.platform == "darwin":
        return Path(env.get("HOME", ""), "Library", "Application Support", "Godot")
    return Path(env.get("XDG_CONFIG_HOME") or Path(env.get("HOME", ""), ".config"), "godot")


def _unimported(copy: Path, model: GodotProject) -> set[str]:
    """What Godot fails to import by itself is a fault of the game, and not listed."""
    failed = {address for address in model.files if address.endswith(".blend")}
    for record in import_records(copy):
        if record.address.endswith(".blend"):
            if any(map(Path.is_file, record.results)):
                failed.discard(record.address)
        elif not record.is_valid and not _GODOTS_IMPORTERS.fullmatch(record.importer):
            failed.add(record.address)
    return failed


def _left_undone(copy: Path) -> set[str]:
    """The assets whose imported files are not there."""
    records = import_records(copy)
    return {
        record.address for record in records if record.results and not any(map(Path.is_file, record.results))
    }


def _complaint(output: str, address: str) -> str:
    """The importer's own words, which come between Godot's last error and this one."""
    before, failed, _ = output.partition(f"ERROR: Error importing '{address}'")
    lines = re.findall(r"^.*error.*", re.split(r" at: .*", before)[-1], re.M | re.I)
    return "".join(f"\n  {line.strip()[:300]}" for line in lines[-3:]) if failed else ""


def _inside(address: str) -> Path:
    return Path(address.removeprefix("res://"))


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")
