"""Rules on variables, judged on written runs."""

import random

import msgspec
import pytest

from playgoblin import analyze, read_run
from playgoblin.analysis.checks.broken_rule import CHECK
from playgoblin.analysis.derived.rules.telling import rule_in_words
from playgoblin.config import Config
from tests.helpers import event, write_run

PAYS = {"after": "click Buy", "then": "Stats.gold < before(Stats.gold)"}
NEVER_PAYS = {"after": "click Buy", "then": "Stats.gold <= before(Stats.gold)"}
COSTS_TEN = {"after": "click Buy", "then": "Stats.gold == before(Stats.gold) - 10"}
HEALTH = {"always": "0 <= Player.health <= Player.max_health"}
HURTS = {"after": "call Sword.hit", "then": "Enemy.health < before(Enemy.health)"}


def frame(t):
    return round(t * 60)


def change(t, **data):
    return event(t, "variables_changed", frame=frame(t), **data)


def gold(t, amount):
    return change(t, set={"Stats": {"gold": amount}})


def health(t, amount, holder="Player", **more):
    return change(t, set={holder: {"health": amount, **more}})


def press(t, name="key:E", held=()):
    down = event(t, "input", frame=frame(t), hold=[*held, name])
    return [down, event(t + 0.05, "input", frame=frame(t + 0.05), hold=list(held))]


def click(t, label="Buy", logged_after=0.75, **facts):
    logged = event(t + logged_after, "click", label, path=f"/root/Shop/{label}Button", **facts)
    return [*press(t, "mouse:left"), logged]


def called(t, words="call Sword.hit", **facts):
    return event(t, "rule_trigger", words, frame=frame(t), **facts)


def config_of(*rules):
    return msgspec.convert({"expect": rules}, Config)


@pytest.fixture
def run_with(tmp_path):
    def written(rules, events, seconds=20, *, watched=True, **start):
        names = [str(name) for rule in config_of(*rules).expect for name in rule.names if watched]
        lines = [
            change(0, watched=names),
            *sorted(events, key=lambda line: line["t"]),
            event(seconds, "tick"),
        ]
        return read_run(write_run(tmp_path / f"run{len(list(tmp_path.iterdir()))}", lines, **start))

    return written


@pytest.fixture
def fate(run_with):
    """Gives the title of a rule's finding, or else how it is listed among the checks."""

    def judged(rule, *events, **options):
        analysis = analyze([run_with([rule], events, **options)], config_of(rule))
        titles = [finding.title for finding in analysis.findings if finding.type == CHECK.id]
        [result] = titles + [check.reason for check in analysis.checks if check.id == "rule"]
        return result

    return judged


def test_a_broken_rule_is_one_confirmed_finding_that_tells_the_values(run_with):
    rule = PAYS | {"severity": "high"}
    runs = [run_with([rule], [gold(0, had), *click(5), gold(5.1, had + 10)]) for had in (100, 50)]
    [finding] = (found for found in analyze(runs, config_of(rule)).findings if found.type == CHECK.id)
    assert finding.title == "After clicking Buy, Stats.gold went from 100 to 110"
    assert finding.detail == "That breaks the rule: after click Buy, Stats.gold < before(Stats.gold)."
    assert finding.confirmed
    assert finding.severity == "high"
    assert len(finding.runs) == 2


@pytest.mark.parametrize("wanted", ["buy", "BuyButton", "Shop/BuyButton", "/root/Shop/BuyButton"])
def test_a_button_is_named_by_text_name_or_path(fate, wanted):
    rule = PAYS | {"after": f"click {wanted}"}
    assert fate(rule, gold(0, 100), *click(5), gold(5.1, 90)) == "held 1 time, in 1 run"


