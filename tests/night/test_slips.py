"""Everyday slips in a small game, each of which the next night has to report."""

import json
import shutil
import subprocess

import pytest

from tests.helpers import GAMES, goblin
from tests.playing import godot, play, verify

NIGHT = {"runs": 6, "minutes": 0.5}


def slip(game, file, old, new):
    text = (game / file).read_text()
    assert old in text
    (game / file).write_text(text.replace(old, new))


def commit(game, subject):
    names = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for words in (["init", "-q"], ["add", "-A"], [*names, "commit", "-qm", subject]):
        subprocess.run(["git", "-C", game, *words], check=True)


def titles(night):
    return sorted(finding["title"] for finding in night.confirmed())


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    commit(game := shutil.copytree(GAMES / "inn", folder / "game"), "Open the inn")
    return play(game, folder, "--headless", **NIGHT)


@pytest.fixture
def game(first, tmp_path):
    return shutil.copytree(first.out.parent / "game", tmp_path / "game")


def test_a_healthy_game_is_clean_and_the_report_says_what_was_never_met(first):
    assert first.report["findings"] == []
    met = first.report["met"]
    assert (met["screens"], met["scenes"]) == ({"met": 4, "of": 4}, {"met": 0, "of": 1})
    assert met["code"]["of"] - met["code"]["met"] == 4
    assert "% of the code, 0 of 1 scene and 4 of 4 screens" in (first.out / "report.html").read_text(
        encoding="utf-8"
    )
    page = (first.out / "report-files" / "never-met.html").read_text(encoding="utf-8")
    assert "The Vault button was locked." in page
    assert "The scene <code>vault.tscn</code> was never met." in page
    lcov = (first.out / "report-files" / "lcov.info").read_text()
    assert "FNDA:0,_on_vault_pressed" in lcov
    assert "FNDA:6,_on_start_pressed" in lcov


def test_the_sweep_finds_slips_where_the_bot_never_goes_and_verify_sees_them_mended(game, tmp_path):
    slip(game, "vault.gd", '"open"', '"opne"')
    slip(game, "vault.gd", '"knock"', '"knok"')
    slip(game, "vault.gd", "title.tscn", "Title.tscn")
    slip(game, "vault.gd", "$Gold.show()", "$Gold.show()\n\t$Lid.shwo()")
    slip(game, "vault.tscn", 'name="Gold"', 'name="Hoard"')
    slip(game, "hall.gd", "func _on_vault_pressed", "func _on_vault_presed")
    slip(game, "hall.gd", "\thours += 1", '\thours += 1\n\tif hours < 0:\n\t\tload("res://gone.tscn")')
    slip(
        game,
        "cellar.gd",
        "extends Control",
        'extends Control\nfunc _ready():\n\tif false: load("res://gone.tscn")',
    )
    (game / "draft.gd").write_text('extends Node\nvar art = load("res://sketch.png")\n')
    night = play(game, tmp_path, "--headless", minutes=0.2)
    assert titles(night) == [
        "The file res://gone.tscn is missing",
        "The path res://Title.tscn has the wrong letter case",
        "hall.tscn has a broken connection: _on_vault_pressed is not there",
        "vault.gd calls a method that does not exist: shwo",
        "vault.gd names a node that is not there: Gold",
        "vault.gd plays an animation that does not exist: opne",
        "vault.gd reads an input action that does not exist: knok",
    ]
    (unused,) = (finding for finding in night.report["findings"] if not finding["confirmed"])
    assert "sketch.png" in unused["title"]
    slip(game, "vault.gd", '"opne"', '"open"')
    ids = [
        finding["id"]
        for finding in night.confirmed()
        if "opne" in finding["title"] or "knok" in finding["title"]
    ]
    results = verify(night.out, tmp_path, None, *ids, code=1)
    assert {title[-4:]: verified["result"] for title, verified in results.items()} == {
        "opne": "fixed",
        "knok": "still_there",
    }


