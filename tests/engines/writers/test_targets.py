"""Telling what kind of game a path is, and the commands that start it. No engine is run."""

import json
import os
import plistlib
import re
import time
from pathlib import Path

import pytest

from playgoblin.engines.playable import Launch
from playgoblin.engines.targets import find_target, install_writer
from playgoblin.errors import GoblinError
from tests.helpers import goblin


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch(0o755)
    return folder


def command(path, home, **launch):
    with find_target(path, None).opened() as game:
        whole = Launch(**{"display": "none", "flags": {}, "home": home} | launch)
        with game.readied(whole) as ready:
            return ready.command(whole)


@pytest.mark.parametrize(
    ("engine", "program", "others"),
    [
        ("unity", "My Game.exe", ["UnityCrashHandler64.exe", "UnityPlayer.dll", "My Game_Data/app.info"]),
        ("unity", "Game.x86_64", ["Game.pdb", "Game_Data/app.info"]),
        ("unity", "Hero v1.2.exe", ["Hero v1.2_Data/app.info"]),
        ("unity", "Hero v1.2", ["Hero v1.2_Data/app.info"]),
        ("unity", "Game.app/Contents/MacOS/Game", ["Game.app/Contents/Resources/Data/app.info"]),
        (
            "unity",
            "Hero v1.2.app/Contents/MacOS/Hero v1.2",
            ["Hero v1.2.app/Contents/Resources/Data/app.info"],
        ),
        ("unreal", "Game.exe", ["Engine/x", "Game/Binaries/Win64/Game.exe"]),
        ("unreal", "Game.sh", ["Engine/x", "Game/Binaries/Linux/Game"]),
        ("unreal", "Game.app/Contents/MacOS/Game", ["Game.app/Contents/UE/x"]),
        (
            "unreal",
            "Hero v1.2.app/Contents/MacOS/Hero v1.2",
            ["Hero v1.2.app/Contents/UE/x", "A tool.app/Contents/MacOS/Tool"],
        ),
    ],
)
def test_a_build_is_known_by_its_folder_and_by_what_is_remembered(tmp_path, engine, program, others):
    make(tmp_path, program, *others)
    target = find_target(tmp_path, None)
    assert (target.engine, target.program, target.folder) == (engine, str(tmp_path / program), tmp_path)
    assert find_target(tmp_path / program.split("/")[0], None) == target
    assert find_target(target.address, None) == target


@pytest.mark.parametrize("sign", ["Resources/Data/app.info", "UE/x"])
def test_a_bundles_program_is_the_one_that_it_names(tmp_path, sign):
    contents = make(tmp_path / "Hero.app" / "Contents", sign, "MacOS/.DS_Store", "MacOS/Helper", "MacOS/Hero")
    assert find_target(tmp_path, None).program == str(contents / "MacOS" / "Helper")
    (contents / "Info.plist").write_bytes(plistlib.dumps({"CFBundleExecutable": "Hero"}))
    assert find_target(tmp_path, None).program == str(contents / "MacOS" / "Hero")


def test_a_unity_build_without_the_writer_is_refused_at_once(tmp_path):
    make(tmp_path, "Game.x86_64", "Game_Data/ScriptingAssemblies.json")
    with pytest.raises(GoblinError, match="built without the writer"):
        find_target(tmp_path, None)


def test_a_unity_save_goes_where_the_player_looks(tmp_path):
    make(tmp_path, "Game.x86_64", "Game_Data/app.info", "save/slot1")
    (tmp_path / "Game_Data" / "app.info").write_text("Studio\nMy Game")
    assert "-nographics" in command(tmp_path, tmp_path / "home", save=tmp_path / "save")
    assert (tmp_path / "home" / "unity3d" / "Studio" / "My Game" / "slot1").is_file()


def test_install_into_a_unity_project(tmp_path):
    make(tmp_path, "ProjectSettings/ProjectVersion.txt")
    assert "press Play" in goblin("run", tmp_path).stderr
    assert json.loads(goblin("install", tmp_path, "--json").stdout)["engine"] == "unity"
    assert (tmp_path / "Packages" / "com.playgoblin.writer" / "Runtime" / "Host.cs.meta").is_file()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_uproject_is_played_by_the_editor_once_it_has_the_writer(tmp_path, monkeypatch, encoding):
    project = make(tmp_path, "bin/Editor") / "My Game.uproject"
    project.write_text('{"EngineAssociation": "5.5"}', encoding=encoding)
    with pytest.raises(GoblinError, match="does not have the writer"):
        find_target(tmp_path, None)
    assert goblin("install", tmp_path).returncode == 0
    with pytest.raises(GoblinError, match="UnrealEditor was not found"):
        find_target(tmp_path, None)
    monkeypatch.setenv("UNREAL_EDITOR", str(tmp_path / "bin" / "Editor"))
    words = command(project, tmp_path, scene="/Game/Two")
    assert words[:4] == [str(tmp_path / "bin" / "Editor"), str(project), "/Game/Two", "-game"]


