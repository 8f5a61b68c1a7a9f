"""What the bot refuses to press."""

import pytest
from msgspec.structs import replace

from playgoblin import analyze
from playgoblin.config import Config, PilotSettings
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.safety import Safety
from playgoblin.pilot.world.actions import Actions
from playgoblin.pilot.world.world import World
from playgoblin.protocol.messages import Binding, Button
from playgoblin.session.session import Session
from tests.pilot.toy import SCREENS, Toy, played


def world_of(toy, **settings):
    return World(Session(toy, 60), Config(pilot=PilotSettings(**settings)), 1, Memory())


@pytest.mark.parametrize(
    "label", ["QUIT", "Delete save", "Spielstand löschen", "退出游戏", "Log in", "Gems $4.99"]
)
def test_harmful_buttons(label):
    assert not world_of(Toy()).get(Safety).may_click(Button("/root/Menu/Button1", label, (0, 0)))


@pytest.mark.parametrize("label", ["Quit to menu", "Presets", "Start", "Exiting times"])
def test_harmless_buttons(label):
    assert world_of(Toy()).get(Safety).may_click(Button("/root/Menu/Button1", label, (0, 0)))


@pytest.mark.parametrize(
    ("label", "harm", "is_clicked"),
    [
        ("Back", "", True),
        ("Zurück", "quits", True),
        ("Back", "opens_link", False),
        ("Close", "", False),
        ("", "", False),
    ],
)
def test_a_button_that_is_named_exit_and_says_back(label, harm, is_clicked):
    button = Button("/root/Help/ExitButton", label, (0, 0), harm=harm)
    assert world_of(Toy()).get(Safety).may_click(button) == is_clicked


def test_a_key_that_a_harmful_action_shares_is_never_used():
    safety = world_of(Toy(), never_press=("x",)).get(Safety)
    safety.read(
        bindings := [Binding("debugQuit", ["key:Q", "key:Space"]), Binding("jump", ["key:Space", "key:Z"])]
    )
    actions = Actions(bindings, safety.may_press)
    assert actions.jumps[0].input == "key:Z"
    assert not {action.input for action in actions.jumps + actions.others + actions.accept} & {
        "key:Q",
        "key:Space",
        "key:X",
    }


@pytest.mark.parametrize("banned", ["Descend", "period", "key:Period", "Shift+Period"])
def test_a_shortcut_is_banned_by_its_action_or_its_key(banned):
    safety = world_of(Toy(), never_press=(banned,)).get(Safety)
    safety.read(bindings := [Binding("descend", [], shortcuts=["key:Shift+Period"])])
    assert not safety.may_press("key:Shift+Period")
    assert safety.is_never_pressed("key:Shift+Period", bindings)


def test_no_skill_gets_round_the_gate():
    game = world_of(toy := Toy(), never_press=("interact",), never_click=("Options",)).get(Session)
    game.hold(["key:Q", "key:E", "key:A"], 0.1)
    for button in toy.buttons()[::-1]:
        game.hold((), 0.1, pointer=button.point)
        game.tap("mouse:left")
    assert toy.pressed == {"key:A", "mouse:left"}
    assert toy.clicks == ["Start"]


def test_the_run_says_which_buttons_were_left_alone(run_of):
    assert analyze([run_of(played(Toy(), 20))]).runs[0].kept_off == ["Quit", "Delete save"]


def test_the_button_in_focus_is_not_pressed_along_with_a_key_that_may_move_the_focus():
    world = world_of(Toy())
    world.get(Session).state = replace(world.get(Session).state, focus="/title/Start")
    assert world.get(Safety).allowed(["key:Enter"]) == ["key:Enter"]
    assert world.get(Safety).allowed(["key:Up", "key:Enter"]) == ["key:Up"]


def test_in_a_box_buying_and_deleting_are_tried(monkeypatch):
    for screen, label in (("shop", "Buy gems"), ("pause", "Delete save")):
        monkeypatch.setitem(SCREENS[screen], label, screen)
    assert {"Buy gems", "Delete save"} <= set(played(Toy(), 200, is_boxed=True).clicks)
