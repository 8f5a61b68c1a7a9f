"""The --out folder keeps the user's files, its own history, and its exit code."""

import json

import pytest

from playgoblin.analysis.findings.stored import read_report
from playgoblin.errors import GoblinError
from playgoblin.night.planning import seeds_for
from playgoblin.report.folder import REPORT_FILES, claimed
from tests.helpers import analysis_of, event, goblin, walk

THROWN = event(1, "error", "boom", kind="exception", file="res://a.gd", line=3, function="f")


def report(folder, out, *flags):
    done = goblin("report", folder, "--out", out, "--fail-on", "low", "--only-new", "--json", *flags)
    return done.returncode, json.loads(done.stdout)


@pytest.mark.parametrize("name", REPORT_FILES)
def test_a_file_of_the_users_is_in_the_way(tmp_path, name):
    mine = tmp_path / name / "mine.txt" if "." not in name else tmp_path / name
    mine.parent.mkdir(exist_ok=True)
    mine.write_text('{"game": "mine", "runs": []}')
    with (
        pytest.raises(GoblinError, match=f"{name} was not made by PlayGoblin"),
        claimed(tmp_path, REPORT_FILES),
    ):
        pass


def test_a_report_beside_the_users_files_leaves_them(run, tmp_path):
    (tmp_path / "notes.md").write_text("mine")
    for _ in range(2):
        assert goblin("report", run([THROWN]), "--out", ".", cwd=tmp_path).returncode == 0
    assert (tmp_path / "notes.md").read_text(encoding="utf-8") == "mine"
    assert not (tmp_path / ".gdignore").exists()


def test_history_is_carried_on_without_since(run, tmp_path):
    out = tmp_path / "out"
    assert report(run([THROWN], seed=1), out)[0] == 1
    code, second = report(run(walk(0, 3), seed=2), out)
    assert code == 0
    assert [finding["status"] for finding in second["absent"]] == ["not_seen"]
    assert len(second["trend"]) == 2


@pytest.mark.parametrize("with_since", [False, True])
def test_a_retry_gives_the_same_exit_code_and_one_point(run, tmp_path, with_since):
    out = tmp_path / "out"
    report(run(walk(0, 3), seed=1), out)
    tonight = run([THROWN], seed=2)
    first, retried = (report(tonight, out, *["--since", out] * with_since) for _ in range(2))
    assert first[0] == 1
    assert len(first[1]["trend"]) == 2
    assert retried == first


def test_since_another_folder_loses_nothing_that_out_held(run, tmp_path):
    report(run([THROWN], seed=1), tmp_path / "out")
    report(run(walk(0, 3), seed=2), tmp_path / "other")
    _, third = report(run(walk(0, 4), seed=3), tmp_path / "out", "--since", tmp_path / "other")
    assert [finding["title"] for finding in third["absent"]] == ["boom"]


def test_a_second_night_plays_new_seeds(run, tmp_path):
    out = tmp_path / "out"
    assert list(seeds_for(3, "1/1", None, out, None)) == [1, 2, 3]
    report(run(walk(0, 3), seed=7), out)
    before = read_report(out)
    assert list(seeds_for(3, "1/1", None, out, before)) == [8, 9, 10]
    assert list(seeds_for(3, "1/1", 1, out, before)) == [1, 2, 3]
    assert [list(seeds_for(4, f"{shard}/2", None, out, before)) for shard in (1, 2)] == [[9, 11], [10, 12]]


@pytest.mark.parametrize("rule", [{"never": True}, {"not_before": 1}])
def test_a_rule_against_an_event_that_never_occurs_has_not_passed(run, rule):
    folder = run([*walk(0, 5), event(5, "death")])
    analysis = analysis_of(folder, expect=[{"event": "daeth"} | rule])
    checks = [check for check in analysis.checks if check.id.startswith("expectation")]
    assert {check.status for check in checks} == {"skipped"}
    assert "daeth" in checks[-1].reason
