"""The checks of the laws, on written runs: each breach, and each exception that must not be reported."""

import random

import msgspec
import pytest

from playgoblin import read_run
from playgoblin.project.handlings import handlings_in
from playgoblin.protocol.code import Code, OutlinedFunction, OutlinedStatement
from playgoblin.protocol.files import LAST_LAUNCH, SAVE
from playgoblin.protocol.secrets import Scrubber
from tests.helpers import analysis_of, event, found, walk, write_run

WORKED = {"wired": True, "changes": ["scene"]}


def values(t, gone=(), hidden=(), **held):
    unset = {"screen": list(hidden)} if hidden else {}
    return event(t, "variables_changed", frame=round(t * 60), gone=list(gone), unset=unset, set=held)


def shown(t, **numbers):
    """Variables of `Stats`, each with a label of its own."""
    return values(t, Stats=numbers, screen={name.title(): value for name, value in numbers.items()})


def click(t, label):
    return event(t + 0.75, "click", label, path=f"/root/Menu/{label}", **WORKED)


def with_code(folder, *statements, name="act", waits=(), scripts=1, uses=()):
    outlined = (OutlinedStatement(7, "a", 0, -1), OutlinedStatement(8, "b", 1, 0))
    handlings = handlings_in(name, statements)
    functions = tuple(
        OutlinedFunction(f"res://{script}.gd", name, outlined, uses, (), handlings, waits)
        for script in "abc"[:scripts]
    )
    (folder / "code.json").write_bytes(msgspec.json.encode(Code(2, functions, (), "")))
    return folder


def verdicts(kind, folder, **config):
    return [(finding.title, finding.confirmed) for finding in found(kind, folder, **config)]


def in_order(*events):
    return [*sorted(events, key=lambda one: one["t"]), event(99, "input", frame=5940)]


DEBT = in_order(shown(0, gold=30), shown(5, gold=12), shown(9, gold=-5))
SPENDS = ("if gold < price", "gold - = price + oil")


@pytest.mark.parametrize(
    ("code", "confirmed"),
    [(SPENDS, [True]), (["gold - = fine"], [False]), ([*SPENDS, "if gold < 0", "pay_interest ( )"], [])],
    ids=["guarded", "no limit", "debt is provided for"],
)
def test_a_sum_below_zero_is_judged_by_what_the_code_provides_for(run, code, confirmed):
    title = "`Stats.gold` goes below zero, from 12 to -5"
    assert verdicts("impossible_number", with_code(run(DEBT), *code)) == [(title, one) for one in confirmed]


@pytest.mark.parametrize(
    "events",
    [
        [shown(0, gold=30), shown(5, gold=-5), shown(5.5, gold=0)],
        [shown(0, gold=30), shown(5, gold=12), values(9, Stats={"gold": -5}, screen={"Gold": 0, "Loss": -5})],
        [shown(0, gold=-1), shown(5, gold=12), shown(9, gold=-1)],
        [shown(0, gold=3.5), shown(5, gold=1.25), shown(9, gold=-2.5)],
    ],
    ids=["put right at once", "not shown", "stands for none", "no count"],
)
def test_numbers_below_zero_that_are_no_fault(run, events):
    assert verdicts("impossible_number", with_code(run(in_order(*events)), *SPENDS)) == []


def test_a_variable_that_is_marked_as_meant_is_left_alone(run):
    folder = with_code(run(DEBT), *SPENDS)
    (finding,) = found("impossible_number", folder)
    assert "add 'Stats.gold' to `meant`" in finding.detail
    assert verdicts("impossible_number", folder, laws={"meant": ["Stats.gold"]}) == []