@pytest.mark.long
def test_what_worked_last_night_and_no_longer_does_is_reported_with_its_commits(first, game, tmp_path):
    slip(game, "hall.gd", "is_cellar_open: bool = true", "is_cellar_open: bool = false")
    slip(game, "hall.gd", "is_knocker_fitted: bool = true", "is_knocker_fitted: bool = false")
    commit(game, "Tidy the hall")
    slip(game, "project.godot", '[Object(InputEventKey,"device":-1,"physical_keycode":66)]', "[]")
    night = play(game, tmp_path, "--headless", "--since", first.out, **NIGHT)
    assert titles(night) == [
        "The action “knock” of hall.gd no longer does anything",
        "The action “ring” of hall.gd no longer does anything",
        "cellar.tscn can no longer be reached",
    ]
    for finding in night.confirmed():
        assert finding["commits"][0] == "Changes that are not committed"
        assert finding["commits"][1].endswith(" Tidy the hall")
    assert night.report["runs"][0]["commit"].endswith("-dirty")
    slip(game, "hall.gd", "is_cellar_open: bool = false", "is_cellar_open: bool = true")
    results = verify(night.out, tmp_path, None, code=1)
    assert [verified["result"] for title, verified in sorted(results.items())] == [
        "still_there",
        "still_there",
        "fixed",
    ]


@pytest.mark.long
def test_a_cut_signal_is_found_by_playing_only_the_change(first, game, tmp_path):
    slip(
        game, "hall.tscn", '[connection signal="timeout" from="Clock" to="." method="_on_clock_timeout"]', ""
    )
    slip(game, "cellar.gd", "\tget_tree()", "\thide()\n\tget_tree()")
    slip(game, "vault.gd", "$Gold.show()", "$Gold.hide()")
    night = play(game, tmp_path, "--headless", "--changed", "HEAD", "--since", first.out, runs=3, minutes=0.3)
    assert titles(night) == ["“_on_clock_timeout” of hall.gd no longer runs"]
    change = night.report["met"]["change"]
    assert (change["lines_run"], change["lines_not_run"]) == (["res://cellar.gd:5"], ["res://vault.gd:9"])
    kept = (json.loads((played.out / "proof" / "last-night.json").read_text()) for played in (first, night))
    assert next(kept) == next(kept)


@pytest.mark.long
def test_a_cut_signal_that_the_bot_never_met_is_confirmed_by_the_files_and_verified(first, game, tmp_path):
    wire = '[connection signal="pressed" from="Vault" to="." method="_on_vault_pressed"]'
    slip(game, "hall.tscn", wire, "")
    flags = ["--headless", "--changed", "last-night", "--since", first.out]
    night = play(game, tmp_path, *flags, runs=1, minutes=0.1)
    assert titles(night) == ["“_on_vault_pressed” of hall.gd no longer runs"]
    assert [verified["result"] for verified in verify(night.out, tmp_path, None, code=1).values()] == [
        "still_there"
    ]
    with (game / "hall.tscn").open("a") as scene:
        scene.write(f"\n{wire}\n")
    assert [verified["result"] for verified in verify(night.out, tmp_path, None, code=0).values()] == [
        "fixed"
    ]


@pytest.mark.long
def test_text_that_outgrew_a_screen_which_the_bot_never_met_is_confirmed_until_it_fits(first, game, tmp_path):
    longer = ", and of silver" * 9
    slip(game, "vault.tscn", "Heaps of gold", f"Heaps of gold{longer}")
    slip(game, "title.tscn", "every traveller", f"every traveller{longer}")
    flags = ["--headless", "--changed", "last-night", "--since", first.out]
    night = play(game, tmp_path, *flags, runs=1, minutes=0.1)
    # Play met the title, and what it saw there is one finding with the sweep's.
    assert {finding["type"]: finding["scene"] for finding in night.confirmed()} == {
        "outgrown_text": "res://vault.tscn",
        "clipped_text": "res://title.tscn",
    }
    assert len(night.confirmed()) == 2
    unmet = night.confirmed("outgrown_text")[0]["id"]
    assert [verified["result"] for verified in verify(night.out, tmp_path, None, unmet, code=1).values()] == [
        "still_there"
    ]
    slip(game, "vault.tscn", 'text = "Heaps', 'autowrap_mode = 2\ntext = "Heaps')
    assert [verified["result"] for verified in verify(night.out, tmp_path, None, unmet, code=0).values()] == [
        "fixed"
    ]


