import pytest

from playgoblin import analyze
from playgoblin.analysis.checks import dead_input
from playgoblin.config import Config
from playgoblin.pilot.probes.controls.calibration import calibrate
from playgoblin.pilot.world.actions import Actions
from playgoblin.protocol.events import Learned
from playgoblin.protocol.messages import GetBindings
from playgoblin.session.session import Session
from tests.pilot.toy import Pedestal, Toy, played


def test_keys_that_lie_like_arrows_are_the_moves_whatever_their_names(run_of, monkeypatch):
    moves = {
        "gauche": ("key:S", -1, 0),
        "droite": ("key:F", 1, 0),
        "haut": ("key:E", 0, -1),
        "bas": ("key:D", 0, 1),
    }
    monkeypatch.setattr("tests.pilot.toy.MOVES", moves)
    monkeypatch.setattr("tests.pilot.toy.OTHERS", {})
    run = run_of(played(Toy(screen="play"), 20))
    assert run.of(Learned)[0].data.moves.keys() == moves.keys()
    assert analyze([run]).findings == []


@pytest.mark.parametrize(("faults", "dead"), [((), []), (("no block", "dead key"), ["right"])])
def test_a_key_that_pushes_at_a_low_ledge_is_not_dead(run_of, faults, dead):
    toy = Pedestal(*faults)
    calibrate(game := Session(toy), Actions(game.ask(GetBindings()).bindings, lambda name: True), None)
    assert [sighting.key for sighting in dead_input.find(run_of(toy), Config())] == dead


class EndsOnTrial(Toy):
    """Its time runs out as the last of its keys is first pressed."""

    def press(self, name):
        if name == "key:S":
            self.screen = "over"

    def texts(self):
        return ["Game over"] if self.screen == "over" else []


def test_a_key_is_not_dead_because_the_game_ended_while_it_was_tried(run_of):
    toy = EndsOnTrial(screen="play")
    calibrate(game := Session(toy), Actions(game.ask(GetBindings()).bindings, lambda name: True), None)
    assert toy.screen == "over"
    assert list(dead_input.find(run_of(toy), Config())) == []