@pytest.mark.parametrize(
    ("first", "code", "is_reported"),
    [(5, "health + = 1", True), (5, "if health > max_health", False), (0, "health + = 1", False)],
    ids=["past it", "overheal", "a score beside the best"],
)
def test_a_number_above_its_maximum(run, first, code, is_reported):
    events = [values(0, Stats={"health": first, "max_health": 5}, screen={"Health": first})]
    folder = with_code(run(in_order(*events, shown(3, health=4), shown(6, health=7))), code)
    expected = [("`Stats.health` passes its maximum of 5, from 4 to 7", True)]
    assert verdicts("impossible_number", folder) == (expected if is_reported else [])


def test_a_bar_whose_variable_stops_being_a_number(run):
    events = in_order(shown(0, fuel=5), shown(3, fuel=4), shown(6, fuel="NaN"))
    assert verdicts("impossible_number", run(events)) == [
        ("`Stats.fuel` stops being a number, from 4 to NaN", True)
    ]


def two_games(label="New game", ending="Game over", **again):
    first = {"score": 0, "record": 0, "lives": 3, "crown": 0}
    last = {"score": 40, "record": 0, "lives": 0, "crown": 40}
    labels = [name.title() for name in first]
    return in_order(
        values(0, Stats=first),
        click(1, label),
        shown(1.2, **first),
        shown(5, score=10),
        shown(9, score=40),
        shown(12, lives=0),
        shown(14, crown=40),
        event(15, "text", ending),
        values(18, hidden=labels),
        click(20, label),
        shown(20.2, **last | {"lives": 3} | again),
    )


def test_a_new_game_may_keep_the_best_score_and_not_the_score(run):
    assert verdicts("carried_over", run(two_games(score=0))) == []
    assert verdicts("carried_over", run(two_games())) == [
        ("A new game keeps `Stats.score` from the last one", True)
    ]


def test_a_button_that_leads_back_into_the_same_game_begins_no_new_one(run):
    assert verdicts("carried_over", run(two_games("Play", lives=0))) == []


@pytest.mark.parametrize(
    ("label", "ending", "function", "confirmed"),
    [
        ("Play", "Game over", "act", True),
        ("Play", "Round complete", "act", False),
        ("Play", "You lost 5 gold", "act", False),
        ("New game", "Paused", "act", True),
        ("Play", "Game over", "save_game", False),
    ],
)
def test_what_may_be_meant_to_last_stays_unconfirmed(run, label, ending, function, confirmed):
    folder = with_code(run(two_games(label, ending)), "write ( score )", name=function)
    assert [finding.confirmed for finding in found("carried_over", folder)] == [confirmed]


@pytest.mark.parametrize(
    ("loaded", "lost"),
    [
        ({"ore": 6, "gems": 2, "health": 3}, []),
        ({"ore": 6, "gems": 0, "health": 3}, ["gems"]),
        ({"ore": 6, "health": 3}, ["gems"]),
        ({"ore": 6, "gems": 2, "health": 5}, []),
        ({}, []),
    ],
    ids=["whole", "not saved", "not loaded", "refilled", "another slot"],
)
def test_a_load_brings_back_what_was_saved(run, loaded, lost):
    before = [shown(0, ore=0, gems=0, health=5), shown(4, ore=6, gems=2, health=3), click(10, "Save")]
    events = in_order(*before, shown(14, ore=9, gems=3, health=1), click(20, "Load"), shown(20.2, **loaded))
    assert verdicts("lost_in_save", run(events)) == [
        (f"A load does not bring back `Stats.{name}`", True) for name in lost
    ]


@pytest.mark.parametrize(("label", "is_reported"), [("Load", True), ("Continue", False)])
def test_continue_may_only_lead_to_a_level_that_counts_from_nothing(run, label, is_reported):
    before = [shown(0, lives=3, gems=0), shown(4, lives=2, gems=2), click(10, "Save")]
    events = in_order(*before, click(20, label), shown(20.2, gems=0))
    assert len(found("lost_in_save", run(events))) == is_reported


def law_test(law, steps, times=None, **data):
    times = times or list(range(len(steps)))
    return event(times[-1], "law_tested", law, steps=steps, times=times, **data)


