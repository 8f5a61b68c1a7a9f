import pytest

from playgoblin import analyze
from playgoblin.analysis.checks import dead_input
from playgoblin.config import Config
from playgoblin.pilot.probes.controls.calibration import calibrate
from playgoblin.pilot.world.actions import Actions
from playgoblin.protocol.events import Learned
from playgoblin.protocol.messages import GetBindings
from playgoblin.session.session import Session
from tests.pilot.toy import Toy, played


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


class Pedestal(Toy):
    """Seen from the side. The player is one stride from the edge of a low block, with no way back up."""

    EDGE_X, TOP = 2.55, 0.25

    def __init__(self, *faults):
        super().__init__(*faults, flat=True, screen="play")
        self.y = self.TOP

    @property
    def pos(self):
        return self.x, self.y + 0.4, 0

    def ground(self, x, z):
        return self.TOP if x + 0.4 > self.EDGE_X and "no block" not in self.faults else 0

    def move(self):
        self.floats = False
        steps = {"key:A": -0.1, "key:D": 0 if "dead key" in self.faults else 0.1}
        step = sum(steps.get(key, 0) for key in self.held)
        if self.ground(self.x + step, 0) <= self.y:
            self.x += step
        self.y = self.ground(self.x, 0)

    def ray(self, numbers, from_inside):
        x, y, _, end_x, end_y, _ = numbers
        is_hit = "no block" not in self.faults and x < self.EDGE_X < end_x and y == end_y < self.TOP
        return self.EDGE_X - x if is_hit else -1


@pytest.mark.parametrize(("faults", "dead"), [((), []), (("no block", "dead key"), ["right"])])
def test_a_key_that_pushes_at_a_low_ledge_is_not_dead(run_of, faults, dead):
    toy = Pedestal(*faults)
    calibrate(game := Session(toy), Actions(game.ask(GetBindings()).bindings, lambda name: True), None)
    assert [sighting.key for sighting in dead_input.find(run_of(toy), Config())] == dead
