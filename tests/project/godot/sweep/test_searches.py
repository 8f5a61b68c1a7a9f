"""What a game has looked for, in a list or through its own helper, is not missing."""

import pytest

from tests.project.godot.sweep.projects import code_of, confirmed

HELPERS = "func has(path): return has_node(path)\nfunc there(path): return ResourceLoader.exists(path)\n"

# The test, with a blank for what it looks for; the right and a wrong thing to look for; the use; its fault.
SEARCHES = [
    ('"{}" in InputMap.get_actions()', "zap", "jump", 'Input.is_action_pressed("zap")', "zap"),
    ('$Moves.get_animation_list().has("{}")', "run", "idle", '$Moves.play("run")', "run"),
    ('get_children().any(func(child): return child.name == "{}")', "Hat", "Door", "$Hat.show()", "Hat"),
    ('has("{}")', "Hat", "Door", "$Hat.show()", "Hat"),
    ('there("res://{}")', "a.tscn", "main.tscn", 'load("res://a.tscn")', "res://a.tscn"),
    ('"{}" in DirAccess.get_files_at("res://")', "a.gd", "main.gd", 'load("res://a.gd")', "res://a.gd"),
    (
        'DirAccess.dir_exists_absolute("res://{}/")',
        "mods",
        "art",
        'load("res://mods/a.gd")',
        "res://mods/a.gd",
    ),
]


def guarded_by(test, use):
    return f"extends Node2D\n{HELPERS}func _ready():\n\tif {test}: {use}\n"


@pytest.mark.parametrize(("test", "right", "wrong", "use", "fault"), SEARCHES)
def test_only_a_search_for_the_thing_itself_guards_it(tmp_path, test, right, wrong, use, fault):
    assert confirmed(code_of(tmp_path, guarded_by(test.format(right), use))) == []
    assert confirmed(code_of(tmp_path, guarded_by(test.format(wrong), use))) == [fault]


def test_a_namesake_in_a_test_is_no_search(tmp_path):
    script = guarded_by('Input.is_action_pressed("jump")', '$Moves.play("jump")')
    assert confirmed(code_of(tmp_path, script)) == ["jump"]
