"""crash, hang and setup_error."""

import pytest

from tests.helpers import analysis_of, event, found, walk


@pytest.mark.parametrize(
    ("cause", "expected"),
    [
        ("crash", [("crash", True, "game")]),
        ("hang", [("hang", True, "game")]),
        ("failed_start", [("setup_error", True, "bot")]),
        ("interrupted", []),
        ("quit", []),
    ],
)
def test_the_launchers_cause_decides(run, cause, expected):
    folder = run([*walk(0, 4), event(4, "process_exit", cause=cause, code=-11, log=["signal 11"])], end=False)
    findings = analysis_of(folder).findings
    assert [(f.type, f.confirmed, f.fault) for f in findings] == expected
    assert all(finding.evidence[-1].text == "signal 11" for finding in findings)


def test_a_log_that_just_stops_is_never_confirmed(run):
    folders = [run(walk(0, 4), end=False) for _ in range(3)]
    assert [(f.confirmed, f.occurrences) for f in found("crash", *folders)] == [(False, 3)]


def test_a_check_without_its_input_is_skipped_and_says_why(run):
    checks = {check.id: check for check in analysis_of(run([])).checks}
    assert checks["blank_frame"].status == "skipped"
    assert checks["blank_frame"].reason == "needs pictures"
    assert {checks[name].status for name in ("stuck", "trapped", "out_of_world", "hang", "dead_input")} == {
        "skipped"
    }


def test_a_process_killed_from_outside_is_unconfirmed(run):
    folder = run([*walk(0, 4), event(4, "process_exit", cause="crash", code=-9)], end=False)
    assert [finding.confirmed for finding in found("crash", folder)] == [False]


@pytest.mark.parametrize(
    ("t", "may_crash", "is_confirmed"), [(3.5, True, False), (1, True, True), (3.5, False, True)]
)
def test_a_crash_that_the_set_up_may_have_caused_is_unconfirmed(run, t, may_crash, is_confirmed):
    fault = event(t, "setup_error", "No picture", fatal=False, may_crash=may_crash)
    folder = run([fault, event(4, "process_exit", cause="crash", code=-6)], end=False)
    assert [finding.confirmed for finding in found("crash", folder)] == [is_confirmed]


def test_a_crash_has_the_script_stack_that_godot_printed_as_it_died(run):
    log = [
        "   GDScript backtrace (most recent call first):",
        "       [0] earlier (res://a.gd:1)",
        "[1] godot(+0x6289b28) (??:0)",
        "GDScript backtrace (most recent call first):",
        "    [0] _on_signal (res://old tree.gd:24)",
        "    [1] _send (res://addons/playgoblin/play/hands.gd:9)",
    ]
    died = [event(4, "process_exit", cause="crash", code=-6, log=lines) for lines in (log, log[:3])]
    stacks = [found("crash", run([*walk(0, 4), ending], end=False))[0].stack for ending in died]
    assert stacks == [["_on_signal (res://old tree.gd:24)"], []]


def test_crashes_in_one_line_are_one_finding_wherever_the_player_stood(run):
    def crash(line, x):
        log = (
            ["GDScript backtrace (most recent call first):", f"    [0] go (res://a.gd:{line})"]
            if line
            else []
        )
        way = [] if x is None else walk(0, 2, lambda t: [x, 0, 0])
        return run([*way, event(2, "process_exit", cause="crash", code=-6, log=log)], end=False)

    folders = [crash(16, 0), crash(16, 50), crash(0, None)]
    assert [finding.occurrences for finding in found("crash", *folders)] == [3]
    assert len(found("crash", *folders, crash(40, 100), crash(0, 150))) == 3
