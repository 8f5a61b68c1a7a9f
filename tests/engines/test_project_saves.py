"""Saves under res://: what a launch is given, and what it leaves."""

import shutil

import pytest

from playgoblin.engines.box.save_clock import CLOCK_NOTE
from playgoblin.engines.godot.project_saves import STORED_FOLDER, ProjectSaves
from playgoblin.errors import GoblinError
from playgoblin.project.godot.model import GodotProject
from tests.playing import play, verify, with_autoload

GAME = {
    "project.godot": "config_version=5",
    "main.gd": 'extends Node\nconst AXE = preload("res://axe.tres")\nfunc save(): ResourceSaver.save(self)\n',
    "main.tscn": '[gd_scene format=3]\n[ext_resource type="Resource" path="res://sword.tres" id="1"]\n',
    "sword.tres": "",
    "axe.tres": "",
    "slot.tres": "",
    "icon.png": "",
    "icon.png.import": "",
    "data/profile.json": "{}",
    ".godot/playgoblin/flags.json": "[]",
}
NO_DATA = [
    *("main.gd", "new.gd", "Main.GD", "main.tscn", "main.gd.remap", "sword.tres", "axe.tres", "icon.png"),
    *("project.godot", "override.cfg", "project.binary", "native.gdextension", "data/.gdignore"),
    *(".godot/playgoblin/flags.json", "addons/playgoblin/scripts.json", "data", "main.gd/inside.json"),
]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_text() for p in folder.rglob("*") if p.is_file()}


def saves_of(tmp_path, more=None):
    original = write(tmp_path / "game", GAME | (more or {}))
    return ProjectSaves(GodotProject.read(original), original, shutil.copytree(original, tmp_path / "mirror"))


@pytest.mark.parametrize("name", NO_DATA)
def test_a_stored_save_cannot_change_the_game(tmp_path, name):
    saves = saves_of(tmp_path)
    saves.put_in(write(tmp_path / "save", {CLOCK_NOTE: "1", f"{STORED_FOLDER}/{name}": "changed"}))
    assert contents(saves.mirror) == GAME


@pytest.mark.parametrize("name", ["data/profile.json", "saves/1.sav", "slot.tres", "saves/world.tscn"])
def test_what_one_launch_saves_the_next_is_given(tmp_path, name):
    first, second = saves_of(tmp_path / "first"), saves_of(tmp_path / "second")
    write(first.mirror, {name: "gold=3", "main.gd": "marked", "axe.tres": ""})
    written = {stored: path.read_text() for stored, path in first.written().items()}
    assert written == {f"{STORED_FOLDER}/{name}": "gold=3"}
    second.put_in(write(tmp_path / "save", written | {CLOCK_NOTE: "1"}))
    assert contents(second.mirror) == GAME | {name: "gold=3"}


def test_a_listed_save_has_a_folder_for_res(tmp_path):
    saves = saves_of(tmp_path, {"options.gd": 'const FILE = "user://options.cfg"'})
    saves.put_in(save := write(tmp_path / "save", {"res/saves/1.sav": "gold=3", "options.cfg": ""}))
    assert (saves.mirror / "saves/1.sav").read_text() == "gold=3"
    assert not (saves.mirror / "options.cfg").exists()
    assert not (save / "res").exists()


@pytest.mark.parametrize(
    ("code", "is_put_in"), [("# Or in user://, one day.", True), ('const FILE = "user://saves/1.sav"', False)]
)
def test_a_game_with_no_use_for_user_needs_no_such_folder(tmp_path, code, is_put_in):
    saves = saves_of(tmp_path, {"options.gd": code})
    saves.put_in(write(tmp_path / "save", {"saves/1.sav": "gold=3"}))
    assert (saves.mirror / "saves/1.sav").exists() == is_put_in


def test_a_folder_res_of_a_stored_run_stays_in_user(tmp_path):
    saves = saves_of(tmp_path)
    saves.put_in(save := write(tmp_path / "save", {CLOCK_NOTE: "1", "res/1.sav": ""}))
    assert contents(saves.mirror) == GAME
    assert (save / "res/1.sav").exists()


def test_a_listed_save_with_a_changed_script_is_refused(tmp_path):
    with pytest.raises(GoblinError, match=r"take res/main\.gd out of the save"):
        saves_of(tmp_path).put_in(write(tmp_path / "save", {"res/main.gd": "changed"}))


def test_a_file_that_launches_share_is_not_written_through(tmp_path):
    saves = saves_of(tmp_path)
    (saves.mirror / "data/profile.json").unlink()
    (saves.mirror / "data/profile.json").hardlink_to(saves.original / "data/profile.json")
    saves.put_in(write(tmp_path / "save", {"res/data/profile.json": "changed"}))
    assert contents(saves.original) == GAME


@pytest.mark.long
def test_a_night_continues_from_a_save_under_res_and_proves_what_it_finds(tmp_path):
    script = """extends Node
func _ready() -> void:
\tif not DirAccess.get_directories_at("user://").has(".playgoblin-res"):
\t\tif FileAccess.file_exists("res://slot.sav"):
\t\t\tpush_error("Cannot continue")
\tFileAccess.open("res://slot.sav", FileAccess.WRITE).store_string("gold=3")
"""
    game = with_autoload("nights/one-screen", tmp_path, script)
    night = play(game, tmp_path, "--headless", "--jobs", 1, runs=5, minutes=0.05, proof=True)
    (finding,) = night.confirmed()
    assert finding["title"] == "Cannot continue"
    assert not (game / "slot.sav").exists()
    shutil.rmtree(night.out / "runs")
    assert (
        verify(night.out, tmp_path, None, "--headless", code=1)["Cannot continue"]["result"] == "still_there"
    )
