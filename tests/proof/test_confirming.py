"""What a night does with its findings after play: shortening, confirming, withdrawing and filming."""

import math

import pytest
from PIL import Image

from playgoblin import read_run
from tests.toy_program.commands import answer, build, night_of
from tests.toy_program.yard import PLATE, REACH_M


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    return night_of("chest", tmp_path_factory.mktemp("chest"), proof=True)


def test_a_fault_that_always_happens_is_replayed_three_times(night):
    (finding,) = night.confirmed()
    assert finding["replay"]["happened"] == 3
    assert finding["replay"]["tries"] == 3


def test_its_way_is_the_direct_one_and_is_told_in_steps(night):
    (finding,) = night.confirmed()
    click, walk = finding["replay"]["steps"]
    assert click == "Click “Start”"
    assert walk.startswith("Go east to")
    assert finding["replay"]["seconds"] < min(8, finding["evidence"][0]["t"])
    assert finding["replay"]["steerable"]


def test_each_replay_is_a_valid_run_folder_that_adds_no_sighting(night):
    replays = list((night.out / "replays").iterdir())
    assert len(replays) == 4, "the way, and three tries"
    for folder in replays:
        answer("validate", folder)
    (finding,) = night.confirmed()
    assert finding["runs"] == [run.folder.name for run in night.runs]


def test_the_folders_alone_give_the_same_findings_and_proof_again(night, tmp_path):
    answer("report", night.out, "--out", tmp_path)
    assert (tmp_path / "findings.json").read_bytes() == (night.out / "findings.json").read_bytes()


def test_a_night_with_no_display_films_nothing(night):
    (finding,) = night.confirmed()
    assert not finding["replay"]["clip"]


def test_a_way_keeps_the_detour_that_the_fault_needs(tmp_path):
    night = night_of("chest primed", tmp_path, minutes=3, proof=True)
    (finding,) = night.confirmed()
    way = read_run(night.out / finding["replay"]["folder"])
    assert min(math.dist((x, z), PLATE) for x, _, z in way.track.xyz.tolist()) < REACH_M + 1
    assert finding["replay"]["happened"] == 3
    assert finding["replay"]["seconds"] < finding["evidence"][0]["t"]
    assert not finding["replay"]["steerable"]


def test_a_fault_that_no_replay_brings_back_is_no_longer_confirmed(tmp_path):
    night = night_of("sign shy", tmp_path, "--fail-on", "low", minutes=2, proof=True)
    (finding,) = night.report["findings"]
    assert not finding["confirmed"]
    assert finding["replay"]["happened"] == 0
    assert finding["replay"]["tries"] == 6
    answer("report", night.out / "runs", "--out", tmp_path / "without replays", "--fail-on", "low", code=1)


def test_a_logged_exception_stays_confirmed_though_no_replay_brings_it_back(tmp_path):
    (finding,) = night_of("chest shy", tmp_path, proof=True).confirmed()
    assert finding["replay"]["happened"] == 0


def test_a_dead_key_is_tested_afresh_in_each_replay(tmp_path):
    (finding,) = night_of("deaf", tmp_path, minutes=0.4, proof=True).confirmed()
    assert finding["title"] == "The action “left” does nothing"
    assert finding["replay"]["happened"] == 3


def test_the_clip_shows_the_seconds_around_the_fault_and_marks_its_moment(tmp_path):
    flags = ["--runs", 1, "--minutes", 1, "--jobs", 1, "--out", tmp_path / "out"]
    (finding,) = answer("run", build(tmp_path / "game", "chest"), *flags)["findings"]
    assert finding["replay"]["clip"]
    folder = tmp_path / "out" / finding["replay"]["folder"]
    assert (folder / "picture.jpg").is_file()
    with Image.open(folder / "clip.gif") as clip:
        is_marked = []
        for number in range(clip.n_frames):
            clip.seek(number)
            red, green, _ = clip.convert("RGB").getpixel((0, 0))
            is_marked.append(red > 2 * green)
    # Ten frames a second, from 3 s before the fault to at most 2.5 s after it.
    assert is_marked == sorted(is_marked)
    assert is_marked.count(False) == pytest.approx(30, abs=3)
    assert 5 <= is_marked.count(True) <= 26
