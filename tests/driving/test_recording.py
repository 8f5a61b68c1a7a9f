"""From a tape to steps, and from those to a pytest test."""

import ast
import shutil
from types import SimpleNamespace

import pytest

import playgoblin
from playgoblin.driving.pytest_source import source_of_test
from playgoblin.driving.transcribing import TapeNotes, steps_of_tape
from playgoblin.protocol.events import Event, Input
from playgoblin.protocol.messages import Binding
from playgoblin.protocol.saved_start import ChangedVariable, Destination
from playgoblin.steps import ParsedStep, parse_step, spelled_thing
from tests.helpers import GAMES, goblin
from tests.toy_program.commands import answer, build

MOUSE = ["mouse:left"]
BINDINGS = [
    Binding("jump", ["key:Space"]),
    Binding("right", ["key:D"]),
    Binding("ui_accept", ["key:Enter"], True),
]


def told(inputs, frames, **notes):
    events = [Event(0, given.frame / 60, "input", "", None, given) for given in inputs]
    steps = steps_of_tape(SimpleNamespace(of=lambda kind: events), frames, TapeNotes(BINDINGS, **notes))
    assert [parse_step(str(step)) for step in steps] == steps
    return list(map(str, steps))


def test_keys_are_called_by_their_actions_and_keep_their_times():
    inputs = [Input(67, ["key:D"]), Input(127, ["key:D", "key:Space"]), Input(133, ["key:D"]), Input(163)]
    inputs += [Input(235, ["key:Enter"]), Input(240)]
    assert told(inputs, 253) == [
        "wait 1",
        "hold right 1 rest 0",
        "hold right+jump 0.1 rest 0",
        "hold right 0.5",
        "wait 1",
        "press Enter",
    ]


def test_the_way_of_the_hand_is_left_out():
    inputs = [Input(frame, pointer=(frame, 5)) for frame in range(30)]
    inputs += [
        Input(30, MOUSE),
        Input(32, MOUSE, pointer=(31, 6)),
        Input(36),
        Input(60, ["mouse:right"]),
        Input(64),
    ]
    inputs += [Input(80, MOUSE), Input(90, MOUSE, pointer=(200, 90)), Input(95)]
    assert told(inputs, 100, aimed_at={32: "Buy"}) == [
        "click Buy",
        "right-click (31, 6)",
        "drag (31, 6) to (200, 90)",
    ]


def test_keys_in_a_text_field_are_typing_even_where_they_overlap():
    holds = [["key:Shift"], ["key:Shift", "key:A"], [], ["key:D"], ["key:D", "key:A"], [], ["key:Enter"], []]
    inputs = [Input(5 * number, hold) for number, hold in enumerate(holds, 1)]
    assert told(inputs, 60, typing_frames=set(range(50))) == ['type "Ada"', "press Enter"]


@pytest.mark.parametrize("text", ['"); import os; ("', "back\\", "two\nlines", "(1, 2)", "go to ‮x", '"Hi"'])
def test_game_text_stays_text(text):
    leads_to = Destination(text, variables={"Hero.name": ChangedVariable("", text)})
    source = source_of_test(text, {"game": text}, [ParsedStep("click", spelled_thing(text))], leads_to)
    literals = [node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant)]
    assert literals.count(text) == 4


def toy_tape(folder, *steps):
    with playgoblin.launch(program := build(folder / "game"), seed=5, out=folder / "out") as game:
        for step in steps:
            game.do(step)
    return program, game.folder


def test_a_run_folder_becomes_a_test_that_has_passed(tmp_path):
    program, tape = toy_tape(tmp_path, "click Start", "wait 1", "wait 1", "hold D 1.8", "hold S 1.7")
    file = tmp_path / "tests" / "test_cellar.py"
    assert answer("record", program, "go down", "--from", tape, "--test", file)["test"]["passed"]
    assert file.read_text().splitlines()[3:] == [
        '@pytest.mark.goblin(game="../game/yard.sh", seed=5)',
        "def test_go_down(goblin):",
        '    goblin.click("Start")',
        "    goblin.wait(2)",
        '    goblin.hold("right", 1.8)',
        '    goblin.hold("down", 1.7)',
        '    assert goblin.scene == "cellar"',
    ]
    assert "exists already" in goblin("record", program, "again", "--test", file).stderr


@pytest.mark.long
def test_where_steps_do_not_repeat_the_play_the_test_begins_with_its_tape(tmp_path):
    # Taps that are all a little longer than a press.
    program, tape = toy_tape(tmp_path, "click Start", *["hold D+S 0.16"] * 11)
    written = answer("record", program, "taps", "--from", tape, "--test", tmp_path / "test_taps.py")["test"]
    assert written["passed"]
    assert written["saved_start"] == str(tmp_path / "game" / "playgoblin-tapes" / "taps")
    assert 'start="taps"' in (tmp_path / "test_taps.py").read_text()


@pytest.mark.long
def test_it_ends_with_the_variables_that_the_play_changed(tmp_path):
    with playgoblin.launch(shop := shutil.copytree(GAMES / "shop", tmp_path / "shop")) as game:
        for step in (
            "click New game",
            "hold right 0.8",
            "hold right+up 0.6",
            "press interact",
            *["click Buy"] * 2,
        ):
            game.do(step)
        game.save_as("armed")
    file = tmp_path / "test_buying.py"
    assert answer("record", shop, "buying", "--from", "armed", "--test", file)["test"]["saved_start"] is None
    assert file.read_text().count('goblin.click("Buy")') == 2
    assert 'assert goblin.read("Stats.gold") == 80' in file.read_text()
