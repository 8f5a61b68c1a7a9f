"""Faults that end a run or spoil it, planted one at a time."""

import os
import shutil
import signal
import subprocess
import sys

import psutil
import pytest

from tests.helpers import GAMES, goblin
from tests.playing import godot, is_gone, play, settings, wait_for


@pytest.mark.parametrize(("fault", "limit"), [("crash", ""), ("hang", "hang_seconds = 10")])
def test_a_crash_or_a_hang_is_a_finding_and_the_night_goes_on(tmp_path, fault, limit):
    night = play("keep", tmp_path, "--headless", faults=fault, more=limit, runs=2, minutes=4)
    assert [run["end"] for run in night.report["runs"]] == [fault, fault]
    assert {finding["type"] for finding in night.confirmed()} == {fault}
    for x, _, z in (finding["position"] for finding in night.confirmed()):
        assert x > 30
        assert z > 22


@pytest.mark.long
@pytest.mark.parametrize(
    ("fault", "kind", "words", "minutes"),
    [
        ("left", "dead_input", "move_left", 1),
        ("blackout", "blank_frame", "blank", 5),
        ("still_paused", "dead_button", "does nothing", 3),
    ],
)
def test_one_fault_gives_one_kind_of_finding(tmp_path, fault, kind, words, minutes):
    findings = play("keep", tmp_path, faults=fault, minutes=minutes).confirmed()
    assert {finding["type"] for finding in findings} == {kind}
    assert words in findings[0]["title"]


def test_a_player_that_cannot_move_is_not_passed_as_clean(tmp_path):
    findings = play("keep", tmp_path, "--headless", faults="frozen").report["findings"]
    assert {finding["type"] for finding in findings} == {"no_movement", "setup_error"}


def test_a_game_that_cannot_start_is_no_evidence(tmp_path):
    broken = shutil.copytree(GAMES / "caves", tmp_path / "game")
    (broken / "entrance.tscn").unlink()
    night = play(broken, tmp_path, "--headless", runs=6, code=3)
    assert "The game did not start" in [finding["title"] for finding in night.confirmed("setup_error")]
    assert {run.start.seed for run in night.runs} == {1, 2, 3, 4}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"4.5"', '"4.99"', "needs Godot 4.99"),
        ('"4.5"', '"4.5", "C#"', ".NET build"),
        ("config_version=5", "config_version=4", "Godot 3 project"),
        ("run/main_scene", "run/other", "no main scene"),
    ],
)
def test_a_project_that_cannot_be_played_is_told_why(tmp_path, old, new, message):
    (tmp_path / "project.godot").write_text((GAMES / "caves" / "project.godot").read_text().replace(old, new))
    done = goblin("run", tmp_path, "--godot", godot(), cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr


@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_stopping_reports_what_was_played_and_leaves_no_process(tmp_path, name):
    out, number = tmp_path / "out", getattr(signal, name)
    flags = [
        "--godot",
        godot(),
        "--config",
        settings(tmp_path, ""),
        "--out",
        out,
        "--minutes",
        "600",
        "--jobs",
        "2",
    ]
    process = subprocess.Popen(
        [sys.executable, "-m", "playgoblin", "run", GAMES / "keep", *flags],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )
    wait_for(lambda: sum(path.stat().st_size > 30_000 for path in out.glob("runs/*/events.jsonl")) == 2)
    family = psutil.Process(process.pid).children(recursive=True)
    assert "Xvfb" in [member.name() for member in family]
    if number == signal.SIGINT:
        os.killpg(process.pid, number)  # A terminal sends Ctrl-C to its whole process group.
    else:
        process.send_signal(number)
    output, _ = process.communicate(timeout=60)
    wait_for(lambda: all(map(is_gone, family)))
    if number != signal.SIGKILL:
        assert process.returncode == 130
        assert "No confirmed findings" in output
        assert "Stopped early: 2 runs" in (out / "report.html").read_text(encoding="utf-8")