@pytest.mark.parametrize(
    ("rule", "events", "expected"),
    [
        (PAYS, [*click(5)], "Stats.gold stayed at 100"),
        (PAYS, [*click(5), gold(6.5, 90)], "held 1 time"),
        (PAYS, [*click(5), gold(8, 90)], "stayed at 100"),
        (PAYS | {"within": 4}, [*click(5), gold(8, 90)], "held 1 time"),
        (PAYS, [*click(5), gold(5.02, 150), gold(5.1, 140)], "held 1 time"),
        (PAYS, [*click(5), gold(5.1, 110), *press(5.6)], "went from 100 to 110"),
        (PAYS, [*click(5), *press(5.6), gold(5.7, 110)], "another input came"),
        (PAYS | {"within": 2}, [*click(5), gold(5.1, 110), *press(5.6)], "another input came"),
        (PAYS, [*click(5, logged_after=0.4), *click(5.4, "Close")], "another input came"),
        (PAYS, [*click(5, "Sell", 0.4), gold(5.1, 150), *click(5.4), gold(5.5, 140)], "held 1 time"),
        (PAYS, [*click(19)], "the record ended"),
        (PAYS, [*click(5), event(5.5, "scene_change", "a"), event(6, "scene_change", "b")], "scene changed"),
        (PAYS, [*click(5, taken_by="/root/Veil")], "never happened"),
        (PAYS, [*click(5, behind_dialog=True)], "never happened"),
        (PAYS, [*click(5), event(5.02, "input", frame=301, hold=["mouse:left"], pointer=[90, 0])], "never"),
        (PAYS | {"after": "click Bye"}, [*click(5)], "did you mean `Buy`?"),
        (PAYS | {"when": "Stats.gold > 100"}, [*click(5)], "`when` was not true"),
        (PAYS | {"when": "Stats.gold >= 100"}, [*click(5), gold(5.1, 110)], "went from 100 to 110"),
        (PAYS | {"scene": "cave"}, [*click(5)], "in its scene and scenario"),
        (PAYS, [*click(5, "[b]Buy[/b]")], "stayed at 100"),
        (COSTS_TEN, [*click(5), gold(5.1, 80)], "went from 100 to 80"),
        (COSTS_TEN, [*click(5), gold(5.1, 90), gold(5.12, 80)], "held 1 time"),  # It may be upkeep.
        (NEVER_PAYS, [*click(5)], "held 1 time"),
        (NEVER_PAYS, [*click(5), gold(5.5, 110)], "went from 100 to 110"),
        (NEVER_PAYS, [*click(5), *press(6), gold(6.1, 110)], "another input came"),
        (PAYS | {"then": "Stats.gold >= 0"}, [*click(5), gold(5.07, -10)], "went from 100 to -10"),
        (PAYS | {"then": "Stats.gold >= 0"}, [*click(5), gold(6, -10)], "held 1 time"),
    ],
)
def test_a_click_is_judged_only_where_nothing_else_explains_it(fate, rule, events, expected):
    pointed = event(1, "input", frame=60, pointer=[10, 0])
    assert expected in fate(rule, gold(0, 100), pointed, *events)


@pytest.mark.parametrize(
    ("after", "events", "expected"),
    [
        ("press pay", [*press(5), called(5, "press pay")], "After pressing pay, Stats.gold stayed at 100"),
        ("press pay", [*press(5), called(5, "press pay", paused=True)], "the game was paused"),
        ("press pay", [*press(5, held=["key:S"]), called(5, "press pay")], "another input came"),
        ("press e", [*press(5), gold(5.02, 90)], "held 1 time"),
        ("call Shop.buy", [called(5, "call Shop.buy"), *press(6)], "After a call of Shop.buy, Stats.gold"),
        ("call Shop.buy", [*press(5), called(5, "call Shop.buy")], "stayed at 100"),
        ("call Shop.buy", [*press(5, held=["key:R"]), called(5, "call Shop.buy")], "another input came"),
        ("call Shop.buy", [gold(5, 90), called(5, "call Shop.buy")], "stayed at 90"),
        ("call Shop.buy", [called(5, "call Shop.buy"), event(6, "scene_change", "end")], "scene changed"),
        ("enter cave", [event(5, "scene_change", "res://cave.tscn"), gold(5, 90)], "held 1 time"),
        ("enter cave", [event(5, "scene_change", "res://cave.tscn")], "After entering cave, Stats.gold"),
    ],
)
def test_the_other_triggers(fate, after, events, expected):
    assert expected in fate(PAYS | {"after": after}, gold(0, 100), *events)


def test_the_player_of_a_new_scene_is_held_against_the_last_ones(fate):
    rule = {"after": "enter cave", "then": "Player.health == before(Player.health)"}
    door = [event(5, "scene_change", "cave"), change(5, gone=["Player"]), health(5.02, 10, "Player#2")]
    assert fate(rule, health(0, 4), *door) == "After entering cave, Player.health went from 4 to 10"


