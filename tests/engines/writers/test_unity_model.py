"""The Unity adapter's input and canvas code, run against our own working model of the engine."""

import json
import re
import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest

from playgoblin.config import PilotSettings
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.safety import Safety
from playgoblin.pilot.world.actions import Actions
from playgoblin.protocol.messages import Binding
from tests.engines.writers.building import UNITY, call, csharp_program

HERE = Path(__file__).parent
INPUT = HERE / "unity_api" / "Input.cs"
ADAPTER = ("GoblinInput", "VirtualDevices", "RealDevices", "EngineActions", "CanvasControls", "Objects")
OLD = "PLAYGOBLIN_INPUT_SYSTEM;ENABLE_INPUT_SYSTEM;ENABLE_LEGACY_INPUT_MANAGER;PLAYGOBLIN_TMP"
NEW = f"{OLD};UNITY_2023_2_OR_NEWER;PLAYGOBLIN_SCROLL_SETTING;PLAYGOBLIN_UNIFORM_SCROLL"
PERSON = {"KeyCode.F8": "held", "Throttle": 0.5, "touchCount": 2}
"""What the stand-in for Input gives by itself."""


def script_using_all_of_input(symbols):
    declared = INPUT.read_text()
    if "UNITY_2023_2" not in symbols:
        declared = re.sub(r"#if UNITY_2023_2.*?#endif", "", declared, flags=re.DOTALL)
    uses = [f"_ = Input.{name};" for name in re.findall(r"(\w+) { get;", declared)]
    uses += [f"Input.{name} = default;" for name in re.findall(r"(\w+) { get; set;", declared)]
    for name, kind in re.findall(r"static \S+ (\w+)\((\w*)", declared):
        uses.append(f"Input.{name}({kind and f'default({kind})'});")
    top = "using UnityEngine; using Input = PlayGoblin.GoblinInput;"
    return top + "class Script { [System.Obsolete] void Update() {" + "\n".join(uses) + "} }"


def build(folder, core, symbols):
    (script := folder / "Script.cs").write_text(script_using_all_of_input(symbols))
    adapter = [UNITY / "Runtime" / f"{name}.cs" for name in ADAPTER]
    sources = [*HERE.glob("unity_model/*.cs"), INPUT, *adapter, script]
    flags = (f"-r:{shutil.copy(core, folder)}", f"-define:{symbols}")
    command = csharp_program(folder / "Trials.dll", sources, *flags)
    return lambda trial, **given: json.loads(call(*command, trial, json.dumps(given)))


@pytest.fixture(scope="module")
def trial(core, tmp_path_factory):
    return build(tmp_path_factory.mktemp("model"), core, NEW)


def action(map_name, name, *paths, in_asset=True):
    """A composite's part is written as in `up=<Keyboard>/w`."""
    return {"map": map_name, "name": name, "paths": paths, "in_asset": in_asset}


def pilots_view(read):
    bindings = [Binding(**binding) for binding in read["bindings"]]
    safety = Safety(Mock(), PilotSettings(), Memory(), is_boxed=False)
    safety.read(bindings)
    return safety, Actions(bindings, safety.may_press)


@pytest.mark.parametrize(
    ("opens", "steers"), [("Debug Menu",) * 2, ("Debug Menu Enable Actions", "Debug Menu Actions")]
)
def test_the_rendering_debugger_takes_no_keys_from_the_pilot_and_cannot_be_opened(trial, opens, steers):
    engines = [
        action(
            opens,
            "Enable Debug",
            "Modifier=<Keyboard>/leftCtrl",
            "Button=<Keyboard>/backspace",
            in_asset=False,
        ),
        action(steers, "Debug Validate", "<Keyboard>/enter", "<Gamepad>/a", in_asset=False),
        action(steers, "Debug Multiplier", "<Keyboard>/leftShift", in_asset=False),
        action(
            steers,
            "Debug Horizontal",
            "Positive=<Keyboard>/rightArrow",
            "Negative=<Keyboard>/leftArrow",
            in_asset=False,
        ),
        action("", "nextPreviousAction", "<Keyboard>/tab"),
    ]
    games = [
        action("Player", "Sprint", "<Keyboard>/leftShift"),
        action("Debug Menu", "God Mode", "<Keyboard>/g"),
    ]
    read = trial("bindings", actions=engines + games)
    safety, _ = pilots_view(read)
    assert [binding["action"] for binding in read["bindings"]] == ["Sprint", "God Mode"]
    assert [
        key for key in ("Left", "Right", "Enter", "Shift", "G") if not safety.may_press(f"key:{key}")
    ] == ["G"]
    during, afterwards = read["disabled"]
    assert during == ["Enable Debug"]
    assert afterwards == []


