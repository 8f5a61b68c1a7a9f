import json
import shlex
import sys

import pytest

from tests.cli.test_cli import HOSTILE
from tests.helpers import ROOT, event, found, goblin, walk, write_run
from tests.timed_runs import timed_runs

EXITS = {"pass": 0, "inconclusive": 0, "fail": 1, "not_comparable": 3}


@pytest.fixture
def gate(tmp_path):
    """Compares runs of these shapes, and returns the one scenario's result."""

    def compared(*flags, base=None, settings="", **candidate):
        (tmp_path / "playgoblin.toml").write_text(settings)
        old = sorted(timed_runs(tmp_path / "old", **base or {}).iterdir())
        new = timed_runs(tmp_path / "new", **candidate)
        done = goblin("compare", "--base", *old, "--candidate", new, "--json", *flags, cwd=tmp_path)
        result = json.loads(done.stdout)
        assert done.returncode == EXITS[result["verdict"]]
        (scenario,) = result["scenarios"]
        return scenario | {"rows": {row["metric"]: row for row in scenario["metrics"]}}

    return compared


def in_one_room(frame):
    return 4 if 300 <= frame < 360 else 0


def test_the_same_build_passes_and_absent_metrics_are_named(gate):
    result = gate()
    assert result["verdict"] == "pass"
    assert result["regressions"] == []
    assert result["rows"]["gpu"]["status"] == "unchecked"
    assert result["rows"]["frame_mean"]["detectable"] == pytest.approx(0.5, abs=0.01)


def test_ten_percent_slower_fails(gate):
    result = gate(means=(11, 11.05, 10.95))
    assert result["verdict"] == "fail"
    assert result["rows"]["frame_mean"]["change_percent"] == pytest.approx(10, abs=0.3)
    assert len(result["regressions"]) == 1


def test_both_margins_must_be_passed(gate):
    assert gate(base={"means": (1, 1, 1)}, means=(1.3, 1.3, 1.3))["verdict"] == "pass"


def test_noise_that_hides_the_answer_is_inconclusive(gate):
    assert gate(base={"means": (9, 10, 12)}, means=(9.5, 11, 13))["verdict"] == "inconclusive"


def test_one_run_a_side_is_judged_by_margins_and_says_so(gate):
    result = gate(base={"means": [10]}, means=[11.5])
    assert result["verdict"] == "fail"
    assert result["noise_measured"] is False
    assert "noise was not measured" in result["notes"][0]


def test_a_metric_can_warn_or_be_off(gate):
    settings = '[perf.metrics]\nframe_mean.action = "warn"\nframe_p50.action = "off"'
    result = gate(means=(11.2,) * 3, settings=settings)
    statuses = [result["rows"][name]["status"] for name in ("frame_mean", "frame_p50")]
    assert result["verdict"] == "pass"
    assert statuses == ["warn", "off"]


def test_one_room_does_not_drown_in_the_average(gate):
    result = gate(extra=in_one_room, settings="[perf.metrics]\nframe_p95.action = 'off'")
    (regression,) = result["regressions"]
    assert result["rows"]["frame_mean"]["status"] != "fail"
    assert result["verdict"] == "fail"
    assert 20 <= regression["position"][0] < 24


def test_a_new_hitch_has_its_place_and_cause(gate):
    work = event(7.5, "frame_work", "res://bat.tscn", frame=450, spawned=300)
    result = gate(extra=lambda frame: {450: 70, 460: 50}.get(frame, 0), more=[work])
    hitch, _ = result["hitches"]
    assert hitch["frame"] == 450
    assert hitch["causes"] == ["spawned 300 nodes (res://bat.tscn)"]
    assert hitch["position"][0] == pytest.approx(30, abs=0.1)
    assert [regression["kind"] for regression in result["regressions"]] == ["hitch"]


