"""Replays on builds that have changed, and on a game that does not repeat itself."""

import json
import shutil

import pytest

from tests.helpers import GAMES, goblin
from tests.playing import godot, play, settings, verify


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    played = play(
        "keep", tmp_path_factory.mktemp("keep"), "--headless", faults="chest,hole", minutes=3, proof=True
    )
    assert {finding["type"] for finding in played.confirmed()} == {"exception", "out_of_world"}
    return played


def results(found):
    return {result["result"] for result in found.values()}


def test_a_fault_is_found_from_a_spawn_point_that_has_moved(night, tmp_path):
    found = verify(night.out, tmp_path, "chest,hole,moved", code=1)
    assert results(found) == {"still_there"}
    assert all("by steering" in result["reason"] for result in found.values())


@pytest.mark.long
def test_a_fault_that_is_walled_off_is_never_called_fixed(night, tmp_path):
    assert results(verify(night.out, tmp_path, "walled", code=3)) == {"not_reached"}


@pytest.mark.long
def test_a_build_whose_script_does_not_compile_fixes_nothing(night, tmp_path):
    broken = shutil.copytree(json.loads((night.out / "game.json").read_text())["game"], tmp_path / "game")
    (broken / "pause.gd").write_text("class_name Pause\nextends CanvasLayer\nfunc (")
    found = verify(night.out, tmp_path, "", "--game", broken, code=3)
    assert all("does not compile" in result["reason"] for result in found.values())


@pytest.mark.long
def test_a_fix_shows_in_the_next_report_and_so_does_its_return(night, tmp_path):
    first = shutil.copytree(night.out, tmp_path / "first")
    thrown, hole = (night.confirmed(kind)[0]["id"] for kind in ("exception", "out_of_world"))
    mended = ["--report", first, "--godot", godot(), "--config", settings(tmp_path, "hole,moved")]
    assert [goblin("replay", name[:6], *mended).returncode for name in (thrown, hole)] == [0, 1]
    verify(first, tmp_path, "hole", code=1)

    second = play(
        "keep", tmp_path / "second", "--headless", "--since", first, faults="hole,walled", minutes=2
    )
    assert {f["id"]: f["status"] for f in second.report["absent"]} == {thrown: "fixed", hole: "not_seen"}
    assert [(row["scene"], row["amount"] > 150) for row in second.report["lost_ground"]] == [
        ("res://keep.tscn", True)
    ]

    shutil.rmtree(first)
    assert goblin("replay", hole, "--report", second.out, *mended[2:]).returncode == 1
    gate = ["--since", second.out, "--fail-on", "low", "--only-new", "--out", tmp_path / "third", "--json"]
    third = goblin("report", night.out, *gate)
    assert third.returncode == 1
    assert {f["id"]: f["status"] for f in json.loads(third.stdout)["findings"]} == {
        thrown: "back",
        hole: "new",  # It was never fixed, and this is the build on which it was first seen.
    }


@pytest.mark.long
def test_a_fault_of_dice_and_clock_gets_its_true_rate_and_is_not_called_fixed(tmp_path, monkeypatch):
    (tmp_path / "luck").touch()
    monkeypatch.setenv("KEEP_LUCK_FILE", str(tmp_path / "luck"))
    night = play("keep", tmp_path, "--headless", faults="fickle", minutes=3, proof=True)
    (finding,) = night.confirmed()
    replays = [path.read_text() for path in (night.out / "replays").glob("*/events.jsonl")]
    counted = ["queue_free" in text for text in replays if '"role":"confirm"' in text]
    assert (finding["replay"]["happened"], finding["replay"]["tries"]) == (sum(counted), len(counted))
    done = goblin("verify", night.out, "--godot", godot())
    assert "0 fixed" in done.stdout


@pytest.mark.long
def test_neither_other_arguments_nor_other_words_pass_for_a_fix(tmp_path):
    game = shutil.copytree(GAMES / "meadow", tmp_path / "game")
    script = game / "meadow.gd"
    throws = '\tif "--boss" in OS.get_cmdline_user_args():\n\t\tget_node_or_null("Boss").roar()\n'
    script.write_text(
        script.read_text().replace("\tadd_child(hud, true)\n", f"\tadd_child(hud, true)\n{throws}")
    )
    boss = '[[scenario]]\nname = "boss"\nargs = ["--boss"]'
    night = play(game, tmp_path, "--headless", "--scenario", "boss", more=boss, minutes=0.05)
    other = ["--config", settings(tmp_path / "other", "", boss)]
    assert results(verify(night.out, tmp_path, None, *other, code=1)) == {"still_there"}
    script.write_text(script.read_text().replace("roar", "shout"))
    (result,) = verify(night.out, tmp_path, None, code=3).values()
    assert "now throws" in result["reason"]
