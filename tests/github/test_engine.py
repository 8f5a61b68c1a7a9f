"""Which Godot and .NET SDK the Action installs."""

import subprocess
import sys
from pathlib import Path

import pytest

from action import engine


@pytest.fixture(autouse=True)
def _a_runner_with_no_godot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GODOT", raising=False)
    monkeypatch.setattr(engine, "BUILDS", str(tmp_path / "builds"))


def project(folder, features, more=""):
    folder.mkdir(exist_ok=True)
    (folder / "project.godot").write_text(
        f"[application]\nconfig/features=PackedStringArray({features})\n{more}"
    )
    return folder


def c_sharp_project(folder, sdk, framework):
    project(folder, '"4.5", "C#"', '[dotnet]\nproject/assembly_name="My Game"\n')
    (folder / "My Game.csproj").write_text(
        f'<Project Sdk="{sdk}"><TargetFramework>{framework}</TargetFramework>'
    )
    return folder


def test_the_latest_patch_of_the_projects_version_or_of_the_oldest_that_works():
    tags = ("4.5-stable", "4.5.2-stable", "4.5.10-stable", "4.5.11-rc1", "4.6-stable", "4.7.1-stable")
    commit = "-c user.name=a -c user.email=a@example.com commit --allow-empty -m a"
    Path("builds").mkdir()
    for words in ("init", commit, *(f"tag {tag}" for tag in tags)):
        subprocess.run(["git", *words.split()], cwd="builds", capture_output=True, check=True)
    for features, version in (
        ('"4.6"', "4.6.0"),
        ('"4.7", "Mobile"', "4.7.1"),
        ('"4.2"', "4.5.10"),
        ("", "4.5.10"),
    ):
        assert engine.needs(project(Path("game"), features), "") == {"godot": version}


@pytest.mark.parametrize(
    ("sdk", "framework", "expected"),
    [
        ("Godot.NET.Sdk/4.6.1", "net10.0", ("4.6.1", "10.0.x")),
        ("Godot.NET.Sdk/4.7.0-beta.2", "net8.0", ("4.7.0-beta.2", "8.0.x")),
        ("Godot.NET.Sdk/4.2.2", "net6.0", ("4.5.0", "8.0.x")),
    ],
)
def test_c_sharp_names_its_versions(sdk, framework, expected):
    needs = engine.needs(c_sharp_project(Path("game"), sdk, framework), "")
    assert (needs["godot"], needs["dotnet"]) == expected


def test_a_global_json_above_the_game_counts():
    Path("global.json").write_text('{"msbuild-sdks": {"Godot.NET.Sdk": "4.5.1"}}')
    needs = engine.needs(c_sharp_project(Path("game"), "Godot.NET.Sdk", "net8.0"), "")
    assert needs["godot"] == "4.5.1"
    assert needs["global-json"] == "global.json"


def test_nothing_is_installed_unasked_for_another_engine_or_beside_a_godot(monkeypatch):
    assert engine.needs(Path(), "") == {}
    monkeypatch.setenv("GODOT", sys.executable)
    assert engine.needs(game := project(Path("game"), '"4.6"'), "") == {}
    assert engine.needs(game, "4.6.2") == {"godot": "4.6.2"}