def paused(**data):
    steps = ["begin", "paused", "paused", "paused", "resumed", "wait"]
    return [law_test("pause_leak", steps, [0, 2, 8, 14, 14.2, 15.2], **data)]


def at(*places):
    return [[x, 0, 0] for x in places]


@pytest.mark.parametrize(
    ("data", "told"),
    [
        (
            {"values": {"Stats": {"hp": [9, 9, 6, 3, 3, 3]}, "screen": {"Hp": [9, 9, 9, 9, 3, 3]}}},
            "`Stats.hp` goes from 9 to 3",
        ),
        ({"values": {"screen": {"Left": [40, 38, 38, 38, 26, 25]}}}, "`screen.Left` goes from 38 to 26"),
        ({"values": {"screen": {"Speed": [40, 38, 38, 38, 26, 0]}}}, None),
        ({"values": {"Audio": {"db": [9, 9, 9, 4, 4, 4]}, "screen": {"Slider": [9, 9, 9, 4, 4, 4]}}}, None),
        ({"places": {"/root/Cave/Bat2": at(0, 1, 4, 2, 2, 3)}}, "`Bat` goes on moving"),
        ({"player": at(0, 0, 0, 2, 2, 2)}, "the player moves"),
        ({"counts": {"slime": [1, 1, 3, 5, 5, 5]}}, "the number of `slime` goes from 1 to 5"),
        (
            {"values": {"Stats": {"played": [0, 2, 8, 14, 14, 15]}, "screen": {"T": [0, 2, 8, 14, 14, 15]}}},
            None,
        ),
        ({"values": {"screen": {"Clock[0]": [0, 0, 1, 1, 1, 1], "Clock[1]": [53, 55, 1, 7, 7, 8]}}}, None),
        ({"values": {"Music": {"at": [0, 2, 8, 14, 14, 15]}}}, None),
        ({"values": {"screen": {"Fps": [60, 58, 61, 57, 59, 60]}}}, None),
        ({"places": {"/root/Cave/Coin": at(0, 0, 0.3, -0.3, 0, 0)}}, None),
    ],
)
def test_what_goes_on_in_a_pause(run, data, told):
    expected = [(f"While the game is paused, {told}", True)] if told else []
    assert verdicts("pause_leak", run(paused(**data))) == expected


@pytest.mark.parametrize(
    ("course", "is_reported"),
    [
        ([0, 1, 1, 1, 2, 2, 2, 3, 3, 3], True),
        ([0, 1, 1, 1, 1, 1, 1, 1, 1, 1], False),
        ([0, 1, 2, 3, 4, 5, 6, 7, 8, 9], False),
        ([0, 4, 4, 4, 1, 1, 1, 7, 7, 7], False),
    ],
    ids=["each time", "marked as seen", "a clock", "new wares"],
)
def test_looking_changes_nothing(run, course, is_reported):
    steps = ["begin", *["open", "close", "wait"] * 3]
    held = {"Bag": {"items.size()": course}, "screen": {"Count": course}}
    folder = run([law_test("changed_by_looking", steps, subject="key:I", values=held)])
    expected = [("Each look at the screen that I opens changes `Bag.items.size()`", True)]
    assert verdicts("changed_by_looking", folder) == (expected if is_reported else [])


@pytest.mark.parametrize("law", ["plays_when_dead", "typing_plays"])
@pytest.mark.parametrize(
    ("places", "is_reported"),
    [((0, 0, -2, 0, -2), True), ((0, 0, -2, -4, -6), False), ((0, 1, -1, 1, -1), False)],
    ids=["steered", "sliding", "moved by the game"],
)
def test_only_a_player_that_answers_the_keys_is_said_to_move(run, law, places, is_reported):
    field = "/root/Chat" if law == "typing_plays" else ""
    test = law_test(law, ["begin", "wait", "walk", "walk", "walk"], subject=field, player=at(*places))
    assert [finding.confirmed for finding in found(law, run([test]))] == [True] * is_reported


