"""The vocabulary of features, and the keys that releases have stored."""

import random

import pytest

from playgoblin.analysis.derived.features import Feature, block_features, text_features
from playgoblin.protocol.code import Code, OutlinedFunction, OutlinedStatement

STORED = {
    "scene:res://hall.tscn": Feature("scene", "res://hall.tscn"),
    "screen:res://shop.tscn": Feature("screen", "res://shop.tscn"),
    "text:": Feature("text", ""),
    "button:res://hall.tscn:Menu/Start": Feature("button", "res://hall.tscn:Menu/Start"),
    "action:res://hero.gd:jump": Feature("action", "jump", "res://hero.gd"),
    "action::jump": Feature("action", "jump"),
    "function:res://hero.gd:_ready": Feature("function", "_ready", "res://hero.gd"),
    "code:res://hero.gd:_ready:0a1b2c3d": Feature("code", "_ready", "res://hero.gd", "0a1b2c3d"),
    "number:Gold:7": Feature("number", "Gold", rank=7),
}


@pytest.mark.parametrize(("key", "feature"), STORED.items())
def test_a_stored_key_is_read_and_written_unchanged(key, feature):
    assert Feature.from_key(key) == feature
    assert feature.key == key


@pytest.mark.parametrize("key", ["", "scene", "smell:roses", "code:x", "number:Gold:many", "function:f"])
def test_a_key_that_means_nothing_is_no_feature(key):
    assert Feature.from_key(key) is None


def test_no_colon_in_a_name_changes_a_key():
    rng = random.Random(1)
    for _ in range(500):
        words = ("".join(rng.choices("a:/", k=rng.randrange(5))) for _ in range(3))
        key = Feature(rng.choice(["scene", "button", "action", "function", "code"]), *words).key
        assert Feature.from_key(key).key == key


def test_a_number_is_new_each_time_that_it_has_doubled():
    assert set(text_features("Gold: 4")) == set(text_features("Gold: 7"))
    assert set(text_features("Gold: 8")) - set(text_features("Gold: 7")) == {
        Feature("number", "Gold", rank=4)
    }


def test_blocks_that_begin_alike_stay_apart_and_keep_their_names_in_the_next_build():
    def names(first):
        statements = tuple(OutlinedStatement(line, "same", first + line, -1) for line in range(3))
        return list(block_features(Code(3, (OutlinedFunction("a.gd", "f", statements),), (), "")).values())

    assert len(set(names(0))) == 3
    assert names(0) == names(40)
