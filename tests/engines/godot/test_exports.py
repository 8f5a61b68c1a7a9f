"""Exports, played for real."""

import shutil
import subprocess

import pytest

from tests.engines.godot.test_pack import signed, windows_program
from tests.helpers import GAMES, goblin
from tests.playing import godot, play, verify

BUGS = ("get_line", "Out of bounds", "res://Art/badge.tres")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    game = shutil.copytree(GAMES / "shipped", tmp_path_factory.mktemp("shipped") / "game")
    # Stands in for a disk that ignores letter case: Godot can load from it, and does not export it.
    (shutil.copytree(game / "art", game / "Art") / ".gdignore").touch()
    return game


def said(night):
    return " ".join(finding["title"] + finding["detail"] for finding in night.confirmed())


def test_the_project_is_clean(project, tmp_path):
    night = play(project, tmp_path, "--headless", minutes=0.5)
    assert night.report["findings"] == []
    assert night.report["met"]["code"]["met"] == night.report["met"]["code"]["of"]


@pytest.mark.long
def test_its_export_has_three_bugs_and_is_verified_as_an_export(project, tmp_path):
    night = play(project, tmp_path, "--headless", "--export", "Careless", minutes=0.5)
    assert [bug for bug in BUGS if bug not in said(night)] == []
    (left_out,) = night.confirmed("broken_reference")
    assert left_out["title"] == "The export leaves out res://story.txt"
    assert night.report["met"]["code"]["met"] > 0
    assert not (project / ".godot").exists()
    (result,) = verify(night.out, tmp_path, None, left_out["id"], "--headless", code=1).values()
    assert result["result"] == "still_there"


@pytest.mark.parametrize("scripts", [2, pytest.param(0, marks=pytest.mark.long)], ids=["compiled", "as text"])
def test_a_program_with_its_pack_inside(project, tmp_path, scripts):
    copy, pack = shutil.copytree(project, tmp_path / "copy"), tmp_path / "made.pck"
    presets = copy / "export_presets.cfg"
    presets.write_text(presets.read_text().replace("script_export_mode=2", f"script_export_mode={scripts}"))
    export = [godot(), "--headless", "--path", copy, "--export-pack", "Careless", pack]
    subprocess.run(export, capture_output=True, check=True)
    data = pack.read_bytes()
    if scripts:  # In Godot 4.7's format, and signed.
        whole = windows_program(signed(data[:4] + (4).to_bytes(4, "little") + data[8:]))
    else:
        whole = b"MZ" * 50 + data + len(data).to_bytes(8, "little") + b"GDPC"
    (program := tmp_path / "Shipped.exe").write_bytes(whole)
    night = play(program, tmp_path, "--headless", minutes=0.5)
    assert [bug for bug in BUGS if bug not in said(night)] == []
    refused = goblin("verify", night.out, "--game", project, "--godot", godot())
    assert refused.returncode == 2
    assert "about an export" in refused.stderr


def test_an_unknown_preset_is_refused_with_those_that_there_are(project, tmp_path):
    done = goblin("run", project, "--export", "Web", "--godot", godot(), "--out", tmp_path)
    assert done.returncode == 2
    assert "no export preset named 'Web'; it has 'Careless'" in done.stderr