@pytest.mark.parametrize(("counts", "is_reported"), [([0, 0, 1, 0, 1], True), ([0, 1, 2, 3, 4], False)])
def test_shots_after_a_defeat_are_told_from_what_spawns_by_itself(run, counts, is_reported):
    steps = ["begin", "wait", "press", "wait", "press"]
    test = law_test("plays_when_dead", steps, label="Game over", counts={"bullet": counts})
    expected = [("After “Game over”, input still makes a new `bullet`", True)]
    assert verdicts("plays_when_dead", run([test])) == (expected if is_reported else [])


@pytest.mark.parametrize(
    ("data", "confirmed"),
    [
        ({"devices": ["key", "pad"]}, [True]),
        ({"devices": ["key"], "pages_with_focus": 2}, [True]),
        ({"devices": ["key"]}, [False]),
        ({"devices": ["key", "mouse"], "pages_with_focus": 2}, []),
        ({"devices": ["pad"], "can_be_left": True}, []),
        ({"devices": ["pad"], "takes_keys": True}, []),
    ],
)
def test_a_page_with_no_focus_counts_in_a_game_that_needs_no_mouse(run, data, confirmed):
    page = {"since": 1, "buttons": ["/root/Menu/Help/VBoxContainer/Back"], "takes_keys": False} | data
    findings = found("needs_a_mouse", run([event(2, "page_tested", **page)]))
    assert [finding.confirmed for finding in findings] == confirmed
    assert all("`Help`" in finding.title for finding in findings)


@pytest.mark.parametrize(
    ("last", "doubt", "confirmed"), [(1, "", [True]), (1, "There is a lever.", [False]), (7, "", [])]
)
def test_a_shut_way_counts_only_after_a_death(run, last, doubt, confirmed):
    hurt = [shown(0, health=9), shown(4, health=8), shown(7, health=last), shown(10, health=9)]
    test = event(80, "way_tested", pos=[3, 0, 0], since=10, is_open=False, doubt=doubt)
    findings = found("softlock", run(in_order(*hurt, *walk(0, 10), test)))
    assert [finding.confirmed for finding in findings] == confirmed


@pytest.mark.parametrize(
    ("ran", "has_buttons", "confirmed"), [([0], False, True), ([0, 1], False, False), ([0], True, False)]
)
def test_a_wait_that_never_ends_is_no_ending_whatever_the_screen_says(run, ran, has_buttons, confirmed):
    frozen = event(
        90, "no_answer", since=20, tries=60, texts=["You strike the shield."], has_buttons=has_buttons
    )
    folder = with_code(run([event(19, "code_reached", blocks=ran), frozen]), waits=(0,))
    (finding,) = found("softlock", folder)
    assert finding.confirmed == confirmed
    assert ("act is still waiting at a.gd:7" in finding.detail) == confirmed


def test_a_law_that_could_not_be_tried_says_why_only_if_the_night_tested_the_laws(run):
    def pause_checks(**start):
        checks = analysis_of(run(walk(0, 5), **start)).checks
        return [(check.status, check.reason) for check in checks if check.id == "pause_leak"]

    assert pause_checks() == []
    assert pause_checks(started_from={"name": "start #laws"}) == [("skipped", "needs a key that pauses")]


def test_a_test_whose_lists_differ_in_length_is_a_problem_of_its_run(run):
    folder = run(paused(player=at(0, 1)))
    assert any("one entry for each" in problem for problem in read_run(folder).problems)
    assert found("pause_leak", folder) == []


def test_a_secret_number_is_scrubbed_from_a_test():
    (test,) = paused(
        values={"Login": {"password": [0, 0, 48151623, 48151623, 0, 0], "tries": [0, 0, 1, 2, 2, 2]}}
    )
    line = Scrubber().event(msgspec.json.encode(test))
    assert b"48151623" not in line
    assert msgspec.json.decode(line)["data"]["values"]["Login"]["tries"] == [0, 0, 1, 2, 2, 2]


