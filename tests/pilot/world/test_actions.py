from playgoblin.analysis.derived.vocabulary import leads
from playgoblin.pilot.world.actions import Actions
from playgoblin.protocol.messages import Binding, Button


def test_an_arrow_is_named_for_the_games_own_action():
    bindings = [
        Binding("move_left", ["key:A", "key:Left"]),
        Binding("move_right", ["key:D", "key:Right"]),
        Binding("ui_left", ["key:Left"], built_in=True),
        Binding("ui_right", ["key:Right"], built_in=True),
    ]
    across = [pair.first for pair in Actions(bindings, lambda name: True).pairs if pair.axis == "across"]
    assert [(action.name, action.input) for action in across] == [
        ("move_left", "key:A"),
        ("move_left", "key:Left"),
    ]


def test_a_cross_closes_its_screen_and_so_is_tried_late():
    assert leads(Button("#dialog/span", "\u00d7", (0, 0))) > leads(Button("#dialog/button", "George", (0, 0)))


def test_the_action_named_for_pausing_pauses_and_no_menu_key_is_left_out():
    keys = {
        "Escape": "Escape",
        "main_menu": "M",
        "build_menu": "B",
        "Pause": "Tab",
        "restart": "R",
        "jump": "Space",
    }
    actions = Actions([Binding(name, [f"key:{key}"]) for name, key in keys.items()], lambda name: True)
    assert actions.named_pause == "key:Tab"
    assert [action.input for action in actions.held_back] == ["key:Escape", "key:M", "key:R"]
    assert actions.everything == ["key:B", "key:Space"]
