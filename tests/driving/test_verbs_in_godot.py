"""The verbs, on a Godot screen that has one of each awkward thing. The tests share one launch."""

import pytest

import playgoblin
from playgoblin import StepError
from tests.helpers import GAMES

pytestmark = pytest.mark.programs


@pytest.fixture(scope="module")
def game():
    with playgoblin.launch(GAMES / "workbench") as game:
        yield game


@pytest.mark.parametrize(
    ("steps", "arrived"),
    [
        (["click  buy"], "bought 0"),
        (["click 2nd Buy"], "bought 1"),
        (["click last Buy"], "bought 2"),
        (["click Buy beside Locked"], "bought 1"),
        (['click "Buy" beside "Load game"'], "bought 0"),
        (["click (20, 120)"], "loaded"),
        (["click options"], "options"),
        (["click Summon", "click Late"], "late"),
        (["click Level 27"], "level 27"),
        (["click Level 1"], "level 1"),
        (["click Easy", "click Hard"], "Hard"),
        (["click Video"], "Video"),
        (["click [b]Fire[/b] ball"], "card 1"),
        (["right-click fireball"], "card 2"),
        (["double-click Fire ball"], "card double"),
        (["click enemies"], "slime"),
        (["click Coin within 1"], "coin"),
        (["drag Sword to Slot"], "dropped sword"),
        (["press ring"], "rung"),
        (["press descend"], "descended"),
        (["press Ctrl+S"], "saved"),
        (["press pad:y"], "pad 3"),
        (['type "Zoë: 1+1!" into Your name'], "Zoë: 1+1!"),
    ],
    ids=str,
)
def test_the_input_arrives(game, steps, arrived):
    effects = [game.do(step) for step in steps]
    assert game.read("Workbench.last") == arrived
    assert effects[-1].variables["Workbench.last"][1] == arrived


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("click Locked within 1", "“Locked” is disabled"),
        ("click Covered within 1", "“Covered” is covered by /root/Workbench/Veil"),
        ("click Load within 2", "“Load” is a part of “Load game”, “Load options”"),
        ("click 4th Buy within 0", "there are only 3 of “Buy”"),
        ("click Buy beside Slot2 within 0", "there is no “Slot2”"),
        ("click Summon beside Throw within 0", "there is no “Summon” beside “Throw”"),
        ("click Sumon within 0", "Did you mean “Summon”"),
        ("click (900, 10)", "no point in the window, which has 800 by 600 pixels"),
        ("walk to Sword within 0", "“Sword” has no place in the world"),
        ("turn left 90", "there is no 3D camera"),
        ("press rign", "Did you mean “ring”"),
        ("read Workbench.secnds", "Did you mean “Workbench.seconds”"),
        ("wait until Workbench.last == 'never' within 0.2", "after 0.2 s: Workbench.last is '"),
    ],
)
def test_a_failure_says_why(game, step, message):
    with pytest.raises(StepError, match=message):
        game.do(step)


def test_a_dead_button_has_no_effect_though_a_clock_runs(game):
    game.hover("Dead")
    game.wait(3)
    assert [str(effect) for effect in (game.click("Dead") for _ in range(4)) if effect] == []
    with pytest.raises(StepError, match="Before that, click Dead: no effect"):
        game.wait_for("Victory", within=0)


def test_an_error_is_in_the_effect_of_its_step(game):
    assert [error.message for error in game.click("Throw").errors] == ["Ouch"]
    assert [error.message for error in game.errors] == ["Ouch"]


def test_looking_and_reading_take_no_time(game):
    began = game.time
    assert "“Buy” x3" in str(game.look())
    assert game.shows("Fire ball")
    assert game.read("Workbench.seconds > 0") is True
    assert game.time == began


def test_waiting_until_looks_back_to_its_beginning(game):
    began = game.time
    game.wait_until("Workbench.seconds > before(Workbench.seconds) + 2")
    assert game.time - began == pytest.approx(2, abs=0.1)


def test_a_wait_that_fails_says_what_happened_instead(game):
    with pytest.raises(StepError, match=r"Meanwhile: .*Workbench\.seconds"):
        game.wait_until("Workbench.seconds < 0", within=3)


def test_a_misspelt_name_is_not_counted_as_none(game):
    assert game.read("count(Workbench)") == 1
    with pytest.raises(StepError, match="did you mean `Workbench`"):
        game.wait_until("count(Workbanch) == 0")