@pytest.mark.parametrize(
    ("encoding", "newline", "indent"),
    [("utf-8", "\n", "  "), ("utf-8-sig", "\r\n", "\t"), ("utf-16", "\r\n", "\t")],
)
@pytest.mark.parametrize("plugins", [[], [{"Name": "PlayGoblin", "Enabled": False}]])
def test_install_enables_the_plugin_and_changes_nothing_else(tmp_path, encoding, newline, indent, plugins):
    def saved(*plugins):
        descriptor = {"FileVersion": 3, "Description": "Größe", "Plugins": [{"Name": "Water"}, *plugins]}
        return (
            json.dumps(descriptor, indent=indent, ensure_ascii=False).replace("\n", newline).encode(encoding)
        )

    (project := tmp_path / "Game.uproject").write_bytes(saved(*plugins))
    for _ in range(2):
        _, plugin = install_writer(tmp_path)
        assert project.read_bytes() == saved({"Name": "PlayGoblin", "Enabled": True})
    assert json.loads((plugin / "PlayGoblin.uplugin").read_text())["EnabledByDefault"] is False


@pytest.mark.parametrize("text", ['{"FileVersion": 3,}', '{"Plugins": 1}', "[]"])
def test_install_leaves_a_uproject_that_it_cannot_read(tmp_path, text):
    (project := tmp_path / "Game.uproject").write_text(text)
    with pytest.raises(GoblinError, match=r'add {"Name": "PlayGoblin", "Enabled": true} to its "Plugins"'):
        install_writer(tmp_path)
    assert project.read_text() == text


def test_install_leaves_a_uproject_that_is_not_checked_out(tmp_path, monkeypatch):
    (project := tmp_path / "Game.uproject").write_text('{"FileVersion": 3}')
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # To root, no file is read-only.
    with pytest.raises(GoblinError, match="read-only: check it out"):
        install_writer(tmp_path)
    assert project.read_text() == '{"FileVersion": 3}'


def test_a_uproject_that_would_not_load_the_writer_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("UNREAL_EDITOR", str(make(tmp_path, "Editor") / "Editor"))
    (project := tmp_path / "Game.uproject").write_text('{"FileVersion": 3}')
    _, plugin = install_writer(tmp_path)
    project.write_text('{"FileVersion": 3}')
    with pytest.raises(GoblinError, match="does not enable the writer"):
        find_target(tmp_path, None)
    (plugin / "PlayGoblin.uplugin").write_text('{"FileVersion": 3}')  # On by default, as in 0.2.0.
    assert find_target(tmp_path, None).engine == "unreal"


def test_unreals_command_line_has_no_flag_that_the_engine_could_take_for_its_own(tmp_path):
    make(tmp_path, "Game.sh", "Engine/x", "Game/Binaries/Linux/Game")
    flags = {"port": 4321, "language": "de", "out": "/größe/a=b"}
    words = command(tmp_path, tmp_path, flags=flags, args=["-Port=9000"])
    assert re.findall(r"(?i)(?:port|fps|language)=\w+", " ".join(words)) == ["Port=9000"]
    assert words[-2:] == ["--playgoblin", "-Port=9000"]
    with find_target(tmp_path, None).opened() as game:
        invitation = Path(game.environment(tmp_path)["PLAYGOBLIN_INVITATION"])
    assert json.loads(invitation.read_text()).items() > {"port": "4321", "out": "/größe/a=b"}.items()
    assert invitation.stat().st_mtime > time.time() + 3600


@pytest.mark.parametrize("flag", ["-NoPlayGoblinMenus", "-PlayGoblinSeed=3", "--playgoblin-network=open"])
def test_a_writers_flag_among_the_games_arguments_keeps_ours_on_the_command_line(tmp_path, flag):
    make(tmp_path, "Game.sh", "Engine/x", "Game/Binaries/Linux/Game")
    assert command(tmp_path, tmp_path, flags={"port": 4321}, args=[flag])[-2:] == [
        "--playgoblin-port=4321",
        flag,
    ]


def test_an_unreal_game_is_kept_from_steam_unless_it_may_go_out(tmp_path):
    make(tmp_path, "Game.sh", "Engine/x", "Game/Binaries/Linux/Game")
    assert {"-nosteam", "-httpproxy=blocked..invalid:1"} < set(command(tmp_path, tmp_path))
    assert "-nosteam" in command(tmp_path, tmp_path, network="isolated")
    assert "-nosteam" not in command(tmp_path, tmp_path, network="open")


def test_a_folder_that_is_no_game_points_at_the_one_below(tmp_path):
    make(tmp_path, "src/Game/Game.uproject")
    with pytest.raises(GoblinError, match=r"not a game.*did you mean .*src/Game\?"):
        find_target(tmp_path, None)
