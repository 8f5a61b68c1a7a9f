"""Steps read as a tester writes them."""

import pytest

from playgoblin import read_run
from playgoblin.analysis.derived.places import scene_title
from playgoblin.analysis.derived.steps import steps_until
from tests.helpers import event, walk
from tests.protocol.test_tape import held

CONTROLS = event(0, "controls", moves={"up": "key:W", "right": "key:D"}, jump="key:Space")


def steps(run, events, t, **start):
    return steps_until(read_run(run(sorted([CONTROLS, *events], key=lambda event: event["t"]), **start)), t)


def found(t):
    return event(t, "player_found", "/root/Hero", space="2d", gravity=False)


def test_a_walk_is_one_step_that_says_where_it_led(run):
    events = [
        held(0.5, pointer=[10, 10]),
        held(0.8, "mouse:left"),
        held(0.85),
        event(1.55, "click", "New game", path="/root/Start"),
        found(2),
        *walk(2, 3.5),
        *(
            held(t, *keys)
            for t, keys in ((2, ["key:D"]), (3, ["key:D", "key:W"]), (3.1, ["key:D"]), (5.6, []))
        ),
        event(5.5, "contact", "/root/Level/OakDoor2", [3.5, 0, 0]),
        event(6, "scene_change", "res://dungeon_2.tscn"),
        found(6),
        *walk(6, 6, lambda t: [0, min(t, 2), 0]),
        held(6.1, "key:W"),
        held(8),
        event(8, "contact", "/root/Level/CrackedWall", [0, 2, 0]),
        event(8, "contact", "/root/Level/TileMapLayer", [0, 2, 0]),
        *(held(t, *keys) for t, keys in ((11, ["key:B"]), (11.1, []), (11.2, ["key:B"]), (11.9, ["key:E"]))),
    ]
    assert steps(run, events, 11.3, space="2d") == [
        "Click “New game”",
        "Go east, by the oak door, to Dungeon 2",
        "Go north to the cracked wall at (0, -64)",
        "Wait 3 s",
        "Press B next to the cracked wall, 2 times",
    ]


def test_the_pointer_with_no_button_under_it(run):
    events = [
        held(0.5, "mouse:left", pointer=[10, 10]),
        held(0.7, "mouse:left", pointer=[90, 40]),
        held(0.8),
        held(1, "mouse:right"),
        held(1.1, "key:W"),
        held(2.1),
        held(2.5, pointer=[5, 6]),
    ]
    assert steps(run, events, 2.6, started_from={"scene": "res://shop.tscn"}) == [
        "Start in Shop",
        "Drag from (10, 10) to (90, 40)",
        "Right-click at (90, 40)",
        "Hold W for 1.0 s",
        "Point at (5, 6)",
    ]


@pytest.mark.parametrize(
    ("scene", "title"),
    [("res://a/LavaCorridor.tscn", "Lava Corridor"), ("res://höhle_03.scn", "Höhle 03"), ("/", "/")],
)
def test_a_scene_is_named_in_words(scene, title):
    assert scene_title(scene) == title
