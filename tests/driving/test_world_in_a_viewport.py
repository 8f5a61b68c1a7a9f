"""The verbs, in a 3D game that draws its world in a SubViewport, under a bare control."""

import math

import pytest

import playgoblin
from playgoblin import StepError

pytestmark = [pytest.mark.programs, pytest.mark.long]

SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://yard.gd" id="1"]
[node name="Yard" type="Node"]
script = ExtResource("1")
[node name="Portrait" type="SubViewport" parent="."]
own_world_3d = true
[node name="Lens" type="Camera3D" parent="Portrait"]
[node name="Frame" type="SubViewportContainer" parent="."]
anchor_right = 1.0
anchor_bottom = 1.0
stretch = true
stretch_shrink = 4
[node name="View" type="SubViewport" parent="Frame"]
[node name="Eye" type="Camera3D" parent="Frame/View"]
[node name="Plot" type="Node3D" parent="Frame/View"]
position = Vector3(1, 0, -5)
[node name="Chest" type="Area3D" parent="Frame/View"]
position = Vector3(-1, 0, -5)
[node name="Hud" type="Control" parent="Frame/View"]
anchor_right = 1.0
anchor_bottom = 1.0
[connection signal="input_event" from="Frame/View/Chest" to="." method="queue_free" unbinds=5]
"""
SCRIPT = """extends Node
var clicks := 0
var was_down := false
func _process(_delta):
    var is_down := Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT)
    clicks += int(is_down and not was_down)
    was_down = is_down
func _input(event):
    if event is InputEventMouseMotion and clicks:
        $Frame/View/Eye.rotate_y(-event.relative.x / 200)
"""


@pytest.fixture
def game(tmp_path):
    (tmp_path / "project.godot").write_text(
        'config_version=5\n[application]\nrun/main_scene="res://yard.tscn"\n'
    )
    (tmp_path / "yard.tscn").write_text(SCENE)
    (tmp_path / "yard.gd").write_text(SCRIPT)
    with playgoblin.launch(tmp_path) as game:
        yield game


def test_a_game_that_polls_the_mouse_is_clicked_and_its_view_turns(game):
    game.click("Plot", within=2)
    assert game.read("Yard.clicks") == 1
    before = game.read("Eye.rotation.y")
    game.turn("left", 90)
    assert game.read("Eye.rotation.y") - before == pytest.approx(math.pi / 2, abs=0.05)


def test_the_control_still_covers_what_waits_for_an_event(game):
    with pytest.raises(StepError, match=r"“Chest” is covered by .*Hud"):
        game.click("Chest", within=1)