def test_draw_calls_count_only_where_frames_were_drawn(gate):
    undrawn = {"drawn": "pictures"}
    result = gate(base={"start": undrawn}, start=undrawn, draws=200)
    assert result["verdict"] == "pass"
    assert result["rows"]["draw_calls"]["note"] == "nothing was drawn"


def test_doubled_draw_calls_fail(gate):
    assert [r["title"] for r in gate(draws=200)["regressions"]] == ["More draw calls all over level.tscn"]


def test_a_new_error_fails_and_an_old_one_does_not(gate):
    old, new = (event(3, "error", text, kind="exception", file=f"{text}.gd") for text in ("old", "new"))
    result = gate(base={"more": [old]}, more=[old, new])
    assert result["verdict"] == "fail"
    assert result["rows"]["new_errors"]["candidate"] == 1


@pytest.mark.parametrize(
    ("candidate", "reason"),
    [
        ({"start": {"machine": {"cpu": "Other"}}}, "the machine's cpu differs: Test against Other"),
        ({"start": {"display": {"width": 9}}, "base": {"start": {"display": {"width": 8}}}}, "width differs"),
        ({"end": False}, "did not finish"),
        ({"settings": "[perf]\nmin_frames = 1000"}, "has 540 frames to compare, and 1000 are needed"),
    ],
)
def test_what_is_not_comparable(gate, candidate, reason):
    result = gate(**candidate)
    assert result["verdict"] == "not_comparable"
    assert reason in result["reasons"][0]


def test_another_scenario_is_not_comparable(tmp_path):
    old, new = (timed_runs(tmp_path / name, start={"scenario": name}) for name in ("boss", "town"))
    assert goblin("compare", "--base", old, "--candidate", new, cwd=tmp_path).returncode == 3


def test_paths_that_part_are_compared_only_up_to_there(gate):
    result = gate(place=lambda t: [4 * t, 0, 3 if t >= 6 else 0], extra=lambda frame: 9 if frame > 360 else 0)
    assert result["verdict"] == "pass"
    assert "part after 6.0 s" in result["notes"][0]


def test_paths_that_part_early_are_no_pass(gate, tmp_path):
    assert gate("--out", "qa", place=lambda t: [4 * t, 0, 3 if t >= 4 else 0])["verdict"] == "inconclusive"
    page = (tmp_path / "qa" / "compare.md").read_text(encoding="utf-8")
    assert "A shorter tape" in page
    assert "More runs" not in page


def test_a_load_after_the_paths_part_is_not_counted(gate):
    first, second = (event(t, "scene_change", f"res://{t}.tscn") for t in (3, 9))
    slow_load = {"extra": lambda frame: 500 if frame == 180 else 0}
    base = {"more": [first, second], **slow_load}
    result = gate(base=base, more=[first], place=lambda t: [4 * t, 0, 2 if t >= 7 else 0], **slow_load)
    assert result["rows"]["load_time"]["change_percent"] == pytest.approx(0, abs=1)


def test_game_text_stays_text_in_the_pages(gate, tmp_path):
    scene = {"start": {"scene": HOSTILE}}
    gate(base=scene, extra=in_one_room, **scene)
    for kind in ("html", "md"):
        page = (tmp_path / "playgoblin-compare" / f"compare.{kind}").read_text(encoding="utf-8")
        assert "Slower at one place" in page
        assert "<script" not in page.replace("\\<", "")
        assert "<img" not in page.replace("\\<", "")


def test_a_nightly_comparison_is_a_finding_with_its_place(tmp_path):
    for name, side, shape in (("old", "base", {}), ("new", "candidate", {"extra": in_one_room})):
        timed_runs(tmp_path / name, more=[event(10, "timing", side=side)], **shape)
    (finding,) = found("frame_regression", *sorted(tmp_path.glob("*/*")))
    assert finding.confirmed
    assert finding.evidence
    assert 20 <= finding.position[0] < 24


