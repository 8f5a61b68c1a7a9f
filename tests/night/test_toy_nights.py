"""Whole nights of the toy program: their waves, starts and limits, and what one leaves to the next."""

import signal
import subprocess
import sys

import pytest

from tests.playing import path_of, wait_for
from tests.toy_program.commands import build, night_of

SEVEN_RUNS = {"runs": 7, "minutes": 0.7}
"""Two waves, each run long enough to find the cellar."""


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    return night_of("", tmp_path_factory.mktemp("night"), **SEVEN_RUNS)


def texts(run):
    return {event.detail for event in run.events if event.type == "text"}


def keys(run):
    return {key for event in run.events if event.type == "input" for key in event.data.hold}


def tiles(night):
    return {(x // 2, z // 2) for run in night.runs for x, _, z in run.track.xyz.tolist()}


def begun_by_tape(night):
    return [run for run in night.runs if run.start.started_from.tape]


def test_a_healthy_game_gives_no_finding(night):
    assert night.report["findings"] == []
    assert night.report["unplayed"] is None


def test_seeds_play_differently_and_jobs_change_nothing(night, tmp_path):
    paths = [path_of(run) for run in night.runs]
    assert paths[0] != paths[1]
    assert [path_of(run) for run in night_of("", tmp_path, jobs=2, **SEVEN_RUNS).runs] == paths


def test_only_a_later_wave_begins_with_the_tape_of_an_earlier_run(night):
    first_wave = {run.folder.name for run in night.runs[:4]}
    assert begun_by_tape(night)
    for run in begun_by_tape(night):
        assert run.folder.name not in first_wave
        assert run.start.started_from.tape in first_wave


def test_a_run_that_began_with_a_tape_replays_to_the_same_path(night, tmp_path):
    original = begun_by_tape(night)[0]
    (replay,) = night_of("", tmp_path, "--tape", original.folder).runs
    assert path_of(replay) == path_of(original)
    seeds = {run.folder.name: run.start.seed for run in night.runs}
    assert replay.start.seed == seeds[original.start.started_from.tape]
    assert replay.start.purpose == "replay"


def test_the_next_night_goes_on_from_the_archive_and_the_trend(night, tmp_path):
    second = night_of("", tmp_path, "--since", night.out, runs=4, minutes=0.2)
    assert {run.start.started_from.tape for run in second.runs} & {run.folder.name for run in night.runs}
    assert len(second.report["trend"]) == 2


def test_ground_that_a_wall_has_shut_off_is_marked_as_lost(night, tmp_path):
    (lost,) = night_of("walled", tmp_path, "--since", night.out, minutes=3).report["lost_ground"]
    assert lost["scene"] == "yard"
    assert lost["amount"] == pytest.approx(8 * 6, abs=16), "the square metres behind the wall"


def test_resume_goes_where_the_last_night_did_not(tmp_path):
    first = night_of("", tmp_path / "first", minutes=0.35)
    resumed = night_of("", tmp_path / "resumed", "--resume", first.out, "--seed", 1, minutes=0.35)
    assert len(tiles(resumed) - tiles(first)) > len(tiles(first)) / 2


def test_a_key_that_quit_the_game_is_not_pressed_by_the_next_wave(tmp_path):
    night = night_of("trapdoor", tmp_path, runs=5, minutes=0.5)
    assert "key:E" in keys(night.runs[0])
    assert "key:E" not in keys(night.runs[-1])
    assert night.report["runs"][-1]["end"] == "completed"


def test_a_listed_scene_and_save_get_a_run_that_replays_without_that_save(tmp_path):
    save = tmp_path / "game" / "late"
    save.mkdir(parents=True)
    (save / "text").write_text("From the save")
    listed = '[[start]]\nscene = "cellar"\nsave = "late"'
    usual, late = night_of("", tmp_path, settings=listed, runs=2, minutes=0.3).runs
    assert usual.start.scene == "title"
    assert "From the save" not in texts(usual)
    (save / "text").unlink()
    (replay,) = night_of("", tmp_path / "replay", "--tape", late.folder).runs
    for run in (late, replay):
        assert run.start.scene == "cellar"
        assert "From the save" in texts(run)


def test_the_settings_give_the_first_steps_and_keep_the_pilot_off_a_key_and_a_button(night, tmp_path):
    assert "key:E" in keys(night.runs[0])
    assert "Made by us" in texts(night.runs[0])
    settings = '[pilot]\nstart_steps = ["wait 3", "click Start"]\nnever_press = ["use"]'
    (run,) = night_of("", tmp_path, settings=settings, minutes=0.7).runs
    assert run.visits[1].t >= 3
    assert "Made by us" not in texts(run)
    assert "key:E" not in keys(run)


def test_a_game_that_no_longer_answers_is_a_softlock_and_is_launched_again(tmp_path):
    night = night_of("seized", tmp_path, minutes=7)
    assert {finding["type"] for finding in night.confirmed()} == {"softlock"}
    assert len(night.runs) > 1
    assert {run.start.seed for run in night.runs} == {1}
    # The launches share the run's time, and the 30 s of a test may come on top.
    assert sum(run.seconds for run in night.runs) < 420 + 31


def test_a_limit_of_time_ends_the_night_with_a_report(tmp_path):
    night = night_of("", tmp_path, "--for", "5s", minutes=1440)
    assert [run["end"] for run in night.report["runs"]] == ["interrupted"]


def test_a_limit_of_disk_ends_the_night_with_a_report(tmp_path):
    night = night_of("", tmp_path, "--max-disk", "0.4MB", runs=5000)
    assert 0.35e6 < sum(path.stat().st_size for path in night.out.glob("runs/*/*")) < 0.7e6
    assert night.report["findings"] == []


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_ends_the_night_with_a_report_on_what_was_played(tmp_path, name):
    out = tmp_path / "out"
    flags = ["--headless", "--out", out, "--minutes", "1440", "--jobs", "1"]
    command = [sys.executable, "-m", "playgoblin", "run", build(tmp_path / "game", "chest"), *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            wait_for(lambda: any(b"is null" in log.read_bytes() for log in out.glob("runs/*/events.jsonl")))
        finally:
            process.send_signal(getattr(signal, name))
        printed, _ = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "The chest is null" in printed
    assert "Stopped early: 1 run" in (out / "report.html").read_text(encoding="utf-8")
