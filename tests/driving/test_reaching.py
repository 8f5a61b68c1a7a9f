"""`game.reach`, in the toy program and in the shop."""

import shutil

import pytest

import playgoblin
from playgoblin import read_run
from playgoblin.driving.launching import open_game
from playgoblin.errors import GoblinError, StepError
from tests.helpers import GAMES
from tests.playing import path_of
from tests.toy_program.commands import build, night_of

BY_TAPE = "the game began anew, with a tape that leads there"


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    return night_of("", tmp_path_factory.mktemp("night"), minutes=1)


def reached(program, out, **options):
    with playgoblin.launch(program, seed=3, out=out) as game:
        effect = game.reach("cellar", **options)
        assert game.scene == "cellar"
        assert game.steps == ["reach cellar"]
    return effect, read_run(game.folder)


def test_the_archives_tape_leads_there_and_the_run_replays(night, tmp_path):
    effect, run = reached(build(tmp_path / "game"), tmp_path / "runs", report=night.out)
    assert BY_TAPE in effect.others
    (replay,) = night_of("", tmp_path, "--tape", run.folder).runs
    assert path_of(replay) == path_of(run)


def test_where_the_tape_is_stale_the_pilot_explores_and_always_alike(night, tmp_path):
    program, report = build(tmp_path / "game"), shutil.copytree(night.out, tmp_path / "report")
    for tape in report.glob("playgoblin-archive/*/events.jsonl"):
        tape.write_text(tape.read_text().replace("key:S", "key:X"))
    (effect, first), (_, second) = (reached(program, tmp_path / out, report=report) for out in "ab")
    assert BY_TAPE not in effect.others
    assert path_of(first) == path_of(second)


def test_in_mid_game_nothing_is_thrown_away(night, tmp_path):
    with playgoblin.launch(build(tmp_path / "game")) as game:
        game.click("Start")
        assert BY_TAPE not in game.reach("cellar", report=night.out).others
        assert game.steps == ["click Start", "reach cellar"]


def test_a_named_screen_is_reached_by_its_steps(tmp_path):
    program = build(tmp_path)
    (tmp_path / "playgoblin.toml").write_text('[[screen]]\nname = "credits"\nsteps = ["click Credits"]')
    with playgoblin.launch(program) as game:
        assert game.reach("credits").new_texts == ["Made by us"]


def test_a_miss_says_how_far_it_got_and_the_game_goes_on(tmp_path):
    with playgoblin.launch(build(tmp_path)) as game:
        with pytest.raises(
            StepError, match=r"not reached in 5.*Did you mean “Credits”.*The pilot got to title, yard"
        ):
            game.reach("Credit", within=5)
        assert game.wait(1).t > 6


@pytest.mark.long
def test_scenes_functions_and_saved_starts_of_a_godot_game(tmp_path):
    with open_game(shutil.copytree(GAMES / "shop", tmp_path / "shop")) as shop:
        with shop.launch() as game:
            with pytest.raises(GoblinError, match=r"did you mean `cave\.tscn`"):
                game.reach("caev.tscn")
            with pytest.raises(GoblinError, match=r"did you mean `Shop\.buy`"):
                game.reach("Shop.buyy")
            game.reach("Shop.buy")
            assert game.read("Stats.swords") == 1
            game.reach("cave")
            assert game.scene == "res://cave.tscn"
            game.save_as("armed")
        with shop.launch(seed=2) as game:
            assert BY_TAPE in game.reach("Shop.buy").others
            assert game.read("Stats.swords") == 1


@pytest.mark.programs
def test_a_scene_is_reached_though_it_has_loaded_a_level(tmp_path):
    files = {
        "project.godot": 'config_version=5\n[application]\nrun/main_scene="res://game.tscn"\n',
        "game.tscn": '[gd_scene format=3]\n[ext_resource type="Script" path="res://game.gd" id="1"]\n'
        '[node name="Main" type="Node"]\nscript = ExtResource("1")\n',
        "game.gd": 'extends Node\nfunc _ready():\n\tadd_child(load("res://hall.tscn").instantiate())\n',
        "hall.tscn": '[gd_scene format=3]\n[node name="Hall" type="Node2D"]\n'
        '[node name="Ground" type="TileMapLayer" parent="."]\n',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with playgoblin.launch(tmp_path) as game:
        game.wait(1)
        assert game.scene == "res://hall.tscn"
        assert game.reach("game.tscn", within=1).seconds == 0
        assert game.run_so_far().visits[-1].outer_scene == "res://game.tscn"
