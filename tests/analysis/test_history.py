"""Night to night: ids, statuses, the gate and the trend."""

import json
import random

import pytest

from playgoblin import analyze, read_run
from playgoblin.analysis.findings.model import Verification
from playgoblin.analysis.findings.stored import add_verifications
from playgoblin.config import Config, Intended, Thresholds
from playgoblin.proof.verify import misses_for_a_fix
from tests.helpers import event, goblin, walk, write_run


def trap(x, z=0.0, room=3):
    return event(5, "escape", pos=[x, 0, z], escaped=False, tries=40, exhausted=True, room_m=room)


def thrown(line, message="boom"):
    return event(1, "error", message, kind="exception", file="res://a.gd", line=line, function="f")


@pytest.fixture
def night(run):
    return lambda events, previous=None: analyze([read_run(run(events))], previous=previous)


def statuses(analysis):
    return {finding.id: finding.status for finding in analysis.findings + analysis.absent}


def test_a_spot_that_drifted_keeps_its_id_and_one_four_metres_on_does_not(night):
    rng = random.Random(1)
    for x in [1.9, 5.9, *(rng.uniform(-50, 50) for _ in range(15))]:
        first = night([trap(x)])
        second = night([trap(x + 0.2, room=0.5), trap(x + 2.83, 2.83)], first)
        by_type = {finding.type: finding for finding in second.findings}
        assert by_type["stuck"].id == first.findings[0].id
        assert by_type["stuck"].status == "known"
        assert by_type["trapped"].id != first.findings[0].id
        assert (by_type["trapped"].status) == "new"
        alone = night([trap(x + 2.83, 2.83)], first)
        assert sorted(statuses(alone).values()) == ["new", "not_seen"]


def test_exceptions_keep_their_ids_when_their_lines_move(night):
    def ids(analysis):
        return {finding.variant: finding.id for finding in analysis.findings}

    first = night([thrown(10), thrown(20)])
    assert ids(night([thrown(19), thrown(29)], first)) == {"19": ids(first)["10"], "29": ids(first)["20"]}
    assert ids(night([thrown(21)], first)) == {"21": ids(first)["20"]}


def test_only_a_replay_says_fixed(run, tmp_path):
    out = tmp_path / "out"

    def report(events, code):
        done = goblin(
            "report", run(events), "--out", out, "--since", out, "--fail-on", "low", "--only-new", "--json"
        )
        assert done.returncode == code
        document = json.loads(done.stdout)
        (finding,) = document["findings"] + document["absent"]
        return finding

    name = report([trap(0)], 1)["id"]
    assert [report(events, 0)["status"] for events in ([trap(0)], walk(0, 1), [trap(0)])] == [
        "known",
        "not_seen",
        "back",
    ]
    add_verifications(out, [Verification(name, "", True, "fixed", "", 5)])
    assert report(walk(0, 1), 0)["status"] == "fixed"
    assert (out / "report.md").read_text(encoding="utf-8").startswith("# Nothing new, 1 fixed")
    assert report(walk(0, 1), 0)["status"] == "fixed"
    back = report([trap(0.1)], 1)
    assert back["id"] == name
    assert back["status"] == "back"
    assert report(walk(0, 1), 0)["status"] == "not_seen"
    trend = json.loads((out / "findings.json").read_text())["trend"]
    assert [(point["confirmed"], point["new"], point["fixed"]) for point in trend] == [
        (1, 1, 0), (1, 0, 0), (0, 0, 0), (1, 0, 0), (0, 0, 1), (0, 0, 0), (1, 1, 0), (0, 0, 0)
    ]  # fmt: skip


def test_a_night_without_proof_does_not_make_a_known_finding_new(night):
    unproved = event(5, "escape", pos=[0, 0, 0], escaped=False, tries=40, room_m=3)
    (again,) = night([trap(0)], night([unproved], night([trap(0)]))).findings
    (first_proof,) = night([trap(0)], night([unproved])).findings
    assert again.status == "known"
    assert first_proof.status == "new"


def test_an_absent_finding_that_is_intended_is_no_longer_carried(night, run):
    config = Config(intended=(Intended(reason="Walled off", type="trapped", near=(1, 0, 0)),))
    second = analyze([read_run(run(walk(0, 1)))], config, night([trap(0), trap(9)]))
    assert [f.position[0] for f in second.absent] == [9]
    assert len(second.intended) == 1


