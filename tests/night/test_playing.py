"""The pilot on each genre, on what is there to fool it, and over a night."""

import json
import shutil

import pytest

from benchmarks.exploring import share_of_plan
from playgoblin.protocol.events import Click, Learned, OutOfWorld, Text
from tests.helpers import GAMES, goblin
from tests.playing import godot, path_of, play, settings

KEEP_WALKABLE_M2 = 236 * 4
"""The squares of its plan.gd that can be stood on."""


def check(game, folder, more="", code=0):
    done = goblin(
        "check",
        GAMES / game,
        "--json",
        "--godot",
        godot(),
        "--out",
        folder,
        "--config",
        settings(folder, "", more),
    )
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout) if done.stdout else done.stderr


@pytest.mark.parametrize(
    ("game", "player", "genre", "keys", "jump"),
    [
        ("keep", "Goblin", "third person", "A D W S", "key:Space"),
        ("crypt", "Walker", "first person", "A D W S", "key:Space"),
        ("caves", "Miner", "side-scroller", "Left Right", "key:Z"),
        ("meadow", "Hero", "top-down", "Left Right Up Down", ""),
    ],
)
def test_check_shows_the_player_and_its_controls(tmp_path, game, player, genre, keys, jump):
    glance = check(game, tmp_path)
    controls = glance["controls"]
    assert glance["player"].rpartition("/")[2] == player
    assert controls["genre"] == genre
    assert controls["jump"] == jump
    assert list(controls["moves"].values()) == [f"key:{key}" for key in keys.split()]
    assert controls["mouse_look"] == (game == "crypt")
    assert glance["findings"] == []
    assert (tmp_path / "check.jpg").stat().st_size > 1000


@pytest.mark.long
def test_settings_override_the_guesses(tmp_path):
    assert check("keep", tmp_path, '[pilot]\nstart_steps = ["click start", "wait 1"]')["clicked"] == ["Start"]
    glance = check("keep", tmp_path, '[pilot]\nstart_scene = "res://keep.tscn"\nnever_press = ["jump"]')
    assert glance["clicked"] == []
    assert glance["controls"]["jump"] == ""
    assert "Nobody" in check("caves", tmp_path, '[pilot]\nplayer = "Nobody"')["findings"][0]["title"]
    assert "res://absent.tscn" in check(
        "caves", tmp_path, '[pilot]\nstart_scene = "res://absent.tscn"', code=2
    )


@pytest.mark.long
def test_the_crypt_is_covered_and_nothing_in_it_is_a_finding(tmp_path):
    night = play("crypt", tmp_path, minutes=5)
    assert night.report["findings"] == []
    assert share_of_plan(night.runs[0]) >= 0.95


@pytest.mark.long
def test_dialogue_a_bag_and_an_ending_are_no_findings(tmp_path):
    night = play("meadow", tmp_path, faults="", runs=2, minutes=5)
    assert night.report["findings"] == []
    assert {"Mind the hedge.", "You win!"} <= {text.detail for run in night.runs for text in run.of(Text)}
    # A run is launched again for the time that is left, which may run out before another ending.
    first_endings = {run["seed"]: run["end"] for run in reversed(night.report["runs"])}
    assert first_endings == {1: "game_over", 2: "game_over"}
    assert {run["end"] for run in night.report["runs"]} <= {"game_over", "completed"}


@pytest.mark.long
def test_a_gap_in_the_hedge_is_one_finding_at_the_gap_and_replays(tmp_path):
    night = play("meadow", tmp_path, "--headless", runs=2, proof=True)
    assert all(run.of(OutOfWorld) for run in night.runs)
    (finding,) = night.report["findings"]
    assert finding["confirmed"]
    assert finding["title"] == "Walked out of the level in meadow.tscn"
    assert 22 < finding["position"][0] <= 24.3
    assert finding["replay"]["happened"] == 3
    assert finding["replay"]["steerable"]


@pytest.mark.long
def test_jobs_change_nothing_and_later_runs_start_by_tape(tmp_path):
    one, three = (
        play("caves", tmp_path / str(jobs), "--headless", "--jobs", jobs, faults="", runs=7, minutes=1)
        for jobs in (1, 3)
    )
    assert [path_of(run) for run in one.runs] == [path_of(run) for run in three.runs]
    assert path_of(one.runs[0]) != path_of(one.runs[1])
    taped = [run for run in one.runs if run.start.started_from.tape]
    assert taped
    assert {run.of(Learned)[0].scene for run in taped} == {"res://depths.tscn"}
    (replay,) = play("caves", tmp_path / "replay", "--tape", taped[0].folder).runs
    assert path_of(replay) == path_of(taped[0])


@pytest.mark.long
def test_listed_scenes_and_saves_get_runs_of_their_own(tmp_path):
    game = shutil.copytree(GAMES / "caves", tmp_path / "game")
    (game / "late").mkdir()
    (game / "late" / "hint.txt").write_text("From the save")
    script = game / "cave.gd"
    reads_save = '\t_hint.text += FileAccess.get_file_as_string("user://hint.txt")\n\t_hint.position ='
    script.write_text(script.read_text().replace("\t_hint.position =", reads_save))
    listed = '[[start]]\nscene = "res://depths.tscn"\nsave = "late"'
    usual, late = play(game, tmp_path, "--headless", faults="", more=listed, runs=2, minutes=0.3).runs
    shutil.rmtree(game / "late")
    (replay,) = play(game, tmp_path / "replay", "--tape", late.folder).runs
    for run, scene, from_save in (
        (usual, "entrance", False),
        (late, "depths", True),
        (replay, "depths", True),
    ):
        assert run.start.scene == f"res://{scene}.tscn"
        assert any("From the save" in text.detail for text in run.of(Text)) == from_save


def test_buttons_that_quit_or_are_refused_are_never_clicked(tmp_path):
    (run,) = play("keep", tmp_path, "--headless", faults="", more='[pilot]\nnever_click = ["mute"]').runs
    assert {click.detail for click in run.of(Click)} == {
        "Options",
        "Louder",
        "Back",
        "Credits",
        "Start",
        "Resume",
        "Main menu",
    }


def test_a_short_run_knows_how_much_it_left_out(tmp_path):
    floors = play("keep", tmp_path, "--headless", faults="", minutes=0.75).report["coverage"]
    visited, walkable = (sum(floor[key] for floor in floors) for key in ("visited", "walkable"))
    # So short a run has surveyed only a part of the level.
    assert KEEP_WALKABLE_M2 / 3 < walkable < KEEP_WALKABLE_M2 * 1.15
    assert 40 < visited < walkable / 3