@pytest.mark.parametrize("seed", range(20))
def test_a_game_that_keeps_the_laws_breaks_none_however_it_is_played(run, seed):
    rng, start = random.Random(seed), {"gold": 20, "health": 5}
    now, saved, events = dict(start), None, [values(0, Stats=start | {"max_health": 5})]
    for t in range(2, 90, 4):
        act = (
            rng.choice(["earn", "spend", "hurt", "heal", "Save", "Load", "New game"]) if t > 2 else "New game"
        )
        if act == "New game":
            events += [values(t - 1, hidden=["Gold", "Health"]), click(t, act)]
            now = dict(start)
        elif act == "Save" or (act == "Load" and saved):
            events.append(click(t, act))
            now = saved = dict(now if act == "Save" else saved)
        gold = {"earn": 7, "spend": -min(now["gold"], 9)}.get(act, 0)
        health = {"hurt": -1, "heal": 2}.get(act, 0)
        now = {"gold": now["gold"] + gold, "health": min(5, max(0, now["health"] + health))}
        events.append(shown(t + 0.2, **now))
    assert analysis_of(with_code(run(in_order(*events)), *SPENDS)).findings == []


@pytest.mark.parametrize(("step", "is_reported"), [("passed", True), ("stopped", False)])
def test_a_wall_counts_once_the_player_has_passed_through_it(run, step, is_reported):
    test = law_test("not_solid", ["begin", step], subject="/root/Cave/Wall6", counts={"solid": [7, 7]})
    findings = found("not_solid", folder := run([test]))
    assert ["walks through `Wall`" in one.title and one.confirmed for one in findings] == [True] * is_reported
    assert found("not_solid", folder, laws={"meant": ["Wall"]}) == []


def test_a_tile_that_the_player_passes_through_stays_unconfirmed(run):
    test = law_test("not_solid", ["begin", "passed"], subject="/root/Map", counts={"tile": [1, 1]})
    assert [finding.confirmed for finding in found("not_solid", run([test]))] == [False]


@pytest.mark.parametrize(
    ("heights", "label", "confirmed"),
    [
        ((-60, -160, -270), "Bats left: 1", [True]),
        ((-60, -160, -270), "", [False]),
        ((-60, -90, -90), "", []),
    ],
    ids=["counted", "unnoticed", "has landed"],
)
def test_a_body_that_falls_for_good_is_confirmed_if_the_screen_counts_it(run, heights, label, confirmed):
    places = {"/root/Cave/Bat": [[0, height, 0] for height in heights]}
    test = law_test(
        "not_solid", ["begin", "fell", "fell"], subject="/root/Cave/Bat", label=label, places=places
    )
    assert [finding.confirmed for finding in found("not_solid", run([test]))] == confirmed


@pytest.mark.parametrize(
    ("steps", "data", "deed"),
    [
        ("walk wait walk wait", {"places": {"/a": at(0, 1, 2, 1, 0)}}, "chases the player"),
        ("walk wait walk wait", {"places": {"/a": at(0, 1, 2, 2.5, 2.5)}}, None),
        ("touch touch walk apart", {"values": {"Hero": {"hp": [9, 8, 7, 7, 7]}}}, "hurts"),
        ("touch touch walk apart", {"values": {"Hero": {"hp": [9, 8, 7, 6, 5]}}}, None),
        ("crowded crowded walk apart", {"values": {"Hero": {"hp": [9, 8, 7, 7, 7]}}}, None),
        ("touch touch walk apart", {"values": {"Hero": {"hp_timer": [9, 8, 7, 7, 7]}}}, None),
    ],
    ids=["chases", "slides", "hurts", "poison", "another enemy", "no health"],
)
def test_what_a_beaten_enemy_may_not_do(run, steps, data, deed):
    player = at(0, 4, 4, -3, -3)
    test = law_test(
        "plays_when_dead", ["begin", *steps.split()], subject="/a", label="Bat.hp", player=player, **data
    )
    titles = [finding.title.partition(":")[0] for finding in found("plays_when_dead", run([test]))]
    assert titles == ([f"A beaten `Bat` still {deed}"] if deed else [])