@pytest.mark.parametrize(
    ("rule", "events", "expected"),
    [
        (HURTS, [health(5.1, 1, "Enemy#2")], "held 1 time"),
        (HURTS, [change(5.1, gone=["Enemy#2"])], "what held its variables went"),
        (HURTS | {"when": "Enemy.health > 4"}, [health(5.1, 1, "Enemy#2")], "Enemy.health stayed at 5"),
        (HURTS | {"then": "count(Enemy) < before(count(Enemy))"}, [change(5.1, gone=["Enemy"])], "held"),
    ],
)
def test_then_needs_one_of_several_holders(fate, rule, events, expected):
    assert expected in fate(rule, health(0, 5, "Enemy"), health(0, 3, "Enemy#2"), called(5), *events)


@pytest.mark.parametrize(
    ("rule", "events", "expected"),
    [
        (HEALTH, [health(5, 10)], "held in 1 run"),
        (HEALTH, [health(5, 12), health(5.02, 10)], "went from 9 to 12, and Player.max_health was 10"),
        (HEALTH, [health(5, 10.000001)], "held in 1 run"),
        (HEALTH, [health(5, 30, "Player#2", max_health=20), health(5.1, 20, "Player#2")], "held in 1 run"),
        (HEALTH, [health(5, 30, "Player#2", max_health=20)], "Player.health was 30"),
        (HEALTH, [health(5, None)], "held in 1 run"),
        (HEALTH | {"when": "Player.health < 11"}, [health(5, 12)], "held in 1 run"),
        (HEALTH | {"scene": "cave"}, [health(5, 12), health(6, 9), event(9, "scene_change", "cave")], "held"),
        (HEALTH | {"scene": "cave"}, [health(5, 12), event(9, "scene_change", "cave")], "health was 12"),
        ({"always": "Player.health >= before(Player.health)"}, [health(5, 8)], "went from 9 to 8"),
        ({"always": "Stats.gold > 0"}, [gold(0, 0), gold(5, 100)], "held in 1 run"),
        ({"always": "Stats.gold > 0"}, [gold(0, 0)], "false from the start"),
        ({"always": "Stats.gold > 0"}, [gold(0, 0), gold(5, 100), gold(6, 0)], "went from 100 to 0"),
        ({"always": "count(Player) < 2"}, [health(5, 1, "Player#2")], "count(Player) went from 1 to 2"),
        ({"always": "Player.helth > 0"}, [], "no run had `Player.helth`; did you mean `Player.health`?"),
        ({"sometimes": "Player.health == 0"}, [health(5, 0)], "met in 1 of 1 run"),
        ({"sometimes": "Player.health == 0"}, [health(5, 2), health(6, 7)], "nearest, Player.health was 2"),
        ({"sometimes": "Stats.gold == 0"}, [gold(0, 0), gold(5, 100)], "not reached in 1 run"),
    ],
)
def test_always_and_sometimes(fate, rule, events, expected):
    assert expected in fate(rule, health(0, 9, max_health=10), *events)


def test_a_record_from_before_the_rule_is_used_only_where_it_is_enough(fate):
    events = [gold(0, 100), health(0, 9, max_health=10), *click(5), health(9, 12)]
    assert "`Stats.gold` was not read at every frame" in fate(PAYS, *events, watched=False)
    assert "went from 9 to 12" in fate(HEALTH, *events, watched=False)
    cut = change(0, left_out={"Player": "it changes too often"})
    assert "left out of the record: it changes too often" in fate(HEALTH, cut, *events, watched=False)


def test_a_level_is_in_the_scene_that_holds_it(fate):
    hall, cave = (
        event(t, "scene_change", name, outer_scene="game") for t, name in ((5, "hall"), (9, "cave"))
    )
    assert "went from 9 to 12" in fate(
        HEALTH | {"scene": "game"}, health(0, 9, max_health=10), cave, health(11, 12)
    )
    assert "held 1 time" in fate(PAYS | {"after": "enter game"}, gold(0, 100), hall, gold(5.5, 90), cave)


