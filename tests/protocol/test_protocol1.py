"""Folders of the original PlayGoblin, in the dialects of its two writers."""

from tests.helpers import analysis_of, event, found, walk

STACK = """UnityEngine.Debug:LogError (object)
Door.Open () (at Assets/Door.cs:12)
Player.Update () (at Assets/Player.cs:40)"""


def falling(t):
    return [10, 1 - 4.9 * t * t, 5]


def test_unity_error_and_its_summary_are_one_finding_with_stack_and_count(run):
    first = event(3, "exception", "NullReferenceException: x", pos=[1, 0, 2], hash="ab", stack=STACK)
    summary = event(
        60, "error_summary", "NullReferenceException: x", hash="ab", kind="exception", count="40", first_t="3"
    )
    (finding,) = found("exception", run([first, summary], "unity"))
    assert finding.severity == "critical"
    assert finding.occurrences == 40
    assert finding.position == (1, 0, 2)
    assert finding.detail == "At Assets/Door.cs:12, in Door.Open."
    assert len(finding.stack) == 3


def test_unity_errors_that_differ_by_a_number_are_one(run):
    events = [event(n, "error", f"Enemy {n} has no target", hash=str(n), stack=STACK) for n in range(1, 4)]
    assert [(f.severity, f.occurrences) for f in found("exception", run(events, "unity"))] == [("high", 3)]


def test_unreal_python_start_up_errors_are_noise(run):
    lines = [
        "LogPython: Traceback",
        'LogPython: File "C:\\UE\\Engine\\Plugins\\x.py"',
        "LogScript: Accessed None",
    ]
    events = [
        event(60, "error_summary", line, hash=line, kind="error", count="1", first_t="0.5") for line in lines
    ]
    findings = analysis_of(run(events, "unreal")).findings
    assert [(f.type, f.occurrences) for f in findings] == [("exception", 1), ("engine_noise", 2)]


def test_an_unreal_run_that_died_cannot_vouch_for_errors(run):
    checks = analysis_of(run(walk(0, 5, grounded=None), "unreal", end=False)).checks
    assert next(check.status for check in checks if check.id == "exception") == "skipped"


def test_unreal_fall_is_placed_at_the_hole_in_centimetres(run):
    events = [*walk(0, 10, lambda t: [t, 1, 5], None), *walk(10, 2, falling, None)[1:]]
    events.append(
        event(12, "out_of_world", "below_world", pos=[10, -18.6, 5], reason="below_world", fell_to="10,-18,5")
    )
    (finding,) = found("out_of_world", run(events, "unreal"))
    assert finding.confirmed is True
    assert finding.position == (10, 1, 5)
    assert finding.place == "(1000, 500, 100) cm"


def test_unity_waypoints_are_not_ground_visited(run):
    events = [*walk(0, 1, lambda t: [1, 0, 1], None), event(1, "waypoint", pos=[50, 0, 50])]
    (floor,) = analysis_of(run(events, "unity", summary={"run_id": "r", "coverage": 0.5})).coverage
    assert floor.visited == 4
    assert floor.percent is None


def test_unity_scene_comes_from_the_events_and_not_the_summary(run):
    events = [
        event(5, "stuck", pos=[0, 0, 0]),
        event(6, "scene_change", "Level2"),
        event(9, "stuck", pos=[0, 0, 0]),
    ]
    findings = found("stuck", run(events, "unity", summary={"run_id": "r", "scene": "Level2"}))
    assert sorted(finding.scene for finding in findings) == ["Level1", "Level2"]


def test_stuck_and_trapped_are_unconfirmed_until_they_repeat(run):
    for kind in ("stuck", "trapped"):
        once, again = (
            run([event(5, kind, pos=[x, 0, 0], blocked_by="Crate @0.12m")], "unity") for x in (0, 1)
        )
        assert [finding.confirmed for finding in found(kind, once)] == [False]
        assert [(f.confirmed, f.occurrences) for f in found(kind, once, again)] == [(True, 2)]


def test_a_dead_button_takes_two_clicks(run):
    click = event(1, "ui_click", "Shop", path="Menu:Shop", label="Shop", result="no_change")
    unity = run([click, click, event(2, "dead_button", "Shop", path="Menu:Shop")], "unity")
    unreal = [run([event(2, "dead_button", path="WBP_Menu/Shop", label="")], "unreal") for _ in range(2)]
    assert [(f.title, f.confirmed) for f in found("dead_button", unity)] == [
        ("The button “Shop” does nothing in Level1", True)
    ]
    assert [finding.confirmed for finding in found("dead_button", unreal[0])] == [False]
    assert [finding.confirmed for finding in found("dead_button", *unreal)] == [True]


def test_the_writers_own_verdicts_become_findings(run):
    events = [
        event(1, "placeholder_text", "Text Block", path="WBP/T"),
        event(1, "placeholder_text", "Recoger todo", path="WBP/U"),
        *[
            event(t, "prototype_look", "Cube_3", pos=[1, 0, 1], reason="basic_shape", total="1")
            for t in (1, 2)
        ],
        event(3, "dead_input", "Mouse look did nothing", pos=[0, 0, 0], input="look"),
        event(4, "setup_error", "No pawn"),
        event(5, "click", button="3"),
        event(6, "waypoint_timeout", pos=[0, 0, 0]),
    ]
    analysis = analysis_of(run(events, "unreal"))
    assert [(f.type, f.severity, f.occurrences, f.fault) for f in analysis.findings] == [
        ("dead_input", "high", 1, "game"),
        ("placeholder_text", "medium", 1, "game"),
        ("prototype_look", "low", 1, "game"),
        ("setup_error", "critical", 1, "bot"),
    ]
    assert analysis.runs[0].problems == []
