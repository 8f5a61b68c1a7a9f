"""The writer as an installed add-on, started by hand."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from playgoblin import read_run
from playgoblin.protocol.events import Click
from playgoblin.protocol.validate import validate_run
from tests.helpers import GAMES, found, goblin
from tests.playing import godot, path_of, play, with_autoload

PROBE = """extends Node
func _ready() -> void:
	FileAccess.open("user://save.txt", FileAccess.WRITE).store_string("saved")
	print("bot playing: ", get_tree().has_group("playgoblin"))
	var awkward := {"text": "a\\u0001\\u000b\\\\v\\u2028b", "nan": NAN}
	get_tree().call_group("playgoblin", "log_event", "coin", awkward)
	get_tree().call_group("playgoblin", "log_event", "click", [1])
func _process(_delta: float) -> void:
	push_error("Storm %d" % Engine.get_process_frames())
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    game = shutil.copytree(GAMES / "caves", tmp_path_factory.mktemp("installed") / "my game")
    (game / "probe.gd").write_text(PROBE)
    text = (game / "project.godot").read_text() + '\n[autoload]\n\nProbe="*res://probe.gd"\n'
    (game / "project.godot").write_text(text, newline="\r\n")
    for _ in range(2):
        assert goblin("install", game).returncode == 0
    subprocess.run([godot(), "--headless", "--path", game, "--import"], capture_output=True, check=False)
    assert (game / ".godot").is_dir()
    return game


def start(project, home, *args, path=""):
    command = [godot(), "--headless", "--path", project, "--fixed-fps", "60", *args]
    env = os.environ | {"XDG_DATA_HOME": str(home), "PATH": path}
    return subprocess.run(command, env=env, capture_output=True, text=True, check=True, timeout=300).stdout


def flags(out):
    return "--", "--playgoblin", "--playgoblin-minutes=0.5", "--playgoblin-fps=60", f"--playgoblin-out={out}"


def test_install_adds_one_line_in_the_files_own_style(project):
    settings = (project / "project.godot").read_bytes()
    assert settings.count(b"PlayGoblin=") == 1
    assert b'[autoload]\r\n\r\nPlayGoblin="*res://addons/playgoblin/playgoblin.gd"\r\nProbe=' in settings


def test_without_its_flag_it_does_nothing(project, tmp_path):
    assert "bot playing: false" in start(project, tmp_path, "--quit-after", "5")
    assert len(list(tmp_path.rglob("save.txt"))) == 1
    assert not list(project.rglob("events.jsonl"))


def test_with_the_flag_alone_it_wanders_on_throwaway_saves(project, tmp_path):
    assert "bot playing: true" in start(project, tmp_path, *flags(tmp_path / "run"))
    run = read_run(tmp_path / "run")
    assert (run.start.source, list(validate_run(run.folder)), list(tmp_path.rglob("save.txt"))) == (
        "wander",
        [],
        [],
    )
    assert len(set(run.track.xyz[:, 0])) > 10
    logged = {event.type: event.data for event in run.events}
    assert (logged["coin"], logged["game_click"]) == ({"text": "a\x0b\\v\u2028b", "nan": None}, [1])
    (storm,) = [finding for finding in found("exception", run.folder) if "Storm" in finding.title]
    assert (storm.occurrences, storm.stack) == (pytest.approx(1800, abs=2), ["_process (res://probe.gd:9)"])
    assert sum(event.type == "error" for event in run.events) < 70


def test_it_starts_the_pilot_where_goblin_is_installed(project, tmp_path):
    start(project, tmp_path, *flags(tmp_path / "run"), path=str(Path(sys.executable).parent))
    run = read_run(tmp_path / "run")
    assert (run.start.source, run.events[-1].detail) == ("pilot", "completed")
    assert "controls" in {event.type for event in run.events}


MENU = """extends Control
func _ready() -> void:
	for handler: Callable in [look, onward]:
		var button := Button.new()
		button.text = handler.get_method()
		button.position.y = 60 * get_child_count()
		button.pressed.connect(handler)
		add_child(button)
func look() -> void:
	get_child(0).modulate.a -= 0.01
func onward() -> void:
	get_tree().quit()
"""


@pytest.mark.parametrize("is_launched", [True, False])
def test_the_writer_is_told_which_handlers_do_harm(tmp_path, is_launched):
    (game := tmp_path / "game").mkdir()
    (game / "menu.gd").write_text(MENU)
    (game / "menu.tscn").write_text(
        '[gd_scene format=3]\n[ext_resource type="Script" path="res://menu.gd" id="1"]\n'
        '[node name="Menu" type="Control"]\nscript = ExtResource("1")\n'
    )
    (game / "project.godot").write_text('config_version=5\n[application]\nrun/main_scene="res://menu.tscn"\n')
    if is_launched:
        run = play(game, tmp_path / "out", "--headless", minutes=0.5).runs[0]
    else:
        assert goblin("install", game).returncode == 0
        start(game, tmp_path, *flags(tmp_path / "run"), path=str(Path(sys.executable).parent))
        run = read_run(tmp_path / "run")
    assert {click.detail for click in run.of(Click)} == {"look"}


@pytest.mark.long
def test_a_wandered_run_replays_too(tmp_path):
    night = play("caves", tmp_path / "first", "--wander", "--headless", minutes=1)
    assert "no pilot steered" in (night.out / "report.html").read_text(encoding="utf-8")
    (replay,) = play("caves", tmp_path / "again", "--tape", night.runs[0].folder).runs
    assert path_of(replay) == path_of(night.runs[0])


@pytest.mark.long
def test_a_waiting_goblin_steers_a_game_that_has_only_the_flag(project, tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYGOBLIN_INVITATION", str(invitation := tmp_path / "invitation.json"))
    command = [sys.executable, "-m", "playgoblin", "run", "--minutes", "0.3", "--seed", "7", "--json"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as waiting:
        while waiting.poll() is None and not (invitation.exists() and invitation.stat().st_size):
            time.sleep(0.05)
        try:
            start(project, tmp_path, "--", "--playgoblin")
            (run,) = json.loads(waiting.communicate(timeout=60)[0])["runs"]
        finally:
            waiting.kill()
    assert (run["source"], run["seed"], run["end"], invitation.exists()) == ("pilot", 7, "completed", False)


LOADING_SCREEN = """extends Node
func _get(_property: StringName) -> Variant:
	return {}.not_ready_yet
func _ready() -> void:
	var panel := PanelContainer.new()
	DisplayServer.keyboard_get_keycode_from_physical(KEY_W)
	panel.size = Vector2(2000, 2000)
	panel.add_child(CenterContainer.new())
	await RenderingServer.frame_post_draw
	get_tree().current_scene.get_node("Hud").add_child(panel)
	get_tree().call_group("playgoblin", "log_event", "drawn")
	get_viewport().get_texture().get_image().get_width()
"""


@pytest.mark.parametrize(("flags", "kinds"), [([], []), (["--headless"], ["engine_noise", "setup_error"])])
@pytest.mark.long
def test_a_loading_screen_that_awaits_its_frame_is_no_fault_of_the_game(tmp_path, flags, kinds):
    night = play(with_autoload("caves", tmp_path, LOADING_SCREEN), tmp_path, *flags, faults="", minutes=0.2)
    events = night.runs[0].events
    assert next(event.t for event in events if event.type == "drawn") < 0.1
    assert sorted(f["type"] for f in night.report["findings"]) == kinds
