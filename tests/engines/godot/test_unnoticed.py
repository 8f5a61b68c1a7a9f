"""A game cannot tell that the bot is there, unless it asks."""

import os
import shutil
import subprocess
import time
from statistics import median

import pytest

from playgoblin.engines.box.save_clock import CLOCK_NOTE, DAY_S, FIRST_LAUNCH_S, date_next_launch, date_save
from playgoblin.protocol.events import Error, Frames
from tests.helpers import GAMES
from tests.playing import godot, path_of, play, with_autoload

HEALTHY = GAMES / "healthy"
POLLS_IN_A_COROUTINE = """extends Node
func _ready() -> void:
	while not Input.is_action_just_pressed("fire"):
		await get_tree().process_frame
	print("it fired")
"""
LOOKS_FOR_THE_BOT = """extends Node
func _enter_tree() -> void:
	print("bot: ", get_tree().has_group("playgoblin"), ", first: ", get_tree().root.get_child(0).name)
"""
LOGS_WHEN_A_THREAD_IS_DONE = """extends Node
var thread := Thread.new()
func _process(_delta: float) -> void:
	if not thread.is_alive():
		if thread.is_started():
			get_tree().call_group("playgoblin", "log_event", "done", thread.wait_to_finish())
		thread.start(func() -> int: return range(Time.get_ticks_usec() % 50000).size())
func _exit_tree() -> void:
	thread.wait_to_finish()
"""
STRICTLY_TYPED = """extends Node
func _ready() -> void:
	var orders: Semaphore = Semaphore.new()
	orders.post()
	orders.wait()
	randomize()
	var mode: DisplayServer.WindowMode = DisplayServer.window_get_mode()
	var calls: Array[Dictionary] = get_stack()
	var settings: ConfigFile = ConfigFile.new()
	if FileAccess.file_exists("user://a.cfg") and settings.load("user://a.cfg") == OK:
		OS.delay_msec(calls.size() + ready.get_connections().size())
	AudioServer.playback_speed_scale *= Performance.get_monitor(Performance.TIME_FPS)
	print("it compiled ", mode, Time.get_date_dict_from_system(), Thread.new().is_alive())
"""
REBUILDS_A_MESH = """extends MeshInstance3D
func _ready() -> void:
	add_child(Camera3D.new())
	add_child(VisibleOnScreenNotifier3D.new())
func _process(_delta: float) -> void:
	mesh = SphereMesh.new()
	mesh.rings = 2
	mesh.radial_segments = 4
"""


def log_of(run):
    return (run.folder / "engine.log").read_text()


@pytest.mark.long
def test_a_watchful_game_finds_all_as_usual(tmp_path):
    night = play(HEALTHY / "watchful", tmp_path, "--headless", minutes=0.2)
    assert "all is as usual" in log_of(night.runs[0])
    assert "it was drawn" in log_of(night.runs[0])
    assert night.runs[0].of(Error) == []


@pytest.mark.long
def test_it_finds_the_same_in_a_plain_godot_with_pictures_and_from_its_own_save(tmp_path):
    game = shutil.copytree(HEALTHY / "watchful", tmp_path / "plain")
    command = [godot(), "--headless", "--path", game, "--max-fps", "60", "--quit-after", "600"]
    env = os.environ | {"XDG_DATA_HOME": str(tmp_path / "data")}
    plain = subprocess.run(command, env=env, capture_output=True, text=True, check=True, timeout=300)
    assert "all is as usual" in plain.stdout
    assert "ERROR" not in plain.stderr
    night = play(HEALTHY / "watchful", tmp_path, runs=8, minutes=0.2)
    assert any("it has a save" in log_of(run) for run in night.runs)
    assert [error.data for run in night.runs for error in run.of(Error)] == []


@pytest.mark.parametrize("name", ["first-child", "hit-stop", "loading-thread"])
def test_an_everyday_idiom_is_played_and_not_blamed(tmp_path, name):
    night = play(HEALTHY / name, tmp_path, "--headless", minutes=0.3)
    assert night.report["findings"] == []
    assert night.runs[0].seconds == 18


def test_the_clock_goes_on_from_the_games_own_save(tmp_path):
    night = play(HEALTHY / "time-away", tmp_path, "--headless", runs=6, minutes=0.15)
    assert any((run.folder / "save" / "save.json").is_file() for run in night.runs)
    assert night.report["findings"] == []


def test_a_save_from_elsewhere_is_dated_after_its_files_and_each_launch_a_day_later(tmp_path):
    (save := tmp_path / "run" / "save").mkdir(parents=True)
    (original := tmp_path / "mine").mkdir()
    (original / "slot").touch()
    written = max(time.time(), FIRST_LAUNCH_S) + 400 * DAY_S
    os.utime(original / "slot", (written, written))
    date_save(save, original)
    launched = int((save / CLOCK_NOTE).read_text())
    assert written + DAY_S / 2 < launched < written + 2 * DAY_S
    date_save(save, tmp_path)
    assert int((save / CLOCK_NOTE).read_text()) == launched
    date_next_launch(original, save.parent)
    assert int((original / CLOCK_NOTE).read_text()) == launched + DAY_S


def test_a_coroutine_sees_a_press_and_a_game_that_asks_sees_the_bot(tmp_path):
    script = POLLS_IN_A_COROUTINE + LOOKS_FOR_THE_BOT.removeprefix("extends Node\n")
    game = with_autoload("healthy/hit-stop", tmp_path, script)
    log = log_of(play(game, tmp_path, "--headless", minutes=0.5).runs[0])
    assert "bot: true, first: Added" in log
    assert "it fired" in log


@pytest.mark.long
def test_a_tape_repeats_in_a_game_with_threads(tmp_path):
    game = with_autoload("nights/one-screen", tmp_path, LOGS_WHEN_A_THREAD_IS_DONE)
    first = play(game, tmp_path / "first", "--headless", minutes=0.3).runs[0]
    (again,) = play(game, tmp_path / "again", "--tape", first.folder).runs
    done, redone = (
        [(event.t, event.data) for event in run.events if event.type == "done"] for run in (first, again)
    )
    assert len(done) > 1000
    assert redone == done
    assert path_of(again) == path_of(first)


@pytest.mark.long
def test_frames_that_the_engine_draws_unasked_are_not_the_games_cost(tmp_path):
    game = with_autoload("healthy/hit-stop", tmp_path, REBUILDS_A_MESH)
    run = play(game, tmp_path, minutes=0.1).runs[0]
    assert run.start.display["renderer"] == "forward_plus"
    assert median(ms for batch in run.of(Frames) for ms in batch.data.ms) < 1000 / 60


def test_stand_ins_and_marks_bring_no_warning_that_the_game_would_not_have(tmp_path):
    game = with_autoload("healthy/warnings-as-errors", tmp_path, STRICTLY_TYPED)
    (run,) = play(game, tmp_path, "--headless", minutes=0.1, code=3).runs
    assert run.of(Error) == []
    assert "it compiled" in log_of(run)
