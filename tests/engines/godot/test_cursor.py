"""A game on the bot's own display gets the same pointer events as one with no display."""

import pytest

import playgoblin
from tests.playing import with_autoload

COUNTER = """extends Node
var motions: int = 0
var cursor: Vector2

func _input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		motions += 1

func _process(_delta: float) -> void:
	cursor = get_viewport().get_mouse_position()
"""


def test_each_move_is_one_motion_and_the_polled_cursor_follows(tmp_path, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    with playgoblin.launch(with_autoload("inn", tmp_path, COUNTER), headless=False) as game:
        if game.plan.display != "virtual":
            pytest.skip("needs Xvfb")
        game.wait(0.5)
        before = game.read("Added.motions")
        for x in range(10, 60, 10):
            game.hover((x, 30))
        assert game.read("Added.motions") - before == 5
        assert game.read("[Added.cursor.x, Added.cursor.y]") == [50, 30]
