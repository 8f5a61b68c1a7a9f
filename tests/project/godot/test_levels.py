"""Which scenes a run can begin in."""

import pytest

from playgoblin.project.godot.levels import find_levels
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.outline import outline_of

GROUND = '[node name="Ground" type="TileMapLayer"]\n'


def holding(path, *, as_part):
    node = '[node name="Part" parent="." instance=ExtResource("1")]\n' if as_part else ""
    return f'[ext_resource type="PackedScene" path="res://{path}" id="1"]\n{node}'


def levels(folder, script, **scenes):
    files = {
        "project.godot": '[application]\nrun/main_scene="res://title.tscn"\n',
        "title.gd": f"extends Node\nfunc go():\n\t{script}\n\tpass\n",
        "hero.gd": 'extends Node\nfunc _process(_delta):\n\tInput.get_axis("a", "b")\n',
        "hero.tscn": '[ext_resource type="Script" path="res://hero.gd" id="1"]\n',
    }
    rooms = {"title": "", "level_1": "", "level_2": '[gd_scene format=3 uid="uid://two"]\n', "bullet": ""}
    for name, text in (files | {f"{name}.tscn": text for name, text in (rooms | scenes).items()}).items():
        (folder / name).write_text(text)
    project = GodotProject.read(folder)
    found = find_levels(project, outline_of(project, "")[0])
    return [level.scene.removeprefix("res://").removesuffix(".tscn") for level in found]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('switch("res://level_1.tscn")', ["level_1"]),
        ('switch("uid://two")', ["level_2"]),
        ('switch("res://level_%d.tscn" % n)', ["level_1", "level_2"]),
        ('switch("res://level_" + str(n) + ".tscn")', ["level_1", "level_2"]),
        ('switch("res://title.tscn")', []),
        ('switch("res://gone.tscn")', []),
        ('# switch("res://level_1.tscn")', []),
        ('preload("res://bullet.tscn")', []),
    ],
)
def test_those_that_a_script_names(tmp_path, script, expected):
    assert levels(tmp_path, script) == expected


def test_one_that_is_loaded_needs_ground_and_a_player(tmp_path):
    script, title = 'load("res://level_1.tscn")', holding("level_2.tscn", as_part=False)
    room = holding("hero.tscn", as_part=True) + GROUND
    assert levels(tmp_path, script, title=title, level_1=GROUND, level_2=room) == ["level_2"]


def test_a_part_of_another_scene_is_no_level(tmp_path):
    assert levels(tmp_path, 'switch("res://level_1.tscn")', title=holding("level_1.tscn", as_part=True)) == []
