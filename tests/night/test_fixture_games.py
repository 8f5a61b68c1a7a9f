import math
import shutil
import statistics

import pytest
from PIL import Image

from playgoblin.protocol.validate import validate_run
from tests.helpers import GAMES, goblin
from tests.playing import path_of, play, verify

NIGHT = {"runs": 2, "minutes": 7}
"""For the broken game and its clean twin alike."""
PLANTED = {
    "keep": [
        ("exception", "queue_free", (29, 0, 5), 4),
        ("out_of_world", "Fell", (31, 0, 9), 3),
        ("trapped", "Trapped", (7, -3, 5), 2),
        ("stuck", "Drain", (35.5, -2.5, 23.5), 1),
        ("dead_button", "Credits", None, 0),
        ("dead_button", "Louder", None, 0),
        ("placeholder_text", "TODO", None, 0),
        ("missing_material", "magenta", None, 0),
        ("prototype_look", "Crate", (29, 0.5, 19), 0.1),
    ],
    "caves": [
        ("exception", "Out of bounds", (752, 112), 40),
        ("out_of_world", "Fell", (768, 240), 160),
        ("trapped", "Trapped", (1216, 434), 40),
        ("dead_button", "Hints", None, 0),
        ("placeholder_text", "Lorem", None, 0),
    ],
}


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module", params=["keep", pytest.param("caves", marks=pytest.mark.long)])
def game(request):
    return request.param


@pytest.fixture(scope="module")
def night(game, tmp_path_factory):
    before = snapshot(GAMES / game)
    played = play(game, tmp_path_factory.mktemp(game), **NIGHT)
    assert snapshot(GAMES / game) == before
    return played


@pytest.fixture(scope="module")
def proved(game, tmp_path_factory):
    return play(game, tmp_path_factory.mktemp(game), **NIGHT, proof=True)


def is_fault(finding, kind, words, place, reach):
    near = place is None or math.dist(finding["engine_position"] or place, place) <= reach
    return finding["type"] == kind and words in finding["title"] and near


def test_every_planted_fault_is_confirmed_and_nothing_else(game, night):
    assert [fault for fault in PLANTED[game] if not any(is_fault(f, *fault) for f in night.confirmed())] == []
    assert [
        f["title"] for f in night.confirmed() if not any(is_fault(f, *fault) for fault in PLANTED[game])
    ] == []


def test_the_folders_are_valid_and_every_check_ran(night):
    for run in night.runs:
        assert list(validate_run(run.folder)) == []
        assert {"contact", "frames", "input", "picture", "text", "ground"} <= {
            event.type for event in run.events
        }
    without_a_chance = {"memory_leak", "lost_in_save", "needs_a_mouse", "plays_when_dead", "typing_plays"}
    assert {check["id"] for check in night.report["checks"] if check["status"] != "ran"} <= without_a_chance


@pytest.mark.long
def test_a_tape_replays_to_the_same_path(game, night, tmp_path):
    original = night.runs[1]
    (replay,) = play(game, tmp_path, "--tape", original.folder).runs
    assert len(original.track) > 500
    assert path_of(replay) == path_of(original)
    assert replay.start.purpose == "replay"
    assert replay.start.seed == original.start.seed


@pytest.mark.long
def test_every_finding_has_a_short_replay_and_a_clip(game, proved):
    assert [
        fault for fault in PLANTED[game] if not any(is_fault(f, *fault) for f in proved.confirmed())
    ] == []
    for finding in proved.confirmed():
        proof = finding["replay"]
        assert proof["happened"] == 3, finding["title"]
        assert proof["tries"] == 3, finding["title"]
        assert proof["clip"], finding["title"]
        assert 0 < len(proof["steps"]) <= 24
        clip = proved.out / proof["folder"] / "clip.gif"
        assert clip.stat().st_size < 2_000_000
        with Image.open(clip) as image:
            assert image.n_frames >= 5
    assert statistics.median(finding["replay"]["seconds"] for finding in proved.confirmed()) <= 20
    for folder in (proved.out / "replays").iterdir():
        assert list(validate_run(folder)) == []


def test_the_folders_alone_give_the_same_findings_again(night, tmp_path):
    assert goblin("report", night.out, "--out", tmp_path).returncode == 0
    assert (tmp_path / "findings.json").read_bytes() == (night.out / "findings.json").read_bytes()


@pytest.fixture
def moved(proved, tmp_path):
    """The report by another path, and without the runs that it was made from."""
    return shutil.copytree(proved.out, tmp_path / "moved é", ignore=shutil.ignore_patterns("runs", "replays"))


@pytest.mark.long
def test_all_are_still_there_on_the_broken_build(proved, moved, tmp_path):
    results = verify(moved, tmp_path, None, code=1)
    assert {results[f["title"]]["result"] for f in proved.confirmed()} == {"still_there"}


@pytest.mark.long
def test_all_are_fixed_on_the_clean_twin(proved, moved, tmp_path):
    results = verify(moved, tmp_path, "", code=0)
    assert {results[f["title"]]["result"] for f in proved.confirmed()} == {"fixed"}


def test_the_clean_twin_gives_no_finding(game, tmp_path):
    clean = play(game, tmp_path, faults="", **NIGHT)
    assert clean.report["findings"] == []
    assert clean.report["trend"][-1]["covered_percent"] > 90
    assert min(floor["percent"] for floor in clean.report["coverage"]) > 85
    assert {run["end"] for run in clean.report["runs"]} == {"completed"}
