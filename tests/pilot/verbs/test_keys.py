"""The names of actions, keys and buttons."""

import pytest

from playgoblin.errors import StepError
from playgoblin.pilot.verbs.keys import inputs_for_letter, inputs_named
from playgoblin.protocol.messages import Binding

BINDINGS = [Binding("left", ["key:A"]), Binding("move_up", ["key:W", "pad:11"]), Binding("unbound", [])]
BINDINGS += [Binding("descend", [], shortcuts=["key:Shift+Period"])]


@pytest.mark.parametrize(
    ("chord", "inputs"),
    [
        ("left", ["key:A"]),
        ("Left", ["key:Left"]),
        ("right", ["key:Right"]),
        ("Move up + space", ["key:W", "key:Space"]),
        ("descend", ["key:Shift+Period"]),
        ("esc", ["key:Escape"]),
        ("+", ["key:Plus"]),
        ("mouse:right+pad:start", ["mouse:right", "pad:6"]),
        ("axis:1+", ["axis:1+"]),
        ("axis:1++axis:0-+left", ["axis:1+", "axis:0-", "key:A"]),
        ("key:VolumeUp", ["key:VolumeUp"]),
    ],
)
def test_a_name_gives_its_inputs(chord, inputs):
    assert inputs_named(chord, BINDINGS) == inputs


@pytest.mark.parametrize(
    ("chord", "message"),
    [("moveup2", "Did you mean “move_up”"), ("unbound", "has no key"), ("", "name an action")],
)
def test_a_name_that_cannot_be_pressed_is_refused(chord, message):
    with pytest.raises(StepError, match=message):
        inputs_named(chord, BINDINGS)


def test_a_writer_with_only_keys_types_what_a_keyboard_has():
    assert inputs_for_letter("A", has_characters=False) == ["key:Shift", "key:A"]
    with pytest.raises(StepError, match="cannot type 'é'"):
        inputs_for_letter("é", has_characters=False)
