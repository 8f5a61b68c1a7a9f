import math
import random

import pytest

from playgoblin import analyze, read_run
from playgoblin.analysis.checks import all_checks
from playgoblin.analysis.checks.base import Check
from tests.helpers import analysis_of, event, found


def stuck(*places):
    return [event(t, "stuck", pos=list(place)) for t, place in enumerate(places, 1)]


def test_the_same_x_and_z_on_two_floors_are_two_findings(run):
    findings = found("stuck", run(stuck((5, 0, 5), (5, 4, 5)), "unity"))
    assert [finding.confirmed for finding in findings] == [False, False]
    assert findings[0].id != findings[1].id


def test_the_same_place_in_two_scenes_is_two_findings(run):
    assert len(found("stuck", *(run(stuck((5, 0, 5)), "unity", scene=scene) for scene in "AB"))) == 2


def test_replays_add_no_occurrences_and_no_coverage(run):
    throw = event(1, "error", "Boom")
    analysis = analysis_of(
        run([throw]), run([throw, event(2, "pos", pos=[0, 0, 1], grounded=True)], purpose="replay")
    )
    assert analysis.findings[0].occurrences == 1
    assert analysis.coverage == []


def test_runs_with_one_id_stay_apart(run):
    analysis = analysis_of(*(run([], run_id="same") for _ in range(2)))
    assert [summary.id for summary in analysis.runs] == ["same", "same~2"]


def test_a_check_that_throws_is_failed_and_the_others_go_on(run, monkeypatch):
    broken = Check("broken", "Broken", lambda run, config: [1 / 0])
    monkeypatch.setattr(
        "playgoblin.analysis.findings.analysis.all_checks", lambda config: (broken, *all_checks(config))
    )
    analysis = analyze([read_run(run([event(1, "error", "Boom")]))])
    assert analysis.checks[0].status == "failed"
    assert len(analysis.findings) == 1
    assert "ZeroDivisionError" in analysis.checks[0].reason


@pytest.mark.parametrize("seed", range(15))
def test_merging_loses_nothing_and_ignores_the_order_of_runs(run, seed):
    rng = random.Random(seed)
    places = [[[round(rng.uniform(-9, 9), 2) for _ in "xyz"] for _ in range(40)] for _ in range(4)]
    folders = [run(stuck(*of_run), "unity") for of_run in places]
    analysis = analysis_of(*folders)
    leaders = [finding.position for finding in analysis.findings]
    assert sum(finding.occurrences for finding in analysis.findings) == 160
    assert len({finding.id for finding in analysis.findings}) == len(leaders) < 160
    assert all(math.dist(a, b) > 2 for index, a in enumerate(leaders) for b in leaders[:index])
    assert all(
        min(math.dist(place, leader) for leader in leaders) <= 2 for of_run in places for place in of_run
    )
    rng.shuffle(folders)
    assert analysis_of(*folders).to_json() == analysis.to_json()
