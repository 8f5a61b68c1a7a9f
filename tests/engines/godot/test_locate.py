import os
import sys

import pytest

from playgoblin.engines.godot.locate import find_godot

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-ins for Godot are shell scripts")


@pytest.fixture
def install(tmp_path, monkeypatch):
    for name in ("GODOT", "SCOOP"):
        monkeypatch.delenv(name, raising=False)
    for name, folder in (
        ("HOME", ""),
        ("PATH", "bin"),
        ("ProgramFiles(x86)", "x86"),
        ("LOCALAPPDATA", "Local"),
    ):
        monkeypatch.setenv(name, str(tmp_path / folder))

    def installed(place, version="4.6.1.stable"):
        (program := tmp_path / place).parent.mkdir(parents=True, exist_ok=True)
        program.write_text(f"#!/bin/sh\necho {version}\n")
        program.chmod(0o755)
        return str(program)

    return installed


@pytest.mark.parametrize(
    ("system", "place"),
    [
        ("linux", ".local/share/Steam/steamapps/common/Godot Engine/godot.x11.opt.tools.64"),
        ("linux", ".local/share/flatpak/app/org.godotengine.Godot/current/active/files/bin/godot-bin"),
        ("linux", "Downloads/Godot_v4.6.1-stable_linux.x86_64"),
        ("darwin", "Applications/Godot_mono.app/Contents/MacOS/Godot"),
        ("win32", "x86/Steam/steamapps/common/Godot Engine/godot.windows.opt.tools.64.exe"),
        ("win32", "scoop/apps/godot/current/godot.exe"),
        (
            "win32",
            "Local/Microsoft/WinGet/Packages/GodotEngine.GodotEngine_Source/Godot_v4.6.1-stable_win64.exe",
        ),
        ("win32", "Downloads/Godot_v4.6.1-stable_win64.exe/Godot_v4.6.1-stable_win64.exe"),
    ],
)
def test_it_is_found_where_installers_put_it(install, monkeypatch, system, place):
    monkeypatch.setattr("playgoblin.engines.godot.locate.sys", type(sys)("sys"))
    monkeypatch.setattr("playgoblin.engines.godot.locate.sys.platform", system, raising=False)
    assert find_godot(None) is None
    assert install(place) == find_godot(None)


def test_a_path_from_here_is_not_looked_for_on_the_path(install, tmp_path, monkeypatch):
    on_the_path, here = install("bin/godot"), install("godot")
    monkeypatch.chdir(tmp_path)
    assert find_godot("./godot") == find_godot("~/godot") == here
    assert find_godot("godot") == on_the_path


@pytest.mark.skipif(sys.platform != "linux", reason="it lays out Linux's folders")
def test_the_one_that_suits_the_project_is_chosen(install):
    versions = ("4.3.stable", "4.5.stable", "4.6.stable", "4.7.stable.mono")
    old, near, newer, mono = (install(f"Downloads/Godot_v{version}", version) for version in versions)
    install("bin/godot", "3.5.stable")
    wanted = {'"4.3"': near, '"4.6"': newer, '"4.5", "C#"': mono, '"4.9"': mono}
    assert {features: find_godot(None, None, features) for features in wanted} == wanted
    assert find_godot(old) == old


@pytest.mark.parametrize(("place", "is_taken"), [("tools/godot-editor", True), ("game/godot-editor", False)])
def test_the_editor_that_last_opened_the_project_unless_the_project_brings_it(
    install, tmp_path, place, is_taken
):
    (metadata := tmp_path / "game" / ".godot" / "editor").mkdir(parents=True)
    program = install(place)
    (metadata / "project_metadata.cfg").write_text(
        f'[editor_metadata]\r\n\r\nexecutable_path="{program}"\r\n'
    )
    assert find_godot(None, tmp_path / "game") == (program if is_taken else None)