@pytest.mark.parametrize(
    ("label", "loaded", "lost"),
    [
        ("Save", {"ore": 6, "gems": 0, "health": 5}, ["gems"]),
        ("Save", {"ore": 6, "gems": 2, "health": 5}, []),
        ("Save", {"ore": 0, "gems": 0, "health": 5}, []),
        ("Options", {"ore": 6, "gems": 0, "health": 5}, []),
    ],
    ids=["not written", "whole but for a refill", "another slot", "never saved"],
)
def test_a_new_launch_is_held_against_the_launch_that_saved(run, label, loaded, lost):
    folder = run(in_order(click(2, "Continue"), shown(2.3, **loaded)), started_from={"name": "start #laws"})
    before = in_order(shown(0, ore=0, gems=0, health=5), shown(4, ore=6, gems=2, health=3), click(10, label))
    write_run(folder / SAVE / LAST_LAUNCH, before)
    assert verdicts("lost_in_save", folder) == [
        (f"A load in a new launch does not bring back `Stats.{name}`", True) for name in lost
    ]


@pytest.mark.parametrize("is_back", [True, False])
def test_a_load_may_not_put_back_what_was_taken(run, is_back):
    test = law_test(
        "lost_in_save", ["saved", "loaded"], subject="/root/Cave/Coin3", counts={"there": [0, +is_back]}
    )
    folder = run(in_order(shown(0, gold=1), test, click(10, "Save"), click(20, "Load")))
    assert verdicts("lost_in_save", folder) == [("A load puts back a `Coin` that was taken", True)] * is_back


def tried_again(ending, course, label="Try again"):
    """A number takes these values under a label that stays up, and then the level is loaded anew."""
    return in_order(
        event(0, "scene_change", "res://level.tscn"),
        *(shown(t, coins=value) for t, value in course),
        event(19, "text", ending),
        click(20, label),
        event(20.1, "scene_change", "res://level.tscn"),
    )


RISING = [(0, 0), (5, 3), (9, 40)]


@pytest.mark.parametrize(
    ("ending", "course", "code", "confirmed"),
    [
        ("Game over", RISING, "coins + = 3", [True]),
        ("Game over", [*RISING, (20.2, 0)], "coins = 0", []),
        ("Paused", RISING, "coins + = 3", [False]),
        ("Game over", RISING, "coins - = price", [False]),
        ("Game over", [(0, 5), (5, 4), (9, 3)], "coins - = 1", [False]),
        ("Game over", [(t, t) for t in range(19)], "coins + = delta", [False]),
        ("Game over", [(0, 0), (1.5, 1), (19, 2)], "coins + = 1", []),
    ],
    ids=["kept", "reset", "not lost", "spent", "lives left", "a clock", "counts the tries"],
)
def test_a_restart_after_a_defeat_begins_a_new_game(run, ending, course, code, confirmed):
    folder = with_code(run(tried_again(ending, course)), code)
    assert [finding.confirmed for finding in found("carried_over", folder)] == confirmed


@pytest.mark.parametrize(("scripts", "confirmed"), [(3, [True]), (2, [])])
def test_menus_may_be_for_keys_though_play_takes_the_mouse(run, scripts, confirmed):
    page = event(2, "page_tested", since=1, buttons=["/a/Back"], takes_keys=False, devices=["key", "mouse"])
    folder = with_code(run([page]), scripts=scripts, uses=("focus",))
    assert [finding.confirmed for finding in found("needs_a_mouse", folder)] == confirmed


