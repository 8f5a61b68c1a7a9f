"""stuck, trapped, out_of_world, no_movement and dead_input."""

import pytest

from tests.helpers import analysis_of, event, found, walk


def by_time(*lists):
    return sorted((line for lines in lists for line in lines), key=lambda line: line["t"])


def fall(seconds):
    return [*walk(0, 5), *walk(5, seconds, lambda t: [6, -5 * t * t, 0], False)[1:]]


@pytest.mark.parametrize(
    ("escape", "expected"),
    [
        ({"escaped": False, "exhausted": True, "room_m": 0.2}, [("stuck", True)]),
        ({"escaped": False, "exhausted": True, "room_m": 3}, [("trapped", True)]),
        ({"escaped": False, "exhausted": False, "room_m": 3}, [("trapped", False)]),
        ({"escaped": True, "room_m": 0.2}, []),
    ],
)
def test_only_a_finished_escape_test_confirms(run, escape, expected):
    folders = [run([event(9, "escape", pos=[1, 0, 1], tries=30, **escape)]) for _ in range(3)]
    assert [(finding.type, finding.confirmed) for finding in analysis_of(*folders).findings] == expected


def test_a_trap_lists_the_inputs_that_led_into_it(run):
    inputs = [event(t, "input", frame=t * 60, hold=[f"key:{key}"]) for t, key in ((1, "W"), (50, "S"))]
    escape = event(60, "escape", pos=[1, 0, 1], escaped=False, tries=30, room_m=3, since=3)
    assert found("trapped", run([*inputs, escape]))[0].inputs_before == ["Hold W for 2.0 s"]


@pytest.mark.parametrize(("keys", "expected"), [("WASD", [False]), ("WWWW", [])])
def test_wandering_into_a_wall_is_not_stuck(run, keys, expected):
    inputs = [event(6 + 4 * n, "input", frame=n, hold=[f"key:{key}"]) for n, key in enumerate(keys)]
    folder = run(by_time(walk(0, 30, lambda t: [min(t, 5), 0, 0]), inputs), source="wander")
    assert [finding.confirmed for finding in found("stuck", folder)] == expected


def test_an_endless_fall_is_placed_at_the_last_ground(run):
    (finding,) = found("out_of_world", run(fall(18)))
    assert finding.confirmed is True
    assert finding.position == (5, 0, 0)


def test_a_fall_cut_short_by_the_end_of_the_run_is_unconfirmed(run):
    assert [finding.confirmed for finding in found("out_of_world", run(fall(6)))] == [False]


@pytest.mark.parametrize("seconds", [3, 8, 18])
def test_a_pit_that_respawns_is_by_design(run, seconds):
    assert found("out_of_world", run([*fall(seconds), *walk(5.5 + seconds, 5)])) == []


def test_the_bots_own_rescue_does_not_excuse_a_fall(run):
    rescue = event(23, "input", frame=1380, hold=["key:R"])
    assert [f.confirmed for f in found("out_of_world", run([*fall(18), rescue, *walk(23.5, 5)]))] == [True]


def test_a_game_over_screen_during_a_fall_leaves_it_unconfirmed(run):
    folder = run(by_time(fall(18), [event(8, "text", "You died")]))
    assert [finding.confirmed for finding in found("out_of_world", folder)] == [False]


@pytest.mark.parametrize(
    ("place", "player", "expected"),
    [
        (lambda t: [0.01 * t, t % 2, 0], {"space": "3d"}, [True]),
        (lambda t: [0, 0, 0], {"guessed": True}, [False]),
        (lambda t: [0, 0, t], {"space": "3d"}, []),
        (lambda t: [0, t, 0], {"space": "2d", "gravity": False}, []),
    ],
)
def test_no_movement(run, place, player, expected):
    start = [event(0, "player_found", "P", **player), event(0, "input", frame=0, hold=["key:W"])]
    assert [
        finding.confirmed for finding in found("no_movement", run(start + walk(0, 25, place)))
    ] == expected


@pytest.mark.parametrize(
    ("last", "expected"),
    [({}, [True]), ({"clear": False}, [False]), ({"others_worked": False}, [False]), ({"worked": True}, [])],
)
def test_dead_input_needs_three_fair_tries(run, last, expected):
    probe = {"expected": "move", "worked": False, "clear": True, "others_worked": True, "hold": ["key:A"]}
    events = [event(t, "probe", "move_left", **probe | change) for t, change in enumerate([{}, {}, last])]
    assert [finding.confirmed for finding in found("dead_input", run(events))] == expected


def test_a_parachute_is_not_a_confirmed_fall(run):
    glide = walk(0, 20, lambda t: [t, 200 - 6 * t, 0], False)
    assert [finding.confirmed for finding in found("out_of_world", run(glide))] == [False]


def test_time_without_a_player_is_not_time_without_movement(run):
    assert (
        found("no_movement", run([*walk(0, 0), event(1, "player_lost"), *walk(25, 0.5, lambda t: [0, 0, 0])]))
        == []
    )


def test_a_fall_after_a_long_jump_is_placed_at_the_ground_that_it_passed(run):
    beside_the_hole = walk(0, 2, lambda t: [10, 0, 0])
    ledge = walk(3, 2, lambda t: [4, 5, 0])
    leap = walk(5, 18, lambda t: [min(11, 4 + 7 * t), 5 - 5 * t * t, 0], False)[1:]
    assert [finding.position for finding in found("out_of_world", run(beside_the_hole + ledge + leap))] == [
        (10, 0, 0)
    ]


@pytest.mark.parametrize(("metres_a_second", "findings"), [(2, 0), (0, 1)])
def test_a_key_that_moved_the_player_earlier_in_the_run_is_not_dead(run, metres_a_second, findings):
    presses = [
        event(t, "input", frame=t * 60, hold=["key:S"] if t % 3 == 0 else []) for t in (0, 2, 3, 5, 6, 8)
    ]
    facts = {"expected": "move", "hold": ["key:S"], "clear": True, "others_worked": True}
    probes = [
        {"t": t, "type": "probe", "detail": "down", "data": facts | {"worked": False}} for t in (10, 11, 12)
    ]
    events = [*presses, *walk(0, 9, lambda t: [0, 0, metres_a_second * t]), *probes]
    assert len(found("dead_input", run(sorted(events, key=lambda event: event["t"])))) == findings


@pytest.mark.parametrize(("body", "confirmed"), [({}, False), ({"size": [1, 2, 1]}, True)])
def test_the_hero_of_a_card_game_is_not_meant_to_move(run, body, confirmed):
    hero = [event(0, "player_found", "/root/Player", **body), event(0, "input", frame=0, hold=["key:W"])]
    turn = event(26, "click", "End turn", path="/root/End", wired=True, changes=["text"])
    (finding,) = found("no_movement", run([*hero, *walk(0, 25, lambda t: [0, 0, 0]), turn]))
    assert finding.confirmed == confirmed
