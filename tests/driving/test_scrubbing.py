from types import SimpleNamespace

import pytest

from playgoblin import StepError, launch
from playgoblin.driving.effect import Effect
from playgoblin.driving.moment import Fact, Moment
from playgoblin.driving.scrubbing import ScrubbingLink, scrubbed_effect
from playgoblin.protocol.events import Variables
from playgoblin.protocol.messages import GetScreen, GetVariables, Reading, Screen
from playgoblin.protocol.secrets import HIDDEN, Scrubber
from tests.driving.one_node_game import write_one_node_game

TOKEN = "hunter2-Zx81Qw93Lm"


def link_that_answers(answer):
    link = SimpleNamespace(supports=frozenset(), ask=lambda request: answer)
    return ScrubbingLink(link, Scrubber(args=[f"--token={TOKEN}"]))


def test_a_secret_variable_arrives_hidden():
    held = {"Account": {"password": "swordfish", "gold": 5}}
    reading = link_that_answers(Reading(Variables(frame=0, set=held))).ask(GetVariables([]))
    assert reading.variables.set == {"Account": {"password": HIDDEN, "gold": 5}}


def test_a_secret_on_screen_arrives_hidden():
    screen = link_that_answers(Screen(texts=[f"Signed in with {TOKEN}"])).ask(GetScreen(look=False))
    assert screen.texts == [f"Signed in with {HIDDEN}"]


def test_an_effect_tells_no_secret():
    variables = {"Account.password": ("swordfish", "tunafish"), "Stats.gold": (50_000_000.0, 49_999_990.0)}
    effect = Effect("click Login", 1, new_buttons=[f"Hi {TOKEN}"], variables=variables)
    assert str(scrubbed_effect(effect, Scrubber(args=[f"--token={TOKEN}"]))) == (
        "click Login: new buttons “Hi [hidden]”; "
        "variables Account.password “[hidden]” -> “[hidden]”, Stats.gold 50000000 -> 49999990"
    )


def test_an_effect_hides_what_a_text_beside_it_names():
    after = Moment(1, "login", 1, {Fact("variable", "Form.row[0]"): "password"})
    effect = Effect("type", 1, variables={"Form.row[1]": ("", "swordfish")})
    assert scrubbed_effect(effect, Scrubber(), after).variables == {"Form.row[1]": ("", HIDDEN)}


ACCOUNT = """extends Node
var login := ["password", "swordfish"]
var passcode := "before"
func _ready() -> void:
\tawait get_tree().create_timer(0.5).timeout
\tpasscode = "tunafish"
\tlogin[1] = "tunafish"
"""


@pytest.mark.long
def test_a_driven_game_tells_no_secret_in_a_first_read_or_a_failed_wait(tmp_path):
    write_one_node_game(tmp_path, ACCOUNT)
    with launch(tmp_path, vouched=False) as game:
        assert game.read("Main.login[1]") == HIDDEN
    with launch(tmp_path) as game, pytest.raises(StepError, match=r"Meanwhile: .*passcode") as failure:
        game.wait_for("Welcome", within=1)
    assert "fish" not in str(failure.value)