def test_the_default_ui_actions_give_the_pilot_its_pause_and_accept_keys(trial):
    read = trial(
        "bindings", actions=[action("UI", "Cancel", "*/{Cancel}"), action("UI", "Submit", "*/{Submit}")]
    )
    safety, actions = pilots_view(read)
    assert [action_read.input for action_read in actions.pause] == ["key:Escape"]
    assert actions.accept[0].input == "key:Enter"
    assert "pad:0" in safety.pressing_focus


PATHS = {
    "*/{Cancel}": {"": ["key:Escape", "pad:1"]},
    "*/{back}": {"": ["key:Escape", "pad:1"]},
    "<Keyboard>/{Submit}": {"": ["key:Enter"]},
    "*/{PrimaryAction}": {"": ["mouse:left", "pad:0"]},
    "<Gamepad>/{Menu}": {"": ["pad:6"]},
    "*/{Primary2DMotion}": {
        " left": ["axis:0-"],
        " right": ["axis:0+"],
        " up": ["axis:1-"],
        " down": ["axis:1+"],
    },
    "<Gamepad>/{Hatswitch}/up": {"": ["pad:11"]},
    "<Gamepad>/leftStick/x": {" left": ["axis:0-"], " right": ["axis:0+"]},
    "<Gamepad>/dpad/y": {" up": ["pad:11"], " down": ["pad:12"]},
    "down=<Gamepad>/leftStick/up": {" down": ["axis:1-"]},
    "<Mouse>/scroll/y": {"": ["mouse:wheel_up", "mouse:wheel_down"]},
    "<Gamepad>/a": {"": ["pad:0"]},
    "<Keyboard>/a": {"": ["key:A"]},
    "<Keyboard>/#(x)": {"": ["key:X"]},
    "/keyboard/LEFTARROW": {"": ["key:Left"]},
    "<Gamepad>{Player1}/start": {"": ["pad:6"]},
    "<Pointer>/press": {"": ["mouse:left"]},
    "<Touchscreen>/press": {},
    "<XRController>/{PrimaryAction}": {},
    "<Joystick>/{Hatswitch}": {},
    "<Keyboard>/{Menu}": {},
    "<Keyboard>/anyKey": {},
    "*/{Point}": {},
    "modifier=<Keyboard>/ctrl": {},
    "": {},
}


def test_a_control_path_means_the_inputs_of_the_bots_devices_that_match_it(trial):
    found = {path: {} for path in PATHS}
    for binding in trial("bindings", actions=[action("Player", f"{path}|", path) for path in PATHS])[
        "bindings"
    ]:
        path, way = binding["action"].split("|")
        found[path][way] = binding["inputs"]
    assert found == PATHS


def test_real_devices_do_not_take_the_player_until_it_is_handed_over(trial):
    seen = trial("devices")
    assert seen["nudged"] == {
        "paired": ["PlayGoblin keyboard", "PlayGoblin mouse"],
        "disabled": ["keyboard", "mouse", "pad that the game disabled", "late pad"],
        "stops": False,
        "game hears keyboard": False,
    }
    assert seen["stop key"] == seen["nudged"] | {"stops": True}
    assert seen["handed over"]["paired"] == ["keyboard", "mouse"]
    assert seen["handed over"]["disabled"] == ["pad that the game disabled"]
    assert seen["handed over"]["game hears keyboard"]


def test_a_wheel_notch_is_one_unless_the_project_keeps_the_range_of_windows(trial):
    assert trial("wheel") == {"Windows": [-1, -120], "MacOSX": [-1, -1], "Linux": [-1, -1]}