@pytest.mark.long
def test_a_key_renamed_on_one_side_is_found_against_a_commit_and_verified(game, tmp_path):
    slip(game, "vault.gd", "$Gold.show()", '$Gold.show()\n\tprint({"coins": 1}["coins"])')
    commit(game, "Count the gold")
    slip(game, "vault.gd", '{"coins"', '{"riches"')
    night = play(game, tmp_path, "--headless", "--changed", "HEAD", minutes=0.1)
    assert titles(night) == ["vault.gd writes a key that nothing reads: riches"]
    assert [verified["result"] for verified in verify(night.out, tmp_path, None, code=1).values()] == [
        "still_there"
    ]


@pytest.mark.long
def test_a_room_that_was_removed_on_purpose_is_a_note(first, game, tmp_path):
    slip(
        game, "hall.gd", 'get_tree().change_scene_to_file("res://cellar.tscn")', '$Notice.text = "Bricked up"'
    )
    night = play(game, tmp_path, "--headless", "--since", first.out, **NIGHT)
    assert night.report["findings"] == []
    assert night.report["met"]["change"]["retired"] == ["cellar.tscn"]


def test_a_change_from_what_is_no_commit_is_refused(game, tmp_path):
    done = goblin(
        "run", game, "--changed", "nowhere", "--headless", "--godot", godot(), "--out", tmp_path / "out"
    )
    assert done.returncode == 2
    assert "nowhere, which is no commit" in done.stderr


@pytest.mark.long
def test_a_lost_option_and_wrong_text_are_confirmed_and_replay(game, tmp_path):
    slip(game, "options.gd", 'Prefs.kept("music", true)', "true")
    slip(game, "title.tscn", "every traveller", "every traveller" + ", and for a horse" * 8)
    slip(game, "hall.tscn", "The hall is quiet", "Welcome, {guest}")
    night = play(game, tmp_path, minutes=0.5, proof=True)
    assert all(finding["replay"]["clip"] for finding in night.confirmed())
    assert {finding["type"]: finding["replay"]["happened"] for finding in night.confirmed()} == {
        "lost_setting": 3,
        "clipped_text": 3,
        "placeholder_text": 3,
    }


@pytest.mark.long
def test_an_option_that_a_restart_loses_is_confirmed_where_its_neighbour_is_kept(game, tmp_path):
    slip(
        game,
        "prefs.gd",
        "\tvalues.load(FILE)",
        '\tvalues.load(FILE)\n\tvalues.set_value("prefs", "hints", true)',
    )
    night = play(game, tmp_path, "--headless", runs=5, minutes=0.4)
    assert titles(night) == ["The option “Hints” shows its old value after a restart, where others are kept"]


def test_text_is_measured_in_each_language_and_shape_of_window(game, tmp_path):
    (game / "de.po").write_text(
        'msgid ""\nmsgstr "Language: de\\n"\n\nmsgid "Options"\nmsgstr "' + "Einstellungen" * 12 + '"\n'
    )
    (game / "en.po").write_text('msgid ""\nmsgstr "Language: en\\n"\n\nmsgid "Start"\nmsgstr "Start"\n')
    with (game / "project.godot").open("a") as project:
        project.write(
            '[internationalization]\nlocale/translations=PackedStringArray("res://de.po", "res://en.po")\n'
        )
        project.write("[display]\nwindow/handheld/orientation=1\nwindow/size/resizable=false\n")
    slip(
        game,
        "title.tscn",
        "offset_left = 400.0\noffset_top = 100.0",
        "offset_left = 200.0\noffset_top = 100.0",
    )
    night = play(game, tmp_path, "--headless", minutes=0.2)
    assert [title.partition(":")[0] for title in titles(night)] == [
        "A button is cut off in the language de",
        "Text is cut off at 299x648",
    ]
