import pytest

from tests.helpers import analysis_of, event, found


def loads(counts):
    return [
        line
        for number, count in enumerate(counts)
        for line in (
            event(3 * number + 2, "frames", ms=[16], counters={"objects": count}),
            event(3 * number + 3, "scene_change", "res://level.tscn"),
        )
    ]


def test_growth_with_each_load_is_a_leak(run):
    (finding,) = found("memory_leak", run(loads([1000, 1400, 1600, 1800, 2000])))
    assert finding.confirmed
    assert "about 200 objects" in finding.detail


@pytest.mark.parametrize(
    "counts", [[1000, 1900, 1900, 1900, 1900], [1000, 1000, 1000, 1900, 1900], [1000, 1300, 1600, 1100, 1400]]
)
def test_a_cache_that_fills_or_is_emptied_is_none(run, counts):
    assert found("memory_leak", run(loads(counts))) == []


def test_too_few_loads_skip_the_check(run):
    checks = {check.id: check.status for check in analysis_of(run(loads([1000, 2000]))).checks}
    assert checks["memory_leak"] == "skipped"


def test_one_leak_is_one_finding_though_every_scene_of_the_round_shows_it(run):
    def rounds(level):
        scenes = [("menu", 10), (level, 500)] * 6
        return [
            line
            for number, (scene, nodes) in enumerate(scenes)
            for line in (
                event(3 * number + 1, "scene_change", f"res://{scene}.tscn"),
                event(3 * number + 2, "frames", ms=[16], counters={"nodes": nodes, "objects": 100 * number}),
            )
        ]

    (finding,) = found("memory_leak", run(rounds("cave")), run(rounds("tower")))
    assert finding.title == "Memory grows with each load in cave.tscn"
    assert "loaded in between: menu.tscn." in finding.detail
    assert "tower.tscn" in finding.detail