@pytest.mark.long
def test_in_2022_a_notch_on_windows_is_120(core, tmp_path):
    assert build(tmp_path, core, OLD)("wheel") == {
        "Windows": [-120, -120],
        "MacOSX": [-1, -1],
        "Linux": [-1, -1],
    }


def test_a_script_with_the_alias_can_use_all_of_input(trial):
    """The script is compiled with the trials."""
    assert len(re.findall(r"Input\.\w+", script_using_all_of_input(NEW))) == 53 + 7  # Members, and setters.
    assert trial("legacy", frames=[[]]) == [PERSON]


def legacy(trial, *frames, names=()):
    """What the bot adds to a person's input, frame by frame."""
    read = trial("legacy", frames=frames, names=names)
    assert all(frame.items() >= PERSON.items() for frame in read)
    return [{name: value for name, value in frame.items() if name not in PERSON} for frame in read]


def test_the_alias_sees_a_key_go_down_stay_and_come_up(trial):
    down, held, up, after = legacy(trial, ["key:D"], ["key:D"], [], [], names=["d", "q"])
    assert down == {
        "KeyCode.D": "down",
        "d": "down",
        "anyKey": "down",
        "Horizontal": 1,
        "inputString": "d",
        "q": "held",
    }
    assert held == {"KeyCode.D": "held", "d": "held", "anyKey": "held", "Horizontal": 1, "q": "held"}
    assert up == {"KeyCode.D": "up", "d": "up", "q": "held"}
    assert after == {"q": "held"}


def test_the_alias_knows_keys_by_code_and_by_name(trial):
    keys = {
        "key:Up": {"KeyCode.UpArrow", "up"},
        "key:1": {"KeyCode.Alpha1", "1"},
        "key:Numpad1": {"KeyCode.Keypad1", "[1]"},
        "key:Enter": {"KeyCode.Return", "return", "Submit"},
        "key:Shift": {"KeyCode.LeftShift", "left shift", "Fire3"},
        "key:NumpadEnter": {"KeyCode.KeypadEnter", "enter", "Submit"},
        "key:Ctrl": {"KeyCode.LeftControl", "left ctrl", "Fire1"},
        "key:RightCtrl": {"KeyCode.RightControl", "right ctrl"},
        "key:Backquote": {"KeyCode.BackQuote", "`"},
        "key:PageUp": {"page up"},
        "mouse:middle": {"KeyCode.Mouse2", "mouse 2", "Fire3"},
    }
    names = [name for inputs in keys.values() for name in inputs if name == name.lower()]
    frames = legacy(trial, *([key] for key in keys), names=names)
    down = [{name for name, state in frame.items() if state == "down"} - {"anyKey"} for frame in frames]
    assert dict(zip(keys, down, strict=True)) == keys


def test_a_button_of_two_inputs_goes_down_with_the_first_and_up_with_the_last(trial):
    frames = legacy(trial, ["key:Ctrl"], ["key:Ctrl", "mouse:left"], ["mouse:left"], [])
    assert [frame["Fire1"] for frame in frames] == ["down", "held", "held", "up"]


def test_the_alias_has_the_wheel_the_mouse_and_typing(trial):
    wheel, still, look, typed = legacy(
        trial, ["mouse:wheel_down"], ["mouse:wheel_down"], ["look"], ["key:Shift", "key:W"]
    )
    assert wheel == {"mouseScrollDelta": -1, "Mouse ScrollWheel": pytest.approx(-0.1)}
    assert still == {}
    assert look == {"mousePosition": 7, "mousePositionDelta": 30, "Mouse X": 3}
    assert typed["inputString"] == "W"


def test_the_alias_hides_the_writers_trial_key_and_obeys_a_reset(trial):
    probe, reset, after = legacy(trial, ["key:ScrollLock"], ["key:D", "reset"], ["key:D"])
    assert probe == reset == {}
    assert after["Horizontal"] == 1


def test_buttons_are_placed_by_the_camera_that_clicks_them_and_text_fields_are_not_buttons(trial):
    with_main_camera, without = trial("buttons")
    assert without == {
        "overlay": [1, 598, 2, 1],
        "screen, no camera": [1, 598, 2, 1],
        "world, own camera": [410, 280, 20, 10],
    }
    assert with_main_camera == without | {"world, no camera": [450, 200, 100, 50]}