def test_a_level_start_counts_only_for_a_rule_on_that_scene(fate):
    events, start = [health(0, 9, max_health=10), health(5, 12)], {"name": "in level res://level.tscn"}
    assert "needs a run" in fate(HEALTH, *events, started_from=start)
    assert "went from 9 to 12" in fate(HEALTH | {"scene": "level"}, *events, started_from=start)


@pytest.mark.parametrize("comparison", ["> 'ten'", "== 'ten'"])
def test_a_rule_that_cannot_be_worked_out_fails_alone(run_with, comparison):
    rules = [{"always": f"Player.health {comparison}"}, HEALTH]
    analysis = analyze([run_with(rules, [health(0, 9, max_health=10), health(5, 12)])], config_of(*rules))
    [failed] = (check for check in analysis.checks if check.status == "failed")
    assert "a text with a number" in failed.reason
    assert [finding.type for finding in analysis.findings].count(CHECK.id) == 1


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([*click(5), gold(5.1, 90), *click(9), gold(9.1, 80)], ""),
        ([*click(5), gold(5.1, 90)], "“click Buy” happened only 1 of 2 times"),
        ([], "“click Buy” happened no more"),
        ([*click(5), gold(5.1, 90), *click(9), *press(9.5)], "another input came"),
    ],
)
def test_a_replay_shows_a_fix_only_if_the_trigger_came_again_and_the_rule_held(run_with, events, expected):
    config = config_of(PAYS)
    faulty = run_with([PAYS], [gold(0, 100), *click(5), gold(5.1, 90), *click(9), gold(9.1, 100)])
    replay = run_with([PAYS], [gold(0, 100), *events])
    obstacle = CHECK.replay.why_untested(rule_in_words(config.expect[0]), faulty, replay, config)
    assert expected in obstacle
    assert bool(obstacle) == bool(expected)


@pytest.mark.parametrize("seed", range(20))
def test_an_honest_shop_is_never_reported_however_it_is_clicked(fate, seed):
    """Its purchases take a while, closing it cancels them, and income comes in between."""
    rng, t, presses = random.Random(seed), 1.0, []
    while t < 19:
        presses.append((t, rng.choice(["Buy", "Buy", "Sell", "Close"])))
        t += rng.choice([0.2, 0.4, 0.9, 2.5])
    events, payments = [], []
    for (t, label), (next_t, next_label) in zip(presses, [*presses[1:], (99, "")], strict=True):
        events += click(t, label, min(0.75, next_t - t))
        due = t + rng.choice([0.07, 0.5, 1.5])
        if label != "Close" and not (next_label == "Close" and next_t < due):
            payments.append((due, -10 if label == "Buy" else 25))
    payments += [(rng.uniform(1, 19), 1) for _ in range(5)]
    purse = 1000
    events += [gold(t, purse := purse + amount) for t, amount in sorted(payments)]
    assert "After" not in fate(PAYS, gold(0, 1000), *events, seconds=25)


@pytest.mark.parametrize(
    "rule",
    [
        {"always": "all(Player.helth > 0)"},
        {"after": "click Buy", "then": "sum(Player.helth) < before(sum(Player.helth))"},
    ],
)
def test_a_name_that_no_holder_has_decides_nothing_within_a_sum(fate, rule):
    told = fate(rule, health(0, 5), *click(5), health(5.1, 4))
    assert told.startswith("not checked: no run had `Player.helth`")
    assert "Player.health" in told


def score(at_frame, amount=None, shown=None):
    held = {"Stats": {"score": amount}, "screen": {"Score": shown}}
    known = {holder: values for holder, values in held.items() if None not in values.values()}
    return change(at_frame / 60, set=known)


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([score(300, 10), score(301, shown=10)], "held"),
        ([score(300, 2), score(301, 3, 2), score(302, 4, 3), score(303, shown=4)], "held"),
        ([score(300, 10), change(301 / 60, unset={"screen": ["Score"]})], "held"),
        ([score(1199, 2), score(1200, 3, 2)], "held"),
        ([score(300, 10), score(310, shown=10)], "went from 1 to 10"),
        ([score(300, 10), score(301, shown=9)], "went from 1 to 10"),
    ],
)
def test_a_label_may_follow_its_variable_a_frame_late(fate, events, expected):
    assert expected in fate({"always": "screen.Score == Stats.score"}, score(0, 1, 1), *events)
