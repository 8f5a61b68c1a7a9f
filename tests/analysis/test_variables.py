"""The variables that a finding shows, and the list of all."""

import json
import random

import msgspec
import pytest

from playgoblin.analysis.derived import variable_ranges
from playgoblin.analysis.derived.variable_ranges import MAX_VALUES, VariableRange
from playgoblin.analysis.findings.stored import read_report
from playgoblin.protocol.secrets import HIDDEN
from tests.helpers import analysis_of, event, found, write_run
from tests.protocol.test_variables import TOKEN, changed


def shop(folder, *more, seconds=20):
    """A timer ticks throughout, gold is spent at 9 s, and an error comes at 10 s."""
    events = [changed(0, {"Stats": {"gold": 100, "timer": 0.0, "lives": 3}})]
    events += [changed(step / 4, {"Stats": {"timer": step / 4}}) for step in range(1, 4 * seconds)]
    events += [changed(2, {"Stats": {"lives": 2}}), changed(9, {"Stats": {"gold": 90}})]
    events += [event(10, "error", "No such item", file="res://shop.gd", line=4), *more]
    return write_run(folder, sorted(events, key=lambda each: each["t"]))


def changes_shown(folder):
    (finding,) = found("exception", folder)
    return list(map(str, finding.variables_before))


def ranges_of(*folders):
    return {each.name: each for each in analysis_of(*folders).variables.variables}


def test_a_rare_change_comes_before_a_ticking_timer(tmp_path):
    assert changes_shown(shop(tmp_path / "run")) == [
        "Stats.gold: 100 → 90, 1 s before",
        "Stats.timer: 10 → 10.25, at about that moment",
    ]


def test_a_new_holders_values_and_later_changes_are_not_shown(tmp_path):
    more = changed(9.5, {"Slime#2": {"health": 4}}), changed(11, {"Stats": {"lives": 1}})
    assert changes_shown(shop(tmp_path / "run", *more)) == changes_shown(shop(tmp_path / "plain"))


def test_one_busy_holder_leaves_room_for_others(tmp_path):
    more = [changed(t, {"Menu": dict.fromkeys("abcdefgh", round(t))}) for t in (1, 9.9)]
    holders = [line.partition(".")[0] for line in changes_shown(shop(tmp_path / "run", *more))]
    assert holders == ["Menu", "Menu", "Menu", "Stats", "Stats"]


def test_neither_findings_nor_the_list_hold_a_secret(tmp_path):
    more = [
        changed(
            t,
            {"Net": {"password": f"abc{t}", f"seen.{TOKEN}": t, "passcode": 7770 + t}},
            left_out={TOKEN: TOKEN},
        )
        for t in (1, 9)
    ]
    analysis = analysis_of(shop(tmp_path / "run", *more))
    written = (analysis.to_json() + analysis.variables.to_json()).decode()
    assert [secret for secret in ("abc1", "abc9", "7771", "7779", TOKEN) if secret in written] == []
    assert VariableRange("Net.passcode", 1, values=[HIDDEN]) in analysis.variables.variables


def test_a_report_opens_with_and_without_variables(tmp_path):
    analysis = analysis_of(shop(tmp_path / "run"))
    document = json.loads(analysis.to_json())
    (tmp_path / "findings.json").write_text(json.dumps(document))
    assert read_report(tmp_path).findings[0].variables_before == analysis.findings[0].variables_before
    del document["findings"][0]["variables_before"]
    (tmp_path / "findings.json").write_text(json.dumps(document))
    assert read_report(tmp_path).findings[0].variables_before == []


def test_the_holders_of_a_root_are_listed_together(tmp_path):
    first = [
        changed(1, {"Slime": {"health": 5, "angry": False, "target": None}}, came={"Slime": ["Enemy"]}),
        changed(2, {"Slime": {"health": "NaN", "angry": True}, "Slime#2": {"health": 9}}),
    ]
    second = [changed(1, {"Slime": {"health": -1.5}}, left_out={"Slime#3.path": "too deep"})]
    listed = analysis_of(write_run(tmp_path / "a", first), write_run(tmp_path / "b", second)).variables
    assert listed.variables == [
        VariableRange("Slime.angry", 1, values=[False, True]),
        VariableRange("Slime.health", 1, -1.5, 9, ["NaN"]),
        VariableRange("Slime.target", 0, values=[None]),
    ]
    assert listed.other_roots == {"Slime": ["Enemy"]}
    assert listed.left_out == {"Slime.path": "too deep"}
    assert json.loads(listed.to_json()) == msgspec.to_builtins(listed)


def test_the_texts_of_a_variable_are_bounded(tmp_path):
    events = [changed(t, {"Talk": {"line": f"{t} " + "word " * 100}}) for t in range(30)]
    line = ranges_of(write_run(tmp_path / "run", events))["Talk.line"]
    assert len(line.values) == MAX_VALUES
    assert line.has_more_values
    assert max(map(len, line.values)) == 80


def test_ranges_are_those_of_all_values(tmp_path):
    rng = random.Random(1)
    runs = [
        [rng.choice([rng.randint(-999, 999), rng.random(), "x", None]) for _ in range(50)] for _ in range(5)
    ]
    folders = [
        write_run(tmp_path / str(number), [changed(t, {"A": {"v": value}}) for t, value in enumerate(values)])
        for number, values in enumerate(runs)
    ]
    numbers = [value for values in runs for value in values if isinstance(value, int | float)]
    listed = ranges_of(*folders)["A.v"]
    assert (listed.least, listed.most) == (min(numbers), max(numbers))
    assert set(listed.values) == {"x", None}
    assert listed.changes == 5 * 49


def test_a_flood_of_holders_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(variable_ranges, "MAX_VARIABLES", 20)
    flood = write_run(tmp_path / "a", [changed(1, {f"Node{number}": {"x": 1} for number in range(500)})])
    listed = analysis_of(flood, shop(tmp_path / "b")).variables
    assert len(listed.variables) == 20
    assert [each.name for each in listed.variables[:3]] == ["Stats.gold", "Stats.lives", "Stats.timer"]
    assert listed.notes == ["Only the 20 variables that were set most often are listed."]


@pytest.mark.parametrize("odd", [10**400, "NaN", None, 2**53 + 1])
def test_one_odd_value_among_many_numbers_costs_only_itself(tmp_path, odd):
    events = [changed(t, {"A": {"v": odd if t == 50 else t + 0.5}}) for t in range(100)]
    listed = ranges_of(write_run(tmp_path / "run", events))["A.v"]
    assert listed.least == 0.5
    assert odd in (listed.most, *listed.values)


def test_a_change_comes_before_a_list_that_was_filled(tmp_path):
    deck = (
        changed(1, {"Deck": {"cards.size()": 0}}),
        changed(10, {"Deck": {f"cards[{n}]": n for n in range(9)}}),
    )
    assert changes_shown(shop(tmp_path / "run", *deck))[0].startswith("Stats.gold")


def test_a_finding_shows_its_first_run_in_whatever_order_they_come(tmp_path):
    runs = [
        shop(tmp_path / name, changed(9.5, {"Stats": {"gold": gold}})) for name, gold in (("a", 1), ("b", 2))
    ]
    for order in (runs, runs[::-1]):
        (finding,) = found("exception", *order)
        assert str(finding.variables_before[0]) == "Stats.gold: 90 → 1, 0.5 s before"
