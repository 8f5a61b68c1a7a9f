"""Draw calls and leaks are counted, and a wait has a least length, so these hold on any machine."""

import shutil
from statistics import median

import pytest

from playgoblin import read_run
from playgoblin.perf.metrics import METRICS
from playgoblin.protocol.events import Frames
from playgoblin.protocol.validate import validate_run
from tests.helpers import GAMES, goblin
from tests.playing import godot, play, with_autoload

UNTIMED = "\n".join(
    [
        "[perf.metrics]",
        *(f'{metric.id}.action = "off"' for metric in METRICS if metric.id != "draw_calls"),
        'new_hitches.action = "off"',
        '[[scenario]]\nname = "lap"\nseconds = 25',
    ]
)


@pytest.mark.long
def test_a_night_against_a_baseline_places_what_got_worse(tmp_path):
    new = shutil.copytree(GAMES / "gallery", tmp_path / "new")
    (new / "faults.txt").write_text("draws\nleak")
    night = play(new, tmp_path, "--baseline", GAMES / "gallery", more=UNTIMED, minutes=0.1)
    (drawing,) = night.confirmed("frame_regression")
    assert drawing["title"] == "More draw calls at one place in gallery.tscn"
    assert 512 <= drawing["engine_position"][0] <= 768
    (leak,) = (finding for finding in night.report["findings"] if finding["type"] == "memory_leak")
    assert "Over 4 loads, each left about 200 orphan nodes" in leak["detail"]
    timed = list((night.out / "timing").iterdir())
    assert len(timed) == 6
    assert [problem for folder in timed for problem in validate_run(folder)] == []


@pytest.mark.long
def test_a_timed_loop_with_a_budget_spends_it_while_single_readings_still_repeat(tmp_path):
    script = """extends Node
func _process(_delta: float) -> void:
\tvar began := Time.get_ticks_usec()
\tget_tree().call_group("playgoblin", "log_event", "read", Time.get_ticks_usec() - began)
\twhile Time.get_ticks_usec() < began + 3000:
\t\tpass
"""
    game = with_autoload("nights/one-screen", tmp_path, script)
    flags = ["--seconds", 2, "--runs", 1, "--headless", "--godot", godot(), "--out", tmp_path / "out"]
    goblin("ab", game, game, *flags)
    run = read_run(min((tmp_path / "out" / "timing").iterdir()))
    assert {event.data for event in run.events if event.type == "read"} == {2}
    assert median(ms for event in run.of(Frames) for ms in event.data.ms) >= 3