def test_a_check_that_raises_on_a_replay_costs_neither_the_report_nor_the_finding(run, tmp_path):
    (tmp_path / "debt.py").write_text(
        "from playgoblin import Check, Sighting\n"
        "def find(run, config):\n"
        "    last = [event for event in run.events if event.type == 'gold'][-1]\n"
        "    yield Sighting(severity='high', title='Debt', detail='', events=[last], key='k', proven=True)\n"
        "CHECK = Check('debt', 'Debt', find)\n"
    )
    config = Config(checks=Thresholds(files=(str(tmp_path / "debt.py"),)))
    explored = read_run(run([event(1, "gold")], fixed_fps=60))
    (found,) = analyze([explored], config).findings
    marks = {"finding_type": "debt", "scene": found.scene, "fingerprint": found.fingerprint}
    replay = read_run(run([event(9, "replay", found.id, role="confirm", **marks)], purpose="replay"))
    (finding,) = analyze([explored, replay], config).findings
    assert finding.confirmed is True
    assert finding.replay.tries == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [(None, "no findings.json"), ("{", "not as PlayGoblin wrote"), ('{"schema": 2}', "upgrade PlayGoblin")],
)
def test_a_previous_report_that_cannot_be_read_is_an_error(run, tmp_path, text, message):
    if text:
        (tmp_path / "findings.json").write_text(text)
    done = goblin("report", run([]), "--since", tmp_path, "--out", tmp_path / "out")
    assert done.returncode == 2
    assert message in done.stderr


def test_a_replay_folder_outside_the_report_is_refused(run, tmp_path):
    goblin("report", run([thrown(3)], fixed_fps=60), "--out", tmp_path / "old")
    path = tmp_path / "old" / "findings.json"
    path.write_text(path.read_text().replace('"proof/', '"proof/../../'))
    done = goblin("verify", tmp_path / "old")
    assert done.returncode == 2
    assert "plain name" in done.stderr


def test_ground_is_lost_only_where_a_whole_survey_found_no_way_to_it(night):
    def surveyed(metres, complete):
        walkable = [part for x in range(metres) for part in (x + 0.5, 0, 0.5)]
        return [*walk(0, 4), event(4, "ground", cell_m=1, walkable=walkable, complete=complete)]

    first = night(walk(0, 19))
    assert [row.amount for row in night(surveyed(10, True), first).lost_ground] == [20]
    assert night(surveyed(10, False), first).lost_ground == []
    assert night(surveyed(20, True), first).lost_ground == []


@pytest.mark.parametrize(("fault", "confirmed"), [(trap(0), False), (thrown(3), True)])
def test_a_finding_that_never_comes_back_is_unconfirmed_unless_it_was_logged(run, fault, confirmed):
    explored = read_run(run([fault], fixed_fps=60))
    (found,) = analyze([explored]).findings
    marks = {"finding_type": found.type, "scene": found.scene, "fingerprint": found.fingerprint}
    label = event(9, "replay", found.id, found.position, role="confirm", **marks)
    misses = [read_run(run([label], purpose="replay")) for _ in range(2)]
    hit = read_run(run([fault, thrown(7, "only in the replay"), label], purpose="replay"))
    (never,) = analyze([explored, *misses]).findings
    assert never.confirmed == confirmed
    assert never.replay.happened == 0
    assert never.replay.tries == 2
    (once,) = analyze([hit, *misses, explored]).findings
    assert once.confirmed is True
    assert once.replay.happened == 1
    assert once.replay.tries == 3
    assert once.occurrences == 1


def test_the_less_often_a_fault_came_back_the_more_misses_it_takes_to_be_fixed():
    assert [misses_for_a_fix(*rate) for rate in ((3, 3), (5, 10), (2, 10))] == [5, 10, 37]


def test_a_reports_folder_stands_for_its_last_night(tmp_path):
    qa = tmp_path / "qa"
    write_run(qa / "runs" / "20260101-020000-s1", [event(1, "error", "Long since fixed", kind="exception")])
    goblin("report", write_run(qa / "runs" / "20260102-020000-s1", [event(1, "note")]), "--out", qa)
    write_run(qa / "runs" / "20260103-020000-s1", [event(1, "note")])

    def days(folder):
        report = json.loads(goblin("report", folder, "--json", cwd=tmp_path).stdout)
        return [run["id"][7] for run in report["runs"]]

    assert days(qa) == ["2", "3"]
    assert days(qa / "runs") == ["1", "2", "3"]
