"""The archive from night to night."""

import json
import shutil

import pytest

from playgoblin import read_run
from playgoblin.analysis.derived.features import Feature
from playgoblin.night.archive import Archive
from playgoblin.night.stored_ways import ARCHIVE, MAX_TAPES, WAYS, load_ways, merge_ways, save_ways
from playgoblin.protocol.events import Input
from playgoblin.protocol.files import find_run_folders
from playgoblin.protocol.start import Start
from tests.helpers import event, write_run
from tests.night.planned import first_wave


def night(out, scenes, listed=None):
    load_ways(archive := Archive([listed or Start()]), out)
    for scene in scenes:
        events = [
            event(1, "input", frame=60, hold=["key:A"]),
            event(50, "scene_change", scene),
            event(90, "text", "End"),
        ]
        archive.learn(
            read_run(write_run(out / "runs" / scene, events, fixed_fps=60, started_from={})), Start()
        )
    save_ways(archive, out)
    shutil.rmtree(out / "runs", ignore_errors=True)
    return archive


def test_a_later_night_sets_out_from_an_earlier_ones_way_though_its_runs_are_gone(tmp_path):
    night(tmp_path, ["boss"])
    _, start = first_wave(night(tmp_path, []), 2, 300)
    assert 50 * 60 < start.tape_frames < 51 * 60
    assert [given.data.hold for given in read_run(start.tape.parent).of(Input)] == [["key:A"]]
    assert start.tape.parent not in find_run_folders([tmp_path])


def test_its_size_is_bounded(tmp_path):
    for day in "ab":
        night(tmp_path, [f"{day}{number}" for number in range(MAX_TAPES)])
    assert len(list((tmp_path / ARCHIVE).glob("*/events.jsonl"))) == MAX_TAPES


def test_a_way_under_other_arguments_is_not_taken(tmp_path):
    night(tmp_path, ["boss"])
    assert night(tmp_path, [], Start(args=("--hard",))).ways == {}


@pytest.mark.parametrize(
    "text", ["", "[1]", '{"scene:x": ["../..", 5, false, 1]}', '{"scene:x": ["boss", -5, false, 1]}']
)
def test_a_damaged_list_costs_only_its_ways(tmp_path, text):
    night(tmp_path, ["boss"])
    (tmp_path / ARCHIVE / WAYS).write_text(text)
    assert night(tmp_path, []).ways == {}


def test_a_joint_report_gets_the_ways_of_all_its_shards(tmp_path):
    for shard, scene in (("a", "boss"), ("b", "shop")):
        night(tmp_path / "shards" / shard, [scene])
    (tmp_path / "joint").mkdir()
    merge_ways([tmp_path / "shards"], tmp_path / "joint")
    assert {Feature("scene", "boss"), Feature("scene", "shop")} <= set(night(tmp_path / "joint", []).ways)


def test_only_the_way_to_the_best_of_a_number_is_kept(tmp_path):
    for name, golds in (("rich", (3, 40, 900)), ("poor", (5, 70))):
        load_ways(archive := Archive([Start()]), tmp_path)
        events = [event(1, "input", frame=60, hold=["key:A"]), event(90, "text", "End")]
        events[1:1] = [
            event(20 * n + 2, "screen_read", texts=[f"Gold {gold}"]) for n, gold in enumerate(golds)
        ]
        archive.learn(read_run(write_run(tmp_path / name, events, fixed_fps=60, started_from={})), Start())
        save_ways(archive, tmp_path)
    ways = night(tmp_path, []).ways
    (best,) = (feature for feature in ways if feature.kind == "number")
    assert 2 ** (best.rank - 1) <= 900 < 2**best.rank
    assert ways[best].start.tape.parent.name == "rich"


def test_every_way_that_a_release_stored_is_read_and_stored_again(tmp_path):
    night(tmp_path, ["boss"])
    keys = ["scene:res://a.tscn", "screen:res://b.tscn", "text:", "text:End", "button:res://a.tscn:Box/Go"]
    keys += ["action:res://a.gd:jump", "code:res://a.gd:_ready:0a1b2c3d", "code:js/a.js:anonymous:0a1b2c3d"]
    stored = {key: ["boss", 600, False, 1] for key in keys}
    (tmp_path / ARCHIVE / WAYS).write_text(json.dumps(stored))
    assert len(night(tmp_path, []).ways) == len(keys)
    assert json.loads((tmp_path / ARCHIVE / WAYS).read_text()) == stored