@pytest.mark.parametrize(
    ("held", "way_out"), [("mouse:left", "“Resume”"), ("key:P", "Closing the pause menu")]
)
def test_a_game_that_is_left_paused_is_one_softlock_that_names_the_way_out(run, held, way_out):
    events = in_order(
        event(0, "scene_change", "res://cave.tscn"),
        click(8, "Resume"),
        event(9, "input", frame=540, hold=[held]),
        law_test("softlock", ["paused", "wait"], [10, 18]),
        event(90, "no_answer", since=20, tries=60, paused=True),
    )
    assert verdicts("softlock", run(events)) == [(f"{way_out} leaves the game paused in cave.tscn", True)]


def test_a_player_with_no_health_may_not_walk_on(run):
    steps = ["ran out", "wait", "walk", "walk", "walk"]
    test = law_test("plays_when_dead", steps, label="Hero.hp", player=at(0, 0, -2, 0, -2))
    assert verdicts("plays_when_dead", run([test])) == [
        ("With no `Hero.hp` left, input still moves the player", True)
    ]


def test_a_pause_that_the_game_cuts_short_is_judged_on_what_was_read(run):
    test = law_test("pause_leak", ["begin", "paused", "paused"], [0, 2, 4], player=at(0, 0, 2))
    assert verdicts("pause_leak", run([test])) == [("While the game is paused, the player moves", True)]


@pytest.mark.parametrize(
    ("saved_t", "loaded", "is_reported"), [(5, 0, True), (5, 9, False), (1, 0, False)], ids=str
)
def test_a_best_score_that_was_saved_is_shown_in_the_next_launch(run, saved_t, loaded, is_reported):
    folder = run(in_order(shown(0, best=loaded)), started_from={"name": "start #laws"})
    before = in_order(shown(0, best=0), shown(5, best=9), event(saved_t, "code_reached", blocks=[0]))
    write_run(folder / SAVE / LAST_LAUNCH, before)
    assert (
        verdicts("lost_in_save", with_code(folder, "write ( best )", name="save"))
        == [("A new launch does not bring back `Stats.best`", True)] * is_reported
    )


def test_a_label_that_rolls_to_its_value_still_shows_its_variable(run):
    rolled = [(5, 12, [24, 17, 12]), (9, -5, [6, 1, -5])]
    events = [shown(0, gold=30), *(values(t, Stats={"gold": gold}) for t, gold, _ in rolled)]
    events += [
        values(t + 0.3 * at, screen={"Gold": one}) for t, _, way in rolled for at, one in enumerate(way)
    ]
    assert verdicts("impossible_number", with_code(run(in_order(*events)), *SPENDS)) == [
        ("`Stats.gold` goes below zero, from 12 to -5", True)
    ]


def test_a_score_that_only_the_last_page_shows_may_not_outlast_its_game(run):
    def game(t, score):
        ending = [values(t + 12, screen={"Result": score}), event(t + 12, "text", "Game over")]
        return [
            shown(t + 0.2, lives=3),
            values(t + 5, Stats={"score": score}),
            shown(t + 9, lives=0),
            *ending,
        ]

    events = [values(0, Stats={"score": 0, "lives": 3}), click(1, "Play"), *game(1, 40), click(20, "Play")]
    events += [values(18, hidden=["Lives", "Result"]), *game(20, 70)]
    assert verdicts("carried_over", run(in_order(*events))) == [
        ("A new game keeps `Stats.score` from the last one", True)
    ]


def test_a_countdown_that_a_pause_has_stopped_need_not_be_saved(run):
    ticks = [shown(t, air=45 - t) for t in (*range(7), *range(12, 18))]
    events = [shown(0, ore=0), shown(4, ore=6), click(10, "Save"), shown(14, ore=9), click(20, "Load")]
    assert verdicts("lost_in_save", run(in_order(*ticks, *events, shown(20.2, ore=6)))) == []


def test_a_number_that_is_read_a_moment_after_its_reset_is_not_carried_over(run):
    course = [(0, 44.9), (5, 40), (9, 30), (21.5, 44.5)]
    assert verdicts("carried_over", run(tried_again("Game over", course))) == []
