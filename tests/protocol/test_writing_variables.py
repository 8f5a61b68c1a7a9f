"""A simulation's variables through RunWriter, and what the validator says of a writer's."""

import math
import random
from dataclasses import dataclass
from enum import Enum

import pytest

from playgoblin import RunWriter, read_run
from playgoblin.analysis.derived.variable_changes import changes_before
from playgoblin.protocol.events import Variables
from playgoblin.protocol.flattening import flattened
from playgoblin.protocol.validate import validate_run
from playgoblin.variables.names import Name
from playgoblin.variables.values import Values


class Mood(Enum):
    CALM = 2


@dataclass
class Hero:
    hp: float
    friend: "Hero | None" = None

    @property
    def next_ticket(self):
        raise AssertionError("a property was run")


def test_objects_lists_and_dictionaries_become_paths():
    hero = Hero(math.inf)
    hero.friend = hero
    assert flattened({"party": [hero], "bag": {"Big sword": 1, 3: None}, "mood": Mood.CALM}) == {
        "party.size()": 1,
        "party[0]": "<Hero>",
        "party[0].hp": "Infinity",
        "party[0].friend": "<Hero>",
        "bag.size()": 2,
        'bag["Big sword"]': 1,
        "bag[3]": None,
        "mood": 2,
    }


@pytest.mark.parametrize(
    ("value", "told"),
    [("NaN", '"NaN"'), ("-Infinity", '"-Infinity"'), ("\\NaN", r'"\\NaN"'), (math.inf, "Infinity")],
)
def test_a_text_that_looks_like_an_unwritable_number_stays_a_text(tmp_path, value, told):
    with RunWriter(tmp_path) as run:
        run.variables(0, Hud={"text": ""})
        run.variables(1, Hud={"text": value})
    record = read_run(tmp_path).variables
    assert record.at(1) == {"Hud.text": value}
    assert Values(*record.changes).get("Hud", Name("Hud", "text")) == value
    assert f"→ {told}," in str(changes_before(record, 1, 0)[0])


def test_the_changes_add_up_to_each_moment(tmp_path):
    chance, moments = random.Random(1), []
    with RunWriter(tmp_path) as run:
        for t in range(200):
            names = chance.sample(["Stats", "Player", "score"], chance.randint(1, 3))
            choices = [1, Hero(chance.randint(0, 1)), {"bag": [0.5] * chance.randint(0, 2)}]
            holders = {name: chance.choice(choices) for name in names}
            run.variables(t, **holders)
            moments.append({name: flattened(holder) for name, holder in holders.items()})
    events = read_run(tmp_path).of(Variables)
    for t, held in enumerate(moments):
        assert Values(*(event.data for event in events if event.t <= t)).held == held
    assert list(validate_run(tmp_path)) == []


def test_nothing_is_written_where_nothing_has_changed(tmp_path):
    with RunWriter(tmp_path) as run:
        for t, gold in enumerate([5, 5, 4]):
            run.variables(t, Stats={"gold": gold, "lives": 3})
    sets = [event.data.set for event in read_run(tmp_path).of(Variables)]
    assert sets == [{"Stats": {"gold": 5, "lives": 3}}, {"Stats": {"gold": 4}}]


@pytest.mark.parametrize(
    ("data", "fault"),
    [
        ({"frame": 4}, "frame 4 come after those of frame 5"),
        ({"gone": ["Slime"]}, "Slime is gone, and was not there"),
        ({"came": {"@Node2D@12": []}}, "the holder '@Node2D@12' is not a word"),
        ({"came": {"Slime": ["Big enemy"]}}, "the root 'Big enemy' is not a word"),
        ({"set": {"Stats": {"items.Big sword": 1}}}, "the path 'items.Big sword' is not spelled"),
        ({"set": {"Stats": {'items["key"]': 1}}}, "is not spelled"),
        ({"set": {"Stats": {r'items["\q"]': 1}}}, "is not spelled"),
    ],
)
def test_the_validator_names_each_fault(tmp_path, data, fault):
    with RunWriter(tmp_path) as run:
        run.event(0, Variables.TYPE, data={"frame": 5})
        run.event(0, Variables.TYPE, data={"frame": 5} | data)
    (said,) = validate_run(tmp_path)
    assert fault in said