def test_a_nightly_comparison_keeps_its_ids_and_an_error_of_any_run(tmp_path):
    for name, side, shape in (("old", "base", {}), ("new", "candidate", {"extra": in_one_room})):
        timed_runs(tmp_path / "night" / name, more=[event(10, "timing", side=side)], **shape)
    late = [event(9, "error", "Only once", kind="exception"), event(10, "timing", side="candidate")]
    timed_runs(tmp_path / "night" / "newer", means=[10], more=late, extra=in_one_room)
    for day, status in enumerate(("new", "known")):
        write_run(tmp_path / "night" / f"play-{day}", walk(0, 5 + day))
        done = goblin("report", "night", "--out", "qa", "--since", "qa", "--json", cwd=tmp_path)
        findings = json.loads(done.stdout)["findings"]
        assert [(f["type"], f["status"] or "new") for f in findings] == [
            ("exception", status),
            ("frame_regression", status),
        ]


def launch(ms, note=None, code=0):
    """A game that writes a run folder, and notes each launch."""
    script = (
        f"import sys, pathlib; sys.path.insert(0, {str(ROOT)!r}); from tests import timed_runs as t; "
        f"open('launches', 'a').write('{note or ms} '); out = pathlib.Path(sys.argv[1]); "
        f"run = t.write_run(out / 'run', t.timed_events({ms}), end={not code}, **t.START); "
        f"(run / 'events.jsonl').rename(out / 'events.jsonl'); sys.exit({code})"
    )
    return f"{shlex.join([sys.executable, '-c', script])} {{out}}"


def test_ab_takes_turns_after_a_warm_up_and_keeps_a_baseline(tmp_path):
    done = goblin("ab", launch(10), launch(12), "--runs", 2, "--save", "v2", cwd=tmp_path)
    assert done.returncode == 1
    assert done.stdout.count("2 runs of the base and 2 of the candidate") == 1
    assert (tmp_path / "launches").read_text().split() == ["10", "12", "12", "10", "10", "12"]
    later = goblin("ab", "v2", launch(12), "--runs", 2, "--json", cwd=tmp_path)
    assert json.loads(later.stdout)["verdict"] == "pass"


def test_a_command_that_dies_is_a_crash_and_replaces_no_baseline(tmp_path):
    long = launch(10) + " --flag" * 50
    assert goblin("ab", long, "--runs", 1, "--save", "v1", cwd=tmp_path).returncode == 0
    done = goblin("ab", launch(10, code=3), "--runs", 1, "--save", "v1", cwd=tmp_path)
    assert done.returncode == 2
    assert "was not saved" in done.stderr
    done = goblin("ab", "v1", launch(10, code=3), "--runs", 1, "--json", cwd=tmp_path)
    assert [fault["kind"] for fault in json.loads(done.stdout)["scenarios"][0]["new_faults"]] == ["crashes"]


@pytest.mark.parametrize(("noisy_ms", "runs_a_side"), [(10, 2), (11, 4)])
def test_more_runs_are_played_only_where_noise_hides_the_answer(tmp_path, noisy_ms, runs_a_side):
    # The base's first timed run is the fourth launch.
    base = launch(f'({noisy_ms} if len(open("launches").read().split()) == 4 else 10)', note="base")
    done = goblin("ab", base, launch(10), "--runs", 2, "--more-runs", 3, "--json", cwd=tmp_path)
    (scenario,) = json.loads(done.stdout)["scenarios"]
    assert len(scenario["base"]) == runs_a_side
    assert len(scenario["candidate"]) == runs_a_side
    assert scenario["verdict"] == "pass"


def test_a_command_that_writes_nothing_is_named(tmp_path):
    command = f"{shlex.quote(sys.executable)} -c \"print('no licence')\" {{out}}"
    done = goblin("ab", command, command, cwd=tmp_path)
    assert done.returncode == 2
    assert "wrote no events.jsonl into {out}: no licence" in done.stderr
