import pytest

from tests.helpers import event, found, walk


def play(ms_at):
    """A walk along x at a metre a second, with a batch of frames each second."""
    frames = [event(t, "frames", ms=ms_at(t)) for t in range(1, 61)]
    return sorted(walk(0, 60) + frames, key=lambda line: line["t"])


def test_one_finding_for_each_slow_place(run):
    folders = [run(play(lambda t: [50 if t in (10, 11, 12, 40, 41) else 8] * 30)) for _ in range(2)]
    findings = found("fps_drop", *folders)
    assert sorted((f.position[0], f.occurrences, f.confirmed) for f in findings) == [
        (10, 2, True),
        (40, 2, True),
    ]


def test_a_hitch_a_load_and_a_slow_machine_are_no_drop(run):
    assert found("fps_drop", run(play(lambda t: [8] * 29 + [2000 if t == 20 else 8]))) == []
    assert found("fps_drop", run(play(lambda t: [90 if t < 3 else 8] * 30))) == []
    assert found("fps_drop", run(play(lambda t: [60] * 30))) == []


def test_the_budget_can_be_set(run):
    folder = run(play(lambda t: [20 if t in (10, 11) else 8] * 30))
    assert found("fps_drop", folder) == []
    assert len(found("fps_drop", folder, checks={"fps_budget_ms": 16.7})) == 1


def test_protocol_1_drops_are_placed_too(run):
    drops = [
        event(t, "fps_drop", pos=[x, 0, 0], ms="50", seconds="1.2") for t, x in ((9, 0), (19, 3), (29, 60))
    ]
    assert [finding.occurrences for finding in found("fps_drop", run(drops, "unity"))] == [2, 1]


@pytest.mark.parametrize(
    ("gpu", "scripts_ms", "drops"),
    [
        ("llvmpipe (LLVM 21.1.8, 256 bits)", 0.3, 0),
        ("llvmpipe (LLVM 21.1.8, 256 bits)", 90, 1),
        ("Radeon", 0.3, 1),
    ],
)
def test_drawing_in_software_is_not_the_games_cost(run, gpu, scripts_ms, drops):
    events = play(lambda t: [160 if t in (10, 11) else 8] * 30)
    for frames in (line["data"] for line in events if line["type"] == "frames"):
        frames["update_ms"] = [scripts_ms if frames["ms"][0] > 8 else 0.3] * 30
    assert len(found("fps_drop", run(events, machine={"gpu": gpu}))) == drops
