"""What each release stored still opens whole: reports, run folders, archives, tapes and baselines."""

import json
import shutil

import pytest

from playgoblin import read_run
from tests.helpers import GAMES, ROOT, goblin
from tests.playing import play, verify

RELEASED = ROOT / "fixtures" / "released"


def stored_report(folder):
    return json.loads((folder / "findings.json").read_text())


def ids(document):
    return {finding["id"]: finding["type"] for finding in document["findings"]}


def reasons(results):
    return [result["reason"] for result in results.values()]


def ways(folder):
    return json.loads((folder / "playgoblin-archive" / "ways.json").read_text())


@pytest.fixture
def of_0_2(tmp_path):
    """The report of a night of `keep`."""
    return shutil.copytree(RELEASED / "0.2.0", tmp_path / "out")


@pytest.fixture
def of_0_3(tmp_path):
    """The report of a night of `caves`."""
    return shutil.copytree(RELEASED / "0.3.0" / "report", tmp_path / "released")


def test_a_report_of_0_2_opens_with_the_same_ids_and_no_second_point_on_the_trend(of_0_2, tmp_path):
    stored = stored_report(of_0_2)
    assert sorted(ids(stored).values()) == ["dead_button", "exception"]
    retold = [["Click “Start”", "Go north-east to (27.9, 0, 7.1), jumping on the way"], ["Click “Credits”"]]
    proofs = [f["replay"] | {"steps": steps} for f, steps in zip(stored["findings"], retold, strict=True)]
    for out in (tmp_path / "elsewhere", of_0_2):
        again = json.loads(goblin("report", of_0_2, "--out", out, "--json").stdout)
        assert ids(again) == ids(stored)
        assert [finding["replay"] for finding in again["findings"]] == proofs
        assert again["trend"] == stored["trend"]


def test_the_tapes_of_0_2_replay(of_0_2, tmp_path):
    found = verify(of_0_2, tmp_path, "chest,credits", "--game", GAMES / "keep", "--headless", code=1)
    assert reasons(found) == ["it happened on try 1, by its tape"] * 2


def test_resume_and_since_take_a_report_of_0_2(of_0_2, tmp_path):
    before = ids(stored_report(of_0_2))
    flags = ["--resume", of_0_2, "--since", of_0_2, "--headless"]
    report = play("keep", tmp_path, *flags, faults="chest,credits", minutes=0.5).report
    assert [run["seed"] for run in report["runs"]] == [2]
    statuses = {finding["id"]: finding["status"] for finding in report["findings"] + report["absent"]}
    assert statuses == {
        name: "known" if kind == "dead_button" else "not_seen" for name, kind in before.items()
    }
    assert len(report["trend"]) == 2


def test_a_report_of_0_3_opens_with_the_same_findings_proof_and_code(of_0_3, tmp_path):
    stored = stored_report(of_0_3)
    (finding,) = stored["findings"]
    assert finding["replay"]["happened"] == 3
    for out in (tmp_path / "elsewhere", of_0_3):
        again = json.loads(goblin("report", of_0_3, "--out", out, "--json").stdout)
        assert ids(again) == ids(stored)
        assert again["findings"][0]["replay"] == finding["replay"]
        assert again["findings"][0]["source"] == finding["source"]
        assert [run["problems"] for run in again["runs"]] == [[], []]
        assert again["met"]["code"]["met"] == 27
        assert again["met"]["code"]["of"] == 28
        assert again["coverage"] == stored["coverage"]
        assert again["trend"] == stored["trend"]


def test_every_way_in_an_archive_of_0_3_is_read(of_0_3, tmp_path):
    """A report of shards writes the ways that it could read into an archive of its own."""
    assert goblin("report", of_0_3, "--out", tmp_path / "merged").returncode == 0
    assert len(ways(of_0_3)) == 35
    assert ways(tmp_path / "merged") == ways(of_0_3)


def test_a_night_sets_out_from_an_archive_of_0_3_and_finds_nothing_lost_or_new(of_0_3, tmp_path):
    stored = stored_report(of_0_3)
    night = play("caves", tmp_path, "--headless", "--since", of_0_3, faults="gem", runs=4, minutes=0.2)
    old_runs = {run["id"] for run in stored["runs"]}
    assert old_runs & {run.start.started_from.tape for run in night.runs}
    assert [finding["title"] for finding in night.report["findings"] if finding["status"] != "known"] == []
    # The build is the same, so a way that is gone or a block under a second name was misread.
    assert set(ways(night.out)) >= set(ways(of_0_3))
    blocks = [name for name in ways(night.out) if name.startswith("code:")]
    assert len(blocks) <= night.report["met"]["code"]["of"]


def test_the_tape_of_a_finding_of_0_3_replays(of_0_3, tmp_path):
    found = verify(of_0_3, tmp_path, "gem", "--game", GAMES / "caves", "--headless", code=1)
    assert reasons(found) == ["it happened on try 1, by its tape"]


def test_the_outline_of_0_3_tells_a_mend_from_code_that_no_longer_runs(of_0_3, tmp_path):
    game = shutil.copytree(GAMES / "caves", tmp_path / "game")
    source = (game / "cave.gd").read_text()
    failing = "\t_gems[0] += 1"

    (game / "cave.gd").write_text(source.replace(failing, f"\treturn\n{failing}"))
    (reason,) = reasons(verify(of_0_3, tmp_path, "gem", "--game", game, "--headless", code=3))
    assert "the code that failed did not run" in reason

    (game / "cave.gd").write_text(source.replace(failing, f"\tif not _gems.is_empty():\n\t{failing}"))
    found = verify(of_0_3, tmp_path, "gem", "--game", game, "--headless", code=0)
    assert reasons(found) == ["it did not happen in 5 replays, by its tape"]


def test_a_tape_that_a_person_recorded_with_0_3_begins_a_run(tmp_path, monkeypatch):
    shutil.copytree(RELEASED / "0.3.0" / "playgoblin-tapes", tmp_path / "playgoblin-tapes")
    monkeypatch.chdir(tmp_path)
    path = read_run(tmp_path / "playgoblin-tapes" / "ledge").track.xyz[:-1].tolist()
    assert path[0] != path[-1]
    (run,) = play("caves", tmp_path, "--headless", "--from", "ledge", minutes=0.1).runs
    assert run.track.xyz[: len(path)].tolist() == path


def test_a_baseline_of_0_3_is_compared_with_todays_build(tmp_path):
    shutil.copytree(RELEASED / "0.3.0" / "playgoblin-baselines", tmp_path / "playgoblin-baselines")
    flags = ["--runs", 2, "--more-runs", 0, "--headless", "--allow-mismatch", "--json"]
    done = goblin("ab", "v1", GAMES / "gallery", *flags, cwd=tmp_path)
    (scenario,) = json.loads(done.stdout)["scenarios"]
    # Which of the other verdicts it gets depends on the machine.
    assert scenario["verdict"] != "not_comparable", scenario["reasons"]
    assert len(scenario["base"]) == 2
    assert "frame_mean" in [metric["metric"] for metric in scenario["metrics"]]
