"""A key that is renamed on one side is a fault. One that never had another side is not."""

import pytest

from playgoblin.night.renamed_keys import without_sound_keys
from playgoblin.project.godot.sweep.keys import lone_keys
from playgoblin.protocol.project import Keys
from tests.project.godot.sweep.projects import code_of

SCRIPT = """func _ready():
\tvar save = {"gold": 1, "room": 2}
\tsave["lives"] = 3
\tfile.set_value("audio", "volume", 1)
\tpost({"platform": 1})
func _process(delta):
\tprint(save["gold"], save.get("room", 0), save["lives"])
\tprint(file.get_value("audio", "volume"), hit["collider"], items["price"])
"""


def faults(folder, *builds, data='{"price": 1}'):
    before, left = Keys(), []
    for script in builds:
        now, lone = lone_keys(code_of(folder, script, items_json=data))
        before, left = now, without_sound_keys(lone, now, before)
    return [(name, facts.kind, facts.line) for name, facts in left]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('{"gold"', '{"coins"', ("coins", "key_written", 2)),
        ('"room": 2', '"place": 2', ("place", "key_written", 2)),
        ('["lives"] =', '["hearts"] =', ("hearts", "key_written", 3)),
        ('"volume", 1', '"loudness", 1', ("loudness", "key_written", 4)),
        ('save["gold"]', 'save["coins"]', ("coins", "key_read", 7)),
        ('get("room"', 'get("place"', ("place", "key_read", 7)),
        ('"gold": 1, ', "", ("gold", "key_read", 7)),
        ('["price"]', '["cost"]', ("cost", "key_read", 8)),
    ],
)
def test_a_rename_on_one_side_is_a_fault_until_it_is_mended(tmp_path, old, new, fault):
    slipped = SCRIPT.replace(old, new)
    assert faults(tmp_path, SCRIPT, slipped) == [fault]
    assert faults(tmp_path, SCRIPT, slipped, slipped) == [fault]
    assert faults(tmp_path, SCRIPT, slipped, SCRIPT) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"gold"', '"coins"'),
        ('"collider"', '"normal"'),
        ('"platform"', '"system"'),
        ('hit["collider"]', 'hit["collider"], hit["normal"]'),
        ('"room": 2', '"room": 2, "later": 3'),
        (', "room": 2', ""),
    ],
)
def test_a_whole_rename_and_keys_from_elsewhere_are_no_fault(tmp_path, old, new):
    assert faults(tmp_path, SCRIPT, SCRIPT.replace(old, new)) == []


def test_a_first_night_has_nothing_to_hold_a_key_against(tmp_path):
    assert faults(tmp_path, SCRIPT.replace('{"gold"', '{"coins"')) == []
